"""An outside program as a segmenter."""
