"""One record for each metric."""
