"""The M step: from expected counts to probabilities, smoothed by Dirichlet priors.

A word pair backs off to its pair of classes, and that to the emitted word's frequency. The moves
after a word back off to the moves after all words.
"""

import numpy as np

from segkit_decoder.align.expectation import Parameters
from segkit_decoder.align.hmm import EMPTY, FAR, MOVES, NEAR, REACH, Direction
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import END, Floats, Ints

# How many observations each prior is worth.
_WORD_PRIOR, _CLASS_PRIOR, _MOVE_PRIOR, _UNLINKED_PRIOR = 10.0, 0.3, 20.0, 100.0

_FIRST_MOVES = np.empty(MOVES, np.float32)
_FIRST_MOVES[:NEAR] = 8 * 0.6 ** np.abs(np.arange(NEAR) - (REACH - 1))
_FIRST_MOVES[[FAR, EMPTY]] = 4, 5


class Side:
    """One language: its word in each pair, and the frequency and class of each of its words."""

    def __init__(self, words: Ints, frequencies: Floats, classes: Ints) -> None:
        self.words, self.frequencies, self.classes = words, frequencies, classes
        self.unigram = (frequencies + 0.5) / np.float32(frequencies.sum(dtype=np.float64) + 1)
        self.share_of_class = (frequencies + 0.5) / (_group_totals(classes, frequencies) + 0.5)


class Estimator:
    def __init__(self, source: Side, target: Side, threads: int | None) -> None:
        self._source, self._target, self._threads = source, target, threads
        keys = pair_keys(source.classes[source.words], target.classes[target.words])
        self._class_pairs = number(keys)[0]

    def estimate(self, counts: Parameters) -> Parameters:
        source, target = self._source, self._target
        class_counts = _group_totals(self._class_pairs, counts.pairs)
        lexicons = map_threads(
            lambda sides: _lexicon(counts.pairs, class_counts, *sides),
            [(source, target), (target, source)],
            self._threads,
        )
        directions = _direction(counts.forward, target), _direction(counts.reverse, source)
        return Parameters(np.column_stack(lexicons), *directions)


def _totals(groups: Ints, values: Floats, size: int) -> Floats:
    totals = np.zeros(size, np.float32)
    np.add.at(totals, groups, values)
    return totals


def _group_totals(groups: Ints, values: Floats) -> Floats:
    """For each value, the sum of those in its group."""
    return _totals(groups, values, groups.max(initial=0) + 1).take(groups)


def _lexicon(counts: Floats, class_counts: Floats, given: Side, emitted: Side) -> Floats:
    word_totals = _totals(given.words, counts, len(given.classes))
    class_totals = _group_totals(given.classes, word_totals)
    mass = class_counts * emitted.share_of_class.take(emitted.words)
    mass += (_CLASS_PRIOR * emitted.unigram).take(emitted.words)
    mass *= (_WORD_PRIOR / (class_totals + _CLASS_PRIOR)).take(given.words)
    mass += counts
    mass /= (word_totals + _WORD_PRIOR).take(given.words)
    return mass


def _direction(counts: Direction, emitted: Side) -> Direction:
    overall = counts.moves.sum(axis=0) - counts.moves[END] + _FIRST_MOVES
    moves = counts.moves + _MOVE_PRIOR * overall / overall.sum()
    unlinked = counts.unlinked + np.float32(_UNLINKED_PRIOR) * emitted.unigram
    unlinked /= np.float32(counts.unlinked.sum(dtype=np.float64) + _UNLINKED_PRIOR)
    return Direction(moves / moves.sum(axis=1, keepdims=True), unlinked)
