"""Optimizers of feature weights."""
