"""The plugin contract, the registry, gold data and accuracy."""
