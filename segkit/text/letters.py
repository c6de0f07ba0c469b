"""Finds the signs that a language writes as letters, such as an apostrophe for a glottal stop.

Inside a word an apostrophe is always kept. At a word's edge it could also be a quotation mark. But
any word may be quoted now and then, while a word that is spelled with a sign always has it.
"""

import re
from collections import Counter
from collections.abc import Sequence

_SIGNS = "'’‘"
_WORD = re.compile(rf"[{_SIGNS}]?[^\W\d_][\w+{_SIGNS}]*")
_SAMPLE_LINES = 5000
_LEAST_WORDS = 3
"""So many different words must be spelled with the sign, each at least twice."""


def find_letters(lines: Sequence[str]) -> str:
    """The signs that, at the edge of a word, mostly belong to that word's usual spelling."""
    sample = " ".join(lines[:: len(lines) // _SAMPLE_LINES + 1]).lower()
    signs = [sign for sign in _SIGNS if sign in sample]
    counts = Counter(_WORD.findall(sample) if signs else ())
    return "".join(sign for sign in signs if _is_letter(sign, counts))


def _is_letter(sign: str, counts: Counter[str]) -> bool:
    spelled_so: list[int] = []  # How often each word stands with the sign.
    others: list[int] = []
    for word, with_sign in counts.items():
        without = counts[word.strip(sign)]
        # A word that stands only once says nothing about its usual spelling.
        if sign in (word[0], word[-1]) and with_sign + without > 1:
            is_quoted = word[0] in _SIGNS and word[-1] in _SIGNS
            is_usual = not is_quoted and with_sign > max(without, 1)
            (spelled_so if is_usual else others).append(with_sign)
    return len(spelled_so) >= _LEAST_WORDS and sum(spelled_so) > sum(others)
