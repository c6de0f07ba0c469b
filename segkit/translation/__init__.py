"""Text in and text out, around the engine and the combiner."""
