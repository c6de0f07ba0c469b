"""Faults that mixing sentences brings in, which readers notice and metrics hardly do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from segkit_combination.agreement import Agreement
from segkit_combination.hypotheses import CombinationTask, WordKind
from segkit_decoder.sentences import Doubles, Flags, Floats, Ints, Longs, Sentences, offsets_of

_QUOTE, _OPENERS, _CLOSERS = '"', "([（《「", ")]）》」"
_COUNTED_KINDS = WordKind.NUMBER, WordKind.HASHTAG, WordKind.PROTECTED
_MOST, _ALL = 0.6, 0.99
"""A word must stay if it has all votes, or most votes and as high a posterior."""


class Flaws:
    """A mixed line has a flaw if it

    - is shorter or longer than every hypothesis,
    - has more or fewer numbers, hashtags or links than every hypothesis,
    - lacks a word that most systems have, wherever they put it, or
    - leaves quotation marks or brackets unpaired where most systems pair them.
    """

    def __init__(
        self, task: CombinationTask, agreement: Agreement, posteriors: Floats, trust: Doubles
    ) -> None:
        hypotheses, spellings = task.hypotheses, task.spellings
        initials = np.append(spellings.tokens, 0)[spellings.offsets[:-1]]
        letters = np.where(spellings.lengths == 1, initials, 0)
        self._quotes, openers, closers = (
            np.isin(letters, [*map(ord, marks)]).astype(np.int8)
            for marks in (_QUOTE, _OPENERS, _CLOSERS)
        )
        self._brackets = openers - closers
        self._measures = [
            np.ones(spellings.size, np.int8),
            *(task.kinds == one for one in _COUNTED_KINDS),
        ]
        starts, measured = hypotheses.offsets[:-1], self._measure(hypotheses.words)
        self._least = np.minimum.reduceat(measured, starts, axis=1)
        self._most = np.maximum.reduceat(measured, starts, axis=1)
        unpaired = self._unpaired(hypotheses.words) * hypotheses.votes.mean(1)
        self._must_pair = np.add.reduceat(unpaired, starts, axis=1) < 0.5
        firsts = agreement.occurrences[:-1]
        is_content = task.kinds[agreement.vocabulary_word] != WordKind.MARK
        support = agreement.support(trust)[firsts]
        is_shared = (support > _ALL) | (np.minimum(support, posteriors[firsts]) > _MOST)
        self._shared = is_content & is_shared
        owners = agreement.sentence[firsts[self._shared]]
        self._shared_counts = np.bincount(owners, minlength=hypotheses.size)

    def of_mixing(self, local: Sentences, words: Sentences, sentence: Ints) -> Flags:
        """Whether each row, in local words and in the vocabulary's, has a flaw."""
        measured, shared = self._measure(words), self._shared
        is_off = (measured < self._least[:, sentence]) | (measured > self._most[:, sentence])
        said = sparse.csr_array(
            (np.ones(len(local.tokens)), *local), (local.size, len(shared)), copy=True
        )
        said.sum_duplicates()
        wanted = self._shared_counts[sentence]
        is_unpaired = self._unpaired(words) & self._must_pair[:, sentence]
        return np.asarray(is_off.any(0) | (said.sign() @ shared < wanted) | is_unpaired.any(0))

    def _measure(self, words: Sentences) -> Longs:
        return np.array([_sums(values, words) for values in self._measures])

    def _unpaired(self, words: Sentences) -> Flags:
        """[quotation marks or brackets, row]"""
        return np.array([_sums(self._quotes, words) % 2 != 0, _sums(self._brackets, words) != 0])


def _sums(values: NDArray[Any], words: Sentences) -> Longs:
    return np.diff(offsets_of(values[words.tokens])[words.offsets])
