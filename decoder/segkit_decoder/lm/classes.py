"""Word classes by the exchange algorithm (Kneser and Ney, 1993), for a model over classes."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.lm.counting import padded
from segkit_decoder.numbering import Tally, pair_keys, pairs_of
from segkit_decoder.sentences import (
    END,
    RESERVED,
    START,
    Doubles,
    Ints,
    Longs,
    Sentences,
    frequencies_of,
    offsets_of,
)

_PASSES = 6
_TABULATED = 1 << 22
"""The counts for which x log x is looked up."""


class _Neighbours(NamedTuple):
    """For each word, the other words on one side of it, and how often each stands there."""

    offsets: Longs
    words: Ints
    counts: Longs


class _Counts(NamedTuple):
    """Class bigrams and unigrams, and the classes beside the word that is being moved."""

    following: Longs
    preceding: Longs
    """The transpose of `following`, so that both are read along their rows."""
    sizes: Longs
    left: Longs
    right: Longs


def cluster(sentences: Sentences, vocabulary_size: int, class_count: int) -> Ints:
    """The class of each word id. The engine's own symbols are classes of their own."""
    frequency, bigrams = frequencies_of(sentences.tokens, vocabulary_size), Tally()
    frequency[[START, END]] += sentences.size
    for text in map(padded, sentences.parts()):
        bigrams.count(pair_keys(text[:-1], text[1:]))
    order = (np.argsort(-frequency[RESERVED:], kind="stable") + RESERVED).astype(np.int32)
    classes = np.arange(vocabulary_size, dtype=np.int32)
    classes[order] = RESERVED + np.arange(len(order)) % class_count
    (first, second), times = pairs_of(bigrams.keys), bigrams.sums.astype(np.int64)
    del bigrams
    # A word beside itself moves with itself; such pairs are rare, and are left out.
    first, second, times = (column[first != second] for column in (first, second, times))
    size = RESERVED + class_count
    following = np.zeros((size, size), np.int64)
    np.add.at(following, (classes[first], classes[second]), times)
    sizes = np.bincount(classes, frequency, size).astype(np.int64)
    counts = _Counts(following, following.T.copy(), sizes, *np.zeros((2, size), np.int64))
    totals = np.arange(min(frequency.sum() + 1.0, _TABULATED))
    x_log_x = totals * np.log(np.maximum(totals, 1))
    before = _neighbours(second, first, times, vocabulary_size)
    after = _neighbours(first, second, times, vocabulary_size)
    for _ in range(_PASSES):
        _exchange(order, frequency, before, after, classes, counts, x_log_x, np.empty(size))
    return classes


def _neighbours(words: Ints, others: Ints, times: Longs, vocabulary_size: int) -> _Neighbours:
    order = np.argsort(words, kind="stable")
    offsets = offsets_of(np.bincount(words, minlength=vocabulary_size))
    return _Neighbours(offsets, others[order], times[order])


@kernel
def _exchange(
    order: Ints,
    frequency: Longs,
    before: _Neighbours,
    after: _Neighbours,
    classes: Ints,
    counts: _Counts,
    x_log_x: Doubles,
    gains: Doubles,
) -> None:
    """Move each word in turn to the class where the class bigram likelihood gains most."""
    for word in order:
        _count_side(before, word, classes, counts.left)
        _count_side(after, word, classes, counts.right)
        _shift(counts, classes[word], frequency[word], widen(-1))
        for target in range(len(gains)):
            size = counts.sizes[target]
            gains[target] = -2 * _growth(x_log_x, size, frequency[word])
        _add_gains(counts.following, counts.left, x_log_x, gains)
        _add_gains(counts.preceding, counts.right, x_log_x, gains)
        for target in range(RESERVED, len(gains)):
            if gains[target] > gains[classes[word]]:
                classes[word] = target
        _shift(counts, classes[word], frequency[word], widen(1))


@step
def _count_side(neighbours: _Neighbours, word: int, classes: Ints, side: Longs) -> None:
    for other in range(len(side)):
        side[other] = 0
    for index in range(neighbours.offsets[word], neighbours.offsets[word + 1]):
        side[classes[neighbours.words[index]]] += neighbours.counts[index]


@step
def _shift(counts: _Counts, own: int, frequency: int, sign: int) -> None:
    """Add the word's counts to a class, or take them from it."""
    counts.sizes[own] += sign * frequency
    for other in range(len(counts.sizes)):
        counts.following[other, own] += sign * counts.left[other]
        counts.preceding[own, other] += sign * counts.left[other]
        counts.following[own, other] += sign * counts.right[other]
        counts.preceding[other, own] += sign * counts.right[other]


@step
def _add_gains(bigrams: Longs, side: Longs, x_log_x: Doubles, gains: Doubles) -> None:
    for other in range(len(side)):
        added = side[other]
        if added:
            for target in range(len(gains)):
                gains[target] += _growth(x_log_x, bigrams[other, target], added)


@inline
def _growth(x_log_x: Doubles, count: int, added: int) -> float:
    """How much x log x grows from `count` to `count + added`."""
    if count + added < len(x_log_x):
        return float(x_log_x[count + added] - x_log_x[count])
    return float((count + added) * np.log(count + added) - count * np.log(max(count, 1)))
