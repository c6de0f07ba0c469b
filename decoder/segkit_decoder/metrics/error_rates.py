"""Errors for each hundred reference words: TER, WER and PER."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segkit_decoder.metrics.edits import find_edits
from segkit_decoder.metrics.metric import Summed, ratio, reference_lengths
from segkit_decoder.metrics.ngrams import count_matches
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences


@dataclass
class _ErrorRate(ABC):
    """The fewest errors against any one reference, over the references' mean length."""

    references: Sequence[Sentences]
    threads: int | None = None
    sign = -1

    @abstractmethod
    def _errors(self, hypotheses: Sentences, sentence: Ints, reference: Sentences) -> ArrayLike: ...

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """Errors and length, both times the number of references so that they stay whole."""
        errors = np.stack([self._errors(hypotheses, sentence, one) for one in self.references])
        lengths = reference_lengths(self.references, sentence).sum(axis=1)
        return np.stack([errors.min(axis=0) * len(errors), lengths], axis=1, dtype=np.float32)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        errors, length = summed[..., 0], summed[..., 1]
        return 100 * np.where(length > 0, ratio(errors, length), errors > 0)


class Ter(_ErrorRate):
    """Translation edit rate: moving a block of words is one error."""

    def _errors(self, hypotheses: Sentences, sentence: Ints, reference: Sentences) -> ArrayLike:
        return find_edits(hypotheses, sentence, reference, threads=self.threads).total


class Wer(_ErrorRate):
    """Word error rate: Levenshtein's distance."""

    def _errors(self, hypotheses: Sentences, sentence: Ints, reference: Sentences) -> ArrayLike:
        return find_edits(hypotheses, sentence, reference, shifts=False, threads=self.threads).total


class Per(_ErrorRate):
    """Position-independent error rate (Tillmann and others, 1997): word order is free."""

    def _errors(self, hypotheses: Sentences, sentence: Ints, reference: Sentences) -> ArrayLike:
        matches = count_matches(hypotheses, sentence, [reference], 1, self.threads)[:, 0]
        return np.asarray(np.maximum(hypotheses.lengths, reference.lengths[sentence]) - matches)
