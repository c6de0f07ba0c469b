"""Command lines as users type them."""

import re
import shlex

_QUOTED_OR_ESCAPED = re.compile(
    r"""
    '[^']*' | "(?:\\.|[^"\\])*"
    | (?P<windows_path> (?<![^\s=]) \\\\ (?=[\w.-]+\\\w) | \\ (?=[\w.]) )
    | \\.
    """,
    re.VERBOSE,
)


def split_command(program: str) -> list[str]:
    """Split as a shell does, but keep the backslashes of a Windows path, which escape nothing."""
    return shlex.split(
        _QUOTED_OR_ESCAPED.sub(lambda found: found[0] + (found["windows_path"] or ""), program)
    )
