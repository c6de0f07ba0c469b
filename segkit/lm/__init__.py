"""The language model's commands and files."""
