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

_FREE_ENDS = {"grow-diag-final": 1, "grow-diag-final-and": 2, "grow-diag": 3}
"""How many uncovered words a link needs in the final step. None has three."""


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
        _grow(*links, forward, _FREE_ENDS[heuristic], np.zeros((2, longest), np.bool_), kept)
    return select_links(links, kept)


@kernel
def _grow(
    source: Ints,
    target: Ints,
    offsets: Longs,
    forward: Flags,
    free_ends: int,
    covered: Flags,
    kept: Flags,
) -> None:
    """Add neighbours that cover a new word, then any link with `free_ends` uncovered words."""
    for pair in range(len(offsets) - 1):
        first, last = offsets[pair], offsets[pair + 1]
        for link in range(first, last):
            covered[0, source[link]] = covered[1, target[link]] = False
        for link in range(first, last):
            if kept[link]:
                covered[0, source[link]] = covered[1, target[link]] = True
        grown = True
        while grown:
            grown = False
            for link in range(first, last):
                is_new = not (covered[0, source[link]] and covered[1, target[link]])
                if is_new and _has_neighbour(source, target, kept, link, first, last):
                    kept[link] = covered[0, source[link]] = covered[1, target[link]] = grown = True
        for direction in range(2):
            for link in range(first, last):
                free = 2 - covered[0, source[link]] - covered[1, target[link]]
                if forward[link] != direction and free >= free_ends:
                    kept[link] = covered[0, source[link]] = covered[1, target[link]] = True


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
