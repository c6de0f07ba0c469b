"""All ways to cut words into prefixes, one stem and suffixes, as one graph."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import regex

from segkit.toolkit import Flags, Longs, kernel, offsets_of, spread
from segkit_tagging.text import code_points

PREFIX, STEM, SUFFIX = range(3)
_LONGEST = {PREFIX: 4, STEM: 64, SUFFIX: 8}
_MULTIPLIER = 0x2545F4914F6CDD1D
_COMBINING = regex.compile(r"\p{M}")


class Cuts(NamedTuple):
    """An arc for each possible piece. Each place in a word has a node before the stem and one
    after it. Arcs are sorted by the place where they start."""

    word: Longs
    role: Longs
    start: Longs
    end: Longs
    """Places in the words, written one after the other with a space after each."""
    key: Longs
    """A hash of the role and the letters."""
    first_places: Longs
    """Of each word, and of the end."""
    letters: Any

    @classmethod
    def of(cls, words: Sequence[str], shortest_stem: int) -> "Cuts":
        text = "".join(f"{word} " for word in words)
        letters, firsts = code_points(text), offsets_of([len(word) + 1 for word in words])
        word, start = spread(firsts[:-1], firsts[1:] - 1)
        opening, end = spread(start + 1, firsts[word + 1])
        word, start = word[opening], start[opening]
        is_bound = np.zeros(len(text), bool)
        is_bound[[found.start() for found in _COMBINING.finditer(text)]] = True
        before, length, after = start - firsts[word], end - start, firsts[word + 1] - 1 - end
        fits = {
            PREFIX: after >= shortest_stem,
            STEM: (length >= shortest_stem) | (before + after == 0),
            SUFFIX: before >= shortest_stem,
        }
        allowed = np.column_stack([fits[role] & (length <= _LONGEST[role]) for role in fits])
        allowed[(is_bound[start] & (before > 0)) | is_bound[end]] = False
        span, role = np.nonzero(allowed)
        word, start, end = word[span], start[span], end[span]
        return cls(word, role, start, end, _keys(letters, start, end) * 4 + role, firsts, letters)

    def select(self, arcs: Flags) -> "Cuts":
        word, role, start, end, key = (column[arcs] for column in self[:5])
        return Cuts(word, role, start, end, key, self.first_places, self.letters)

    def posteriors(self, probabilities: Any) -> Any:
        """For each arc, the share of its word's paths that take it."""
        origin, goal, first, last = self._nodes()
        forward, backward = np.zeros((2, 2 * len(self.letters)))
        forward[first] = backward[last] = 1
        _sum_paths(origin, goal, probabilities, forward)
        _sum_paths(goal[::-1].copy(), origin[::-1].copy(), probabilities[::-1].copy(), backward)
        return forward[origin] * probabilities * backward[goal] / forward[last][self.word]

    def best(self, probabilities: Any) -> Flags:
        """The arcs on each word's most probable path."""
        origin, goal, first, last = self._nodes()
        scores, taken = np.zeros(2 * len(self.letters)), np.zeros(len(origin), bool)
        scores[first] = 1
        _mark_best(origin, goal, probabilities, last, scores, np.full(len(scores), -1), taken)
        return taken

    def _nodes(self) -> tuple[Longs, Longs, Longs, Longs]:
        """Where each arc starts and ends, and where each word does."""
        origin, goal = 2 * self.start + (self.role == SUFFIX), 2 * self.end + (self.role != PREFIX)
        return origin, goal, 2 * self.first_places[:-1], 2 * self.first_places[1:] - 1


def _keys(letters: Any, start: Longs, end: Longs) -> Longs:
    """A polynomial hash of each span, the same wherever its letters stand."""
    factors = (_MULTIPLIER, pow(_MULTIPLIER, -1, 2**64))
    up, down = (np.cumprod(np.full(len(letters), factor, np.uint64)) for factor in factors)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(up * letters.astype(np.uint64))))
    return np.asarray((sums[end] - sums[start]) * down[start]).view(np.int64)


@kernel
def _sum_paths(origin: Longs, goal: Longs, probabilities: Any, sums: Any) -> None:
    for arc in range(len(origin)):
        sums[goal[arc]] += sums[origin[arc]] * probabilities[arc]


@kernel
def _mark_best(
    origin: Longs,
    goal: Longs,
    probabilities: Any,
    last_nodes: Longs,
    scores: Any,
    came_by: Longs,
    taken: Flags,
) -> None:
    for arc in range(len(origin)):
        score = scores[origin[arc]] * probabilities[arc]
        if score > scores[goal[arc]]:
            scores[goal[arc]], came_by[goal[arc]] = score, arc
    for node in last_nodes:
        arc = came_by[node]
        while arc >= 0:
            taken[arc] = True
            arc = came_by[origin[arc]]
