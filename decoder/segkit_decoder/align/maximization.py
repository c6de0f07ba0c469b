"""The M step: from expected counts to probabilities, smoothed by Dirichlet priors.

A word pair backs off to its pair of classes, and that to the emitted word's frequency. The moves
after a word back off to the moves after all words.
"""

from typing import NamedTuple

import numpy as np

from segkit_decoder.align.expectation import Parameters
from segkit_decoder.align.hmm import EMPTY, FAR, MOVES, NEAR, REACH, Direction
from segkit_decoder.kernel import kernel
from segkit_decoder.numbering import Numbering, pair_keys
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import END, Doubles, Floats, Ints

# How many observations each prior is worth.
_WORD_PRIOR, _CLASS_PRIOR, _MOVE_PRIOR, _UNLINKED_PRIOR = 10.0, 0.3, 20.0, 100.0
_PAIRS_AT_ONCE = 1 << 17

_FIRST_MOVES = np.empty(MOVES, np.float32)
_FIRST_MOVES[:NEAR] = 8 * 0.6 ** np.abs(np.arange(NEAR) - (REACH - 1))
_FIRST_MOVES[[FAR, EMPTY]] = 4, 5


class Side(NamedTuple):
    """One language: its word in each pair, and what is known of each word."""

    words: Ints
    frequencies: Floats
    classes: Ints
    unigram: Floats
    share_of_class: Floats


def new_side(words: Ints, frequencies: Floats, classes: Ints) -> Side:
    """Words of frequency 0 change nothing for the others, so new text may bring any number."""
    unigram = (frequencies + 0.5) / (frequencies.sum(dtype=np.float64) + 1)
    share = (frequencies + 0.5) / (_class_totals(classes, frequencies) + 0.5)
    return Side(words, frequencies, classes, unigram.astype(np.float32), share.astype(np.float32))


class Estimator:
    def __init__(self, source: Side, target: Side, threads: int | None) -> None:
        self._sides, self._threads = (source, target), threads
        self._class_pairs, numbering = np.empty(len(source.words), np.int32), Numbering()
        for first in range(0, len(source.words), _PAIRS_AT_ONCE):
            part = slice(first, first + _PAIRS_AT_ONCE)
            keys = pair_keys(source.classes[source.words[part]], target.classes[target.words[part]])
            self._class_pairs[part] = numbering.add(keys)[0]
        self._class_pair_count = numbering.size

    def estimate(self, counts: Parameters) -> Parameters:
        (source, target), pairs = self._sides, counts.pairs
        groupings = [(side.words, len(side.classes)) for side in self._sides]
        *word_totals, class_counts = map_threads(
            lambda grouping: _totals(pairs, *grouping),
            [*groupings, (self._class_pairs, self._class_pair_count)],
            self._threads,
        )
        lexicon = np.empty((len(pairs), 2), np.float32)
        weights = [_prior_weights(*own) for own in zip(self._sides, word_totals, strict=True)]

        def fill(first: int) -> None:
            end = min(first + _PAIRS_AT_ONCE, len(pairs))
            shared = first, end, pairs, class_counts, self._class_pairs
            _fill_lexicon(*shared, source, target, weights[0], lexicon, 0)
            _fill_lexicon(*shared, target, source, weights[1], lexicon, 1)

        map_threads(fill, range(0, len(pairs), _PAIRS_AT_ONCE), self._threads)
        directions = _direction(counts.forward, target), _direction(counts.reverse, source)
        return Parameters(lexicon, *directions)


def _totals(values: Floats, groups: Ints, size: int) -> Floats:
    totals = np.zeros(size, np.float32)
    _add_up(values, groups, totals)
    return totals


@kernel
def _add_up(values: Floats, groups: Ints, totals: Floats) -> None:
    for index in range(len(values)):
        totals[groups[index]] += values[index]


def _class_totals(classes: Ints, values: Floats) -> Doubles:
    """For each word, the sum of the values in its class."""
    return np.bincount(classes, values)[classes].astype(np.float64)


def _prior_weights(given: Side, totals: Floats) -> Floats:
    """For each given word, what one count of its own is worth, and one of its class."""
    own = 1 / (totals + _WORD_PRIOR)
    by_class = own * _WORD_PRIOR / (_class_totals(given.classes, totals) + _CLASS_PRIOR)
    return np.column_stack([own, by_class]).astype(np.float32)


@kernel
def _fill_lexicon(
    first: int,
    end: int,
    counts: Floats,
    class_counts: Floats,
    class_pairs: Ints,
    given: Side,
    emitted: Side,
    weights: Floats,
    lexicon: Floats,
    direction: int,
) -> None:
    for pair in range(first, end):
        word, other = given.words[pair], emitted.words[pair]
        by_class = class_counts[class_pairs[pair]] * emitted.share_of_class[other]
        by_class += _CLASS_PRIOR * emitted.unigram[other]
        lexicon[pair, direction] = counts[pair] * weights[word, 0] + by_class * weights[word, 1]


def _direction(counts: Direction, emitted: Side) -> Direction:
    overall = counts.moves.sum(axis=0) - counts.moves[END] + _FIRST_MOVES
    moves = counts.moves + _MOVE_PRIOR * overall / overall.sum()
    unlinked = counts.unlinked + np.float32(_UNLINKED_PRIOR) * emitted.unigram
    unlinked /= np.float32(counts.unlinked.sum(dtype=np.float64) + _UNLINKED_PRIOR)
    return Direction(moves / moves.sum(axis=1, keepdims=True), unlinked)
