"""The candidates of all rounds so far, each with its features and metric statistics."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.kernel import kernel
from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences, offsets_of, ranges

Hashes = NDArray[np.uint64]


class Candidates(NamedTuple):
    """N-best lists, one after the other. Each sentence's best candidate comes first."""

    sentence: Ints
    features: Floats
    words: Sentences

    def best(self) -> "Candidates":
        """Each sentence's first candidate."""
        return self.select(np.flatnonzero(np.diff(self.sentence, prepend=-1)))

    def select(self, rows: Longs) -> "Candidates":
        return Candidates(self.sentence[rows], self.features[rows], self.words.select(rows))


class Lists(NamedTuple):
    """What an optimizer sees: list `i` is rows `offsets[i]:offsets[i + 1]`, and is never empty."""

    features: Floats
    statistics: Floats
    offsets: Longs

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def scores(self, weights: Doubles) -> Doubles:
        """Each row's model score."""
        return _product(self.features, weights)

    def gains(self, slopes: Doubles) -> Doubles:
        """Each row's share of a metric that is linear in the statistics."""
        return _product(self.statistics, slopes)

    def chosen(self, weights: Doubles) -> Doubles:
        """The statistics of each list's best row; of equals, the first."""
        winners = np.empty(self.size, np.int64)
        _first_maxima(self.scores(weights), self.offsets, winners)
        return self.statistics[winners].astype(np.float64)

    def select(self, lists: Longs) -> "Lists":
        lengths = np.diff(self.offsets)[lists]
        rows = ranges(self.offsets[lists], lengths)
        return Lists(self.features[rows], self.statistics[rows], offsets_of(lengths))


class Pool:
    """Distinct candidates. Statistics are computed once for each."""

    def __init__(self, metric: CorpusMetric) -> None:
        self._metric = metric
        self._hashes: Hashes = np.empty(0, np.uint64)
        self._rounds: list[tuple[Ints, Floats, Floats]] = []

    def add(self, candidates: Candidates) -> int:
        """Take in the candidates that are new, and count them."""
        hashes = np.concatenate((self._hashes, _hashes(candidates)))
        first = np.sort(np.unique(hashes, return_index=True)[1])
        new = first[len(self._hashes) :] - len(self._hashes)
        self._hashes = hashes[first]
        if len(new):
            sentence = candidates.sentence[new]
            statistics = self._metric.statistics(candidates.words.select(new), sentence)
            self._rounds.append((sentence, candidates.features[new], statistics))
        return len(new)

    def lists(self) -> Lists:
        sentence, features, statistics = map(np.concatenate, zip(*self._rounds, strict=True))
        order = np.argsort(sentence, kind="stable")
        lengths = np.bincount(sentence)
        return Lists(
            features.take(order, 0), statistics.take(order, 0), offsets_of(lengths[lengths > 0])
        )


def _hashes(candidates: Candidates) -> Hashes:
    """A random linear hash of each candidate's sentence, features and words."""
    words, width = candidates.words, candidates.features.shape[1]
    count = 1 + width + int(words.lengths.max(initial=0))
    factors = np.random.default_rng(0).integers(0, 2**64, count, np.uint64) | np.uint64(1)
    positions = ranges(np.full(words.size, 1 + width), words.lengths)
    running = np.zeros(len(positions) + 1, np.uint64)
    np.cumsum((words.tokens + 1).astype(np.uint64) * factors[positions], out=running[1:])
    bits = np.ascontiguousarray(candidates.features).view(np.uint32)
    hashes: Hashes = np.diff(running[words.offsets]) + bits @ factors[1 : 1 + width]
    hashes += candidates.sentence.astype(np.uint64) * factors[0]
    return hashes


def _product(matrix: Floats, vector: Doubles) -> Doubles:
    """`matrix @ vector` in double precision, and the same on any number of BLAS threads."""
    products = np.empty(len(matrix))
    _multiply_rows(matrix, np.ascontiguousarray(vector), products)
    return products


@kernel
def _multiply_rows(matrix: Floats, vector: Doubles, products: Doubles) -> None:
    for row in range(len(matrix)):
        total = 0.0
        for column in range(len(vector)):
            total += matrix[row, column] * vector[column]
        products[row] = total


@kernel
def _first_maxima(scores: Doubles, offsets: Longs, winners: Longs) -> None:
    for sentence in range(len(winners)):
        best = offsets[sentence]
        for row in range(best + 1, offsets[sentence + 1]):
            if scores[row] > scores[best]:
                best = row
        winners[sentence] = best
