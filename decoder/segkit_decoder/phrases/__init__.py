"""Phrase extraction, scoring and look-up."""
