"""Splits text where no language is known. Unlike the tokenizer, it changes no character."""

from collections.abc import Sequence

import regex

from segkit.errors import SegkitError
from segkit.text.scripts import UNSPACED_SCRIPTS

SPACED_LETTER = regex.compile(rf"(?V1)[\w--[{UNSPACED_SCRIPTS}]]")
_LETTER, _OTHER = SPACED_LETTER.pattern.removeprefix("(?V1)"), r"\S\p{M}*"

PIECE = regex.compile(rf"(?V1){_LETTER}{{1,50}}|{_OTHER}")
"""A run of letters, a punctuation mark, or one character of a script without spaces."""
_JOINT = r"[-'’/@]|(?<=\d)[.,:](?=\d)"
JOINED_PIECE = regex.compile(rf"(?V1) ?(?:{_LETTER}+(?:(?:{_JOINT}){_LETTER}+)*|\.+|-+|{_OTHER})")
"""The same with the space before it, where `well-known`, `3.5` and `...` stay whole."""


def check_line_lengths(
    name: str,
    lines: Sequence[str],
    limit: int,
    piece: regex.Pattern[str] = PIECE,
    first_line: int = 1,
) -> None:
    for number, line in enumerate(lines, first_line):
        if len(line) > limit and piece.sub("", line, limit).strip():
            raise SegkitError(
                f"{name}, line {number}: over {limit:,} tokens. "
                "Put each sentence on a line of its own."
            )
