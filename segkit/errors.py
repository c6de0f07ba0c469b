"""The one exception that users are meant to see."""


class SegkitError(ValueError):
    """Bad input. The message names the file, the line and the remedy, and is shown as it is."""
