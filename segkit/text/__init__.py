"""The reader, tokenizing and casing."""
