"""What smoothing needs to know of all phrase pairs together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel
from segkit_decoder.lm.estimate import counts_of_counts
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.search.problem import ORIENTATIONS, REORDERING_FEATURES
from segkit_decoder.sentences import Floats, Ints

_OVERALL_PRIOR = 10.0


class EdgePriors(NamedTuple):
    """By word and reordering feature, how likely that orientation is beside the word."""

    source: Floats
    target: Floats


class PairStatistics:
    """Sums them up part by part."""

    def __init__(self, bitext: Bitext) -> None:
        self.pairs = 0
        self.counts_of_counts = np.zeros(5, np.int64)
        self._orientations = [
            np.zeros((side.sentences.tokens.max(initial=0) + 1, REORDERING_FEATURES), np.int32)
            for side in (bitext.source, bitext.target)
        ]

    def add(self, bitext: Bitext, counts: PhraseCounts) -> None:
        self.pairs += len(counts.seen)
        self.counts_of_counts += counts_of_counts(counts.seen)
        orientations = np.ascontiguousarray(counts.orientations)
        for (firsts, lasts), sums in zip(
            edge_words(bitext, counts), self._orientations, strict=True
        ):
            _add_orientations(firsts, lasts, orientations, sums)

    def add_pruned(self, singletons: int) -> None:
        self.pairs += singletons
        self.counts_of_counts[1] += singletons

    def edge_priors(self) -> EdgePriors:
        return EdgePriors._make(map(_shares, self._orientations))


def edge_words(bitext: Bitext, counts: PhraseCounts) -> Iterator[tuple[Ints, Ints]]:
    """For each side, the phrases' first and last words. An empty phrase takes a neighbour."""
    for side, starts, lengths in (
        (bitext.source, counts.source, counts.source_length),
        (bitext.target, counts.target, counts.target_length),
    ):
        tokens = side.sentences.tokens
        yield tokens.take(starts, mode="clip"), tokens.take(starts + lengths - 1, mode="clip")


@kernel
def _add_orientations(firsts: Ints, lasts: Ints, orientations: Ints, sums: Ints) -> None:
    for row in range(len(firsts)):
        for backward in range(ORIENTATIONS):
            forward = ORIENTATIONS + backward
            sums[firsts[row], backward] += orientations[row, backward]
            sums[lasts[row], forward] += orientations[row, forward]


def _shares(sums: Ints) -> Floats:
    """Each word's counts lean on those of all words."""
    by_edge = sums.reshape(len(sums), 2, ORIENTATIONS)
    overall = by_edge.sum(axis=0) + 1.0
    overall /= overall.sum(axis=1, keepdims=True)
    shares = (by_edge + _OVERALL_PRIOR * overall).astype(np.float32)
    shares /= shares.sum(axis=2, keepdims=True)
    return np.asarray(shares.reshape(sums.shape))
