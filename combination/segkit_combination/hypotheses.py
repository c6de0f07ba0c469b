"""What the systems said: each sentence's distinct hypotheses, and who stands behind them."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences

NO_PARENT = -1


class Hypotheses(NamedTuple):
    """Sentence `i` has rows `offsets[i]:offsets[i + 1]`: at least one, and none is empty.

    Skeletons, which are first choices of systems, come before the other rows.
    """

    words: Sentences
    offsets: Longs
    votes: Floats
    """[row, system]. Each system has one vote to spread over a sentence's rows."""
    parent: Ints
    """NO_PARENT for a skeleton; else an earlier row, as a rule the head of its n-best list."""

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def sentence(self) -> Ints:
        """For each row, its sentence."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.offsets))

    @property
    def skeletons(self) -> Longs:
        return np.flatnonzero(self.parent == NO_PARENT)


class WordKind(IntEnum):
    """From NUMBER on, a mixed line must have as many of the kind as some hypothesis has."""

    PLAIN, MARK, LETTER, NUMBER, HASHTAG, PROTECTED = range(6)
    """A LETTER is one of a script without spaces whose words are not known."""


class CombinationTask(NamedTuple):
    """The hypotheses, and how to combine them."""

    hypotheses: Hypotheses
    spellings: Sentences
    """Row `i` holds the characters of word `i`."""
    kinds: Ints
    """For each word, its `WordKind`."""
    alignment: str
    """How words are linked: "learned" or "ter"."""
    metric_for: Callable[[Sequence[Sentences]], CorpusMetric]
    """Makes the metric for a list of references."""
    text_lm: Ints | None
    threads: int | None


class CombinerModel(NamedTuple):
    trust: Doubles
    """Each system's share of the votes."""
    coefficients: Doubles | None
    """Of a `PosteriorModel`. Without them, an n-gram's posterior is its share of the votes."""
    weights: Doubles
    keeps_phrases: bool = False
    """Whether a path may leave one hypothesis for another only where they have the same words."""
