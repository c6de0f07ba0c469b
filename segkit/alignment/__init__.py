"""The word aligner's commands and files."""
