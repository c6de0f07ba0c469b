"""Finds the stretch of a written word that each of its morphs stands for."""

import functools
from collections.abc import Sequence
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

_LONGEST_WORD = 60
"""Aligning takes the square of a word's length, so a longer one that is respelled stays whole."""


class Segment(NamedTuple):
    written: str
    morphs: str
    """With spaces between them. A morph that is not written at all goes with its neighbour."""


def shared_length(first: str, second: str) -> int:
    """Of the start that both have."""
    return len(commonprefix([first, second]))  # noqa: RUF071


def align_morphs(word: str, morphs: Sequence[str]) -> list[Segment]:
    """Segments whose written forms spell the word, with the fewest edits to their morphs."""
    if "".join(morphs) == word:
        return [Segment(morph, morph) for morph in morphs]
    if len(word) > _LONGEST_WORD or len(morphs) == 1:
        return [Segment(word, " ".join(morphs))]
    spelled = "".join(morphs).lower()
    places = _places(word.lower()[: len(word)], spelled)
    ends = [places[min(end, len(spelled))] for end in accumulate(map(len, morphs))]
    ends[-1] = len(word)
    segments: list[Segment] = []
    start, unwritten = 0, ""
    for morph, end in zip(morphs, ends, strict=True):
        if end > start:
            segments.append(Segment(word[start:end], unwritten + morph))
            start, unwritten = end, ""
        elif segments:
            segments[-1] = Segment(segments[-1].written, f"{segments[-1].morphs} {morph}")
        else:
            unwritten += f"{morph} "
    return segments


@functools.lru_cache(maxsize=1 << 12)
def _places(word: str, spelled: str) -> list[int]:
    """For each place in `spelled`, the last one in `word` that a cheapest alignment pairs it with.

    The alignment is traced from the end and prefers matches. So a suffix gets the letters that it
    shares with its stem, and the stem gets those that neither has.
    """
    costs = [list(range(len(word) + 1))]
    for row, letter in enumerate(spelled, 1):
        above, own = costs[-1], [row]
        for column, written in enumerate(word):
            paired = above[column] + (0 if letter == written else 1)
            own.append(min(paired, above[column + 1] + 1, own[column] + 1))
        costs.append(own)
    places = [0] * len(spelled) + [len(word)]
    row, column = len(spelled), len(word)
    while row and column:
        cost = costs[row][column]
        if spelled[row - 1] == word[column - 1] or cost == costs[row - 1][column - 1] + 1:
            row, column = row - 1, column - 1
        elif cost == costs[row - 1][column] + 1:
            row -= 1
        else:
            column -= 1
            continue
        places[row] = column
    return places
