"""Any metric, less a penalty for an output that is much longer or shorter than the reference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segkit_decoder.metrics.metric import CorpusMetric, Summed, ratio
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences, offsets_of

_LETTERS, _WANTED_LETTERS, _WORDS, _WANTED_WORDS = range(-4, 0)
_FREE_IN_LETTERS, _FREE_IN_WORDS = (-0.06, 0.01), (-0.07, 0.07)
"""The range of each ratio's log that has no penalty."""
_PER_LETTER_RATIO, _PER_WORD_RATIO = 100.0, 30.0


@dataclass
class HeldLength:
    """So tuning cannot buy a score with length, as chrF's weight on recall invites."""

    metric: CorpusMetric
    references: Sequence[Sentences]
    letters: Longs
    """Of each word."""

    def __post_init__(self) -> None:
        self.sign = self.metric.sign

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """The metric's, and then the lengths beside those of the closest reference."""
        columns = [self.metric.statistics(hypotheses, sentence)]
        for length_of in (self._letter_counts, lambda text: text.lengths):
            own = length_of(hypotheses)
            wanted = np.column_stack([length_of(text) for text in self.references])[sentence]
            closest = np.abs(wanted - own[:, None]).argmin(axis=1)
            columns.append(np.column_stack([own, wanted[np.arange(len(own)), closest]]))
        return np.hstack(columns, dtype=np.float32)

    def _letter_counts(self, text: Sentences) -> Longs:
        """With a space after each word."""
        return np.diff(offsets_of(self.letters[text.tokens] + 1)[text.offsets])

    def score(self, summed: Summed) -> Doubles:
        in_words = _log_ratio(summed[..., _WORDS], summed[..., _WANTED_WORDS])
        penalty = _PER_LETTER_RATIO * _beyond(self.log_ratio(summed), _FREE_IN_LETTERS)
        penalty += _PER_WORD_RATIO * _beyond(in_words, _FREE_IN_WORDS)
        return np.asarray(self.plain_score(summed) - self.sign * penalty)

    def plain_score(self, summed: Summed) -> Doubles:
        return self.metric.score(summed[..., :_LETTERS])

    @staticmethod
    def log_ratio(summed: Summed) -> Doubles:
        """Of the output's letters to the reference's."""
        return _log_ratio(summed[..., _LETTERS], summed[..., _WANTED_LETTERS])


def _log_ratio(own: Summed, wanted: Summed) -> Doubles:
    return np.log(ratio(own + 1, wanted + 1))


def _beyond(values: Doubles, bounds: tuple[float, float]) -> Doubles:
    return np.abs(values - np.clip(values, *bounds))
