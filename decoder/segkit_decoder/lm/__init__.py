"""The n-gram model, over any stream of tokens."""
