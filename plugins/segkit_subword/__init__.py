"""Segmenters that need no grammar."""
