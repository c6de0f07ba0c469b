"""What a text's script tells where no language or segmenter is at hand."""

import re
from collections.abc import Sequence

import regex

from segkit.text.tokenize import UNSPACED_SCRIPTS

PIECE = regex.compile(rf"(?V1)[\w--{UNSPACED_SCRIPTS}]{{1,50}}|\S\p{{M}}*")
"""A word, a punctuation mark, or one character of a script without spaces."""

_LETTER = regex.compile(r"\p{L}")
UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
_FROM_THAI_ON = re.compile("[\u0e00-\u1dff\u2e80-\U0010ffff]")
"""Holds all of UNSPACED, and is much quicker to look for."""


def is_mostly(scripts: str, lines: Sequence[str]) -> bool:
    """Whether most letters in a sample of the lines fall in the character class `scripts`."""
    sample = "".join(lines[:: len(lines) // 200 + 1])
    return 2 * len(regex.findall(f"[{scripts}]", sample)) > len(_LETTER.findall(sample))


def direction(lines: Sequence[str]) -> str:
    """The HTML direction. A whole text decides, as a line may start with an untranslated word."""
    return "rtl" if is_mostly(r"\p{Bidi_Class=R}\p{Bidi_Class=AL}", lines) else "ltr"


def word_count(tokens: Sequence[str]) -> int:
    """The tokens, where two characters of a script without spaces stand for one."""
    if not _FROM_THAI_ON.search("".join(tokens)):
        return len(tokens)
    return sum(max(1, (len(UNSPACED.findall(token)) + 1) // 2) for token in tokens)
