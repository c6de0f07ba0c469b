"""What tuning and significance tests need of a metric."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences

Summed = NDArray[np.floating[Any]]


class CorpusMetric(Protocol):
    """A corpus score that depends only on the sum of its sentences' statistics.

    One object serves one set of references: a list of `Sentences` of equal size, in which equal
    ids, and only those, are equal words. Hypotheses may hold ids that no reference has.
    """

    sign: int
    """1 where a higher score is better, -1 for an error rate, and 0 where neither is."""

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """A row for each hypothesis `i`, which translates `sentence[i]`. Sum rows in float64."""

    def score(self, summed: Summed) -> Doubles:
        """The score of each row of summed statistics, over any leading axes."""


def reference_lengths(references: Sequence[Sentences], sentence: Ints) -> Longs:
    """A row for each entry of `sentence`, with a column for each reference."""
    return np.stack([reference.lengths for reference in references], axis=1)[sentence]


def best_statistics(metric: CorpusMetric, choices: Sequence[Floats]) -> Floats:
    """For each hypothesis, its row from the first of `choices` in which it scores highest."""
    stacked = np.stack(choices)
    return np.asarray(stacked[metric.score(stacked).argmax(axis=0), np.arange(stacked.shape[1])])


def ratio(numerator: Summed, denominator: Summed) -> Doubles:
    """The quotient in float64, and 0 where the denominator is 0."""
    if np.all(denominator):  # Dividing without a mask is several times as fast.
        return np.asarray(np.divide(numerator, denominator, dtype=np.float64))
    quotient = np.zeros(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)))
    np.divide(numerator, denominator, out=quotient, where=denominator != 0, dtype=np.float64)
    return quotient
