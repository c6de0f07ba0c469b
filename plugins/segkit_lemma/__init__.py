"""Lemmatizers and their variants."""
