"""Whole experiments: the file, its stages and their store."""
