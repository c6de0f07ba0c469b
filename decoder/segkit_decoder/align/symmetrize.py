"""From two directions' links to one set, by the heuristics of Koehn, Och and Marcu (2003)."""

import numpy as np

from segkit_decoder.kernel import inline, kernel
from segkit_decoder.sentences import Flags, Ints, Links, Longs, offsets_of

HEURISTICS = (
    "grow-diag-final-and",
    "grow-diag-final",
    "grow-diag",
    "intersection",
    "union",
    "forward",
    "reverse",
)

_NEVER = 3
_UNCOVERED_WORDS = {"grow-diag-final": 1, "grow-diag-final-and": 2, "grow-diag": _NEVER}
"""The final step adds a link if so many of its two words have no link yet."""
_SOURCE, _TARGET = range(2)


def select_links(links: Links, kept: Flags) -> Links:
    return Links(links.source[kept], links.target[kept], offsets_of(kept)[links.offsets])


def symmetrize(links: Links, forward: Flags, reverse: Flags, heuristic: str) -> Links:
    """Choose among `links`, which are sorted by source, then target; the flags mark each
    direction's."""
    plain = {"union": forward | reverse, "forward": forward, "reverse": reverse}
    if heuristic in plain:
        return select_links(links, plain[heuristic])
    union = plain["union"]
    links, forward, reverse = select_links(links, union), forward[union], reverse[union]
    kept = forward & reverse
    if heuristic != "intersection":
        longest = max(links.source.max(initial=0), links.target.max(initial=0)) + 1
        _grow(*links, forward, _UNCOVERED_WORDS[heuristic], np.zeros((2, longest), np.bool_), kept)
    return select_links(links, kept)


@kernel
def _grow(
    source: Ints,
    target: Ints,
    offsets: Longs,
    forward: Flags,
    uncovered_words: int,
    covered: Flags,
    kept: Flags,
) -> None:
    """Grow the `kept` links, which are at first those of both directions.

    A link beside a kept one is added if it covers a new word, until none is left. The final step
    then tries the forward links, and after them the others.
    """
    for pair in range(len(offsets) - 1):
        first, last = offsets[pair], offsets[pair + 1]
        for link in range(first, last):
            covered[_SOURCE, source[link]] = covered[_TARGET, target[link]] = False
        for link in range(first, last):
            if kept[link]:
                _keep(source, target, link, covered, kept)
        grown = True
        while grown:
            grown = False
            for link in range(first, last):
                is_new = _uncovered(source, target, link, covered) > 0
                if is_new and _has_neighbour(source, target, kept, link, first, last):
                    _keep(source, target, link, covered, kept)
                    grown = True
        for is_forward in (True, False):
            for link in range(first, last):
                uncovered = _uncovered(source, target, link, covered)
                if forward[link] == is_forward and uncovered >= uncovered_words:
                    _keep(source, target, link, covered, kept)


@inline
def _keep(source: Ints, target: Ints, link: int, covered: Flags, kept: Flags) -> None:
    kept[link] = covered[_SOURCE, source[link]] = covered[_TARGET, target[link]] = True


@inline
def _uncovered(source: Ints, target: Ints, link: int, covered: Flags) -> int:
    """How many of the link's two words no kept link has."""
    return 2 - int(covered[_SOURCE, source[link]]) - int(covered[_TARGET, target[link]])


@inline
def _has_neighbour(
    source: Ints, target: Ints, kept: Flags, link: int, first: int, last: int
) -> bool:
    other = link
    while other > first and source[other - 1] >= source[link] - 1:
        other -= 1
    while other < last and source[other] <= source[link] + 1:
        if kept[other] and abs(target[other] - target[link]) <= 1:
            return True
        other += 1
    return False
