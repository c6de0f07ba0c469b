"""Files with several translations of each line: samples, and Moses's n-best lists."""

import math
import re
from collections.abc import Sequence

from segkit.combining.text import Entries
from segkit.errors import SegkitError

MAX_ENTRIES = 1024
_MOST_SKIPPED = 10_000
_N_BEST_LINE = re.compile(
    r"(\d+) \|\|\| ?(.*?) ?\|\|\|(?:.*\|\|\|)? (-?[\d.]+(?:e[-+]?\d+)?)(?: \|\|\|[\d -]*)?"
)


def sampled(lines: Sequence[str], size: int, name: str) -> list[Entries]:
    if not 1 <= size <= MAX_ENTRIES:
        raise SegkitError(f"--samples is {size}. Give a number from 1 to {MAX_ENTRIES:,}.")
    if len(lines) % size:
        raise SegkitError(
            f"{name} has {len(lines):,} lines, which is no multiple of {size}. With --samples, "
            "each sentence needs that many lines in a row."
        )
    starts = range(0, len(lines), size)
    return [[(text, None) for text in lines[start : start + size]] for start in starts]


def is_n_best(lines: Sequence[str]) -> bool:
    return bool(lines) and lines[0].startswith("0 |||") and all(map(_N_BEST_LINE.fullmatch, lines))


def ranked(lines: Sequence[str], name: str) -> list[Entries]:
    """A sentence that the file skips has no entries."""
    lists: list[list[tuple[str, float]]] = []
    for number, line in enumerate(lines, 1):
        found = _N_BEST_LINE.fullmatch(line)
        if not found or not math.isfinite(score := _number(found[3])):
            raise SegkitError(
                f"{name}, line {number} is not in Moses's n-best format. It must read "
                "NUMBER ||| TEXT ||| FEATURES ||| SCORE."
            )
        sentence = int(found[1])
        if not len(lists) - 1 <= sentence <= len(lists) + _MOST_SKIPPED:
            raise SegkitError(
                f"{name}, line {number} is for sentence {sentence}, which is out of order. "
                "Number the sentences from 0, and keep each one's lines together."
            )
        lists += [[] for _ in range(sentence + 1 - len(lists))]
        lists[sentence].append((found[2].replace("&#124;", "|"), score))
        if len(lists[sentence]) > MAX_ENTRIES:
            raise SegkitError(
                f"{name}, line {number}: sentence {sentence} has over {MAX_ENTRIES:,} "
                "translations. Make shorter lists."
            )
    return [sorted(entries, key=lambda entry: -entry[1]) for entries in lists]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
