"""Words laid out in one array of code points, and integer keys for any span of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from segkit.toolkit import Longs, offsets_of, ranges

MARGIN = 5
"""How far a feature may look. So many spaces surround each stretch of text."""

_BASE = 0x2545F4914F6CDD1D
_INVERSE = pow(_BASE, -1, 1 << 64)


class LaidOutWords(NamedTuple):
    """Word `i` is `letters[starts[i]:ends[i]]`."""

    words: Sequence[str]
    letters: Longs
    starts: Longs
    ends: Longs

    def positions(self) -> Longs:
        """The position of each letter of each word."""
        return ranges(self.starts, self.ends - self.starts)


def code_points(string: str) -> Longs:
    return np.frombuffer(string.encode("utf-32-le"), np.uint32).astype(np.int64)


def lay_out_words(words: Sequence[str]) -> LaidOutWords:
    """Each word out of sight of all others."""
    margin = " " * MARGIN
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    ends = np.cumsum(lengths + MARGIN)
    return LaidOutWords(
        words, code_points(f"{margin}{margin.join(words)}{margin}"), ends - lengths, ends
    )


def lay_out_sentences(sentences: Sequence[Sequence[str]], space: str) -> LaidOutWords:
    """The words of a sentence with `space` between them, and out of sight of other sentences."""
    filled = [sentence for sentence in sentences if sentence]
    words = list(chain.from_iterable(filled))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    sentence_of = np.repeat(np.arange(len(filled)), list(map(len, filled)) or 0)
    ends = np.cumsum(lengths + len(space)) + (sentence_of + 1) * (MARGIN - len(space))
    letters = lay_out_words([space.join(sentence) for sentence in filled]).letters
    return LaidOutWords(words, letters, ends - lengths, ends)


class SpanKeys:
    """The polynomial hash modulo 2**64 of any span, in constant time. Saved models depend on it."""

    def __init__(self, letters: Longs) -> None:
        size = max(1 << len(letters).bit_length(), 1 << 18)
        self._powers, self._inverses = _powers(_BASE, size), _powers(_INVERSE, size)
        self._sums = np.concatenate(([0], np.cumsum(letters * self._powers[: len(letters)])))

    def __call__(self, starts: Longs, ends: Longs) -> Longs:
        keys: Longs = (self._sums[ends] - self._sums[starts]) * self._inverses[starts]
        return keys

    def followed_by(self, starts: Longs, ends: Longs, letters: Longs) -> Longs:
        """The keys of the spans with one more letter each, where 0 adds none."""
        return self(starts, ends) + letters * self._powers.take(ends - starts)


@lru_cache(maxsize=4)
def _powers(base: int, size: int) -> Longs:
    factors = np.full(size, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors).view(np.int64)


def word_keys(words: Sequence[str]) -> Longs:
    text = lay_out_words(words)
    return SpanKeys(text.letters)(text.starts, text.ends)


def find(known: Longs, keys: Longs) -> Longs:
    """The index of each key among the sorted `known` ones, or -1.

    A table with one more row at its end thus gives that row for unknown keys.
    """
    if not len(known):
        return np.full(keys.shape, -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


class Tally(NamedTuple):
    """How often each of some strings was seen, by their sorted keys."""

    keys: Longs
    counts: Longs

    @classmethod
    def of(cls, keys: Longs) -> "Tally":
        return cls(*np.unique(keys, return_counts=True))

    def __call__(self, keys: Longs) -> Longs:
        return np.append(self.counts, 0)[find(self.keys, keys)]


class NumberedWords(NamedTuple):
    """Sentences as numbers of their distinct words."""

    types: list[str]
    tokens: Longs
    offsets: Longs
    """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`."""


def batch_of(sentences: Sequence[Sequence[str]]) -> NumberedWords:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
    return NumberedWords(list(numbers), tokens, offsets_of(list(map(len, sentences))))


def union(groups: Longs, bits: Longs, size: int) -> Longs:
    """For each of `size` groups, all bits that its members have."""
    sets = np.zeros(size, np.int64)
    np.bitwise_or.at(sets, groups, bits.astype(np.int64, copy=False))
    return sets
