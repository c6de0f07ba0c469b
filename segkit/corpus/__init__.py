"""Parallel files, their cleaning and their statistics."""
