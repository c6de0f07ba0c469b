"""Metrics, significance and human judgements."""
