"""Faults that mixing sentences brings in, which readers notice and metrics hardly do."""

import numpy as np

from segkit_combination.hypotheses import Hypotheses
from segkit_decoder.sentences import Flags, Ints, Longs, Sentences, offsets_of

_QUOTE, _OPENERS, _CLOSERS = '"', "([（《「", ")]）》」"


class Flaws:
    """A flaw is being shorter than every hypothesis, or leaving quotation marks or brackets
    unpaired where most systems pair them."""

    def __init__(self, hypotheses: Hypotheses, spellings: Sentences) -> None:
        initials = np.append(spellings.tokens, 0)[spellings.offsets[:-1]]
        letters = np.where(spellings.lengths == 1, initials, 0)
        self._quotes, openers, closers = (
            np.isin(letters, [*map(ord, marks)]).astype(np.int8)
            for marks in (_QUOTE, _OPENERS, _CLOSERS)
        )
        self._brackets = openers - closers
        starts = hypotheses.offsets[:-1]
        self._shortest = np.minimum.reduceat(hypotheses.words.lengths, starts)
        unpaired = self._unpaired(hypotheses.words) * hypotheses.votes.mean(1)
        self._must_pair = np.add.reduceat(unpaired, starts, axis=1) < 0.5

    def count(self, words: Sentences, sentence: Ints) -> Longs:
        unpaired = (self._unpaired(words) & self._must_pair[:, sentence]).sum(0)
        return np.asarray(unpaired + (words.lengths < self._shortest[sentence]))

    def _unpaired(self, words: Sentences) -> Flags:
        """[quotation marks or brackets, row]"""
        quotes, brackets = (
            np.diff(offsets_of(values[words.tokens])[words.offsets])
            for values in (self._quotes, self._brackets)
        )
        return np.array([quotes % 2 != 0, brackets != 0])
