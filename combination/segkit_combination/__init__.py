"""Hypothesis alignment, confusion networks and consensus search, on integer arrays."""
