"""The one exception that users are meant to see."""

import re

_KEYWORDS = {"plugin": "plugins", "set": "options", "ref": "references", "view-line": "view_lines"}


class SegkitError(ValueError):
    """Bad input. The message names the file, the line and the remedy, and is shown as it is."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback: the message, with its options as keywords."""
        options = dict.fromkeys(re.findall(r"(?<!\S)--([a-z][a-z-]+)", str(self)))
        hints = [f"--{name} is {_KEYWORDS.get(name, name.replace('-', '_'))}=" for name in options]
        message = f"SegkitError: {self}"
        return [message, f"In Python, {' and '.join(hints)}"] if hints else [message]
