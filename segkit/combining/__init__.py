"""Text in, text out around the combiner."""
