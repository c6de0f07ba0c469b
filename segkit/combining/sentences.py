"""Cuts several translations of a long line at the ends of sentences that they all have.

Each part is then combined by itself, which keeps the time linear in the length of the line.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import regex

from segkit.text.pieces import PIECE

_SHORTEST_PART = 60
"""In characters."""
_END = regex.compile(
    r"""(?:\p{Sentence_Terminal}|…)[\p{Pe}\p{Pf}\p{Pi}"']*(?=\s[^\p{Ll}\d])"""
    r"""|[。！？][\p{Pe}\p{Pf}]*+(?=[^。！？])"""
)


def cut_alike(texts: Sequence[str]) -> list[list[str]]:
    """For each text, the same number of parts. They keep the spaces before them."""
    pivot = texts[0]
    if len(pivot) < 2 * _SHORTEST_PART or not (ends := _ends(pivot)):
        return [[text] for text in texts]
    landmarks = _landmarks(pivot)
    matches = [_matching_ends(ends, landmarks, text) for text in texts[1:]]
    kept = [0]
    for end in ends:
        is_spaced = kept[-1] + _SHORTEST_PART <= end <= len(pivot) - _SHORTEST_PART / 2
        if is_spaced and all(end in own for own in matches):
            kept.append(end)
    cuts = [kept[1:], *([own[end] for end in kept[1:]] for own in matches)]
    return [
        [text[start:end] for start, end in pairwise([0, *own, len(text)])]
        for text, own in zip(texts, cuts, strict=True)
    ]


def _ends(text: str) -> list[int]:
    return [found.end() for found in _END.finditer(text)]


def _landmarks(text: str) -> dict[tuple[str, str], int]:
    """The pairs of neighbouring words that stand just once in the text, with their places."""
    words = [(found[0].lower(), found.start()) for found in PIECE.finditer(text)]
    pairs = [
        ((first, second), place)
        for (first, place), (second, _) in pairwise(words)
        if first.isalnum() and second.isalnum()
    ]
    counts = Counter(pair for pair, _ in pairs)
    return {pair: place for pair, place in pairs if counts[pair] == 1}


def _matching_ends(
    ends: list[int], landmarks: dict[tuple[str, str], int], text: str
) -> dict[int, int]:
    """For some of the pivot's `ends`, the end in `text` that lies between the same landmarks."""
    own = _landmarks(text)
    shared = _longest_rising(
        [(place, own[pair]) for pair, place in landmarks.items() if pair in own]
    )
    if not shared:
        return {}
    wanted, found = (
        _by_gap(side_ends, places)
        for side_ends, places in zip((ends, _ends(text)), zip(*shared, strict=True), strict=True)
    )
    return {
        own_ends[0]: found[gap][0]
        for gap, own_ends in wanted.items()
        if 0 < gap < len(shared) and len(own_ends) == len(found[gap]) == 1
    }


def _by_gap(ends: list[int], landmarks: Sequence[int]) -> defaultdict[int, list[int]]:
    """The ends by the number of landmarks before them."""
    gaps = defaultdict(list)
    for end in ends:
        gaps[bisect_left(landmarks, end)].append(end)
    return gaps


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second places rise, as their first ones do."""
    tails: list[int] = []
    lengths = []
    for _, place in pairs:
        length = bisect_right(tails, place)
        tails[length : length + 1] = [place]
        lengths.append(length)
    chosen, wanted = [], len(tails) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chosen.append(pair)
            wanted -= 1
    return chosen[::-1]
