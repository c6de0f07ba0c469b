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
    with_sign = [word for word in counts if sign in (word[0], word[-1])]
    spelled_so = [
        word
        for word in with_sign
        if not (word[0] in _SIGNS and word[-1] in _SIGNS)  # It is quoted.
        and counts[word] > max(counts[word.strip(sign)], 1)
    ]
    repeated = sum(
        counts[word] for word in with_sign if counts[word] + counts[word.strip(sign)] > 1
    )
    return (
        len(spelled_so) >= _LEAST_WORDS and 2 * sum(map(counts.__getitem__, spelled_so)) > repeated
    )
