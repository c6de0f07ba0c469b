"""Moses's text formats, both ways."""
