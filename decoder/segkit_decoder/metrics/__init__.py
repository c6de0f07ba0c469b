"""Sentence statistics of translation metrics."""
