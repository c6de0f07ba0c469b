"""The M step: from expected counts to smoothed probabilities."""

import numpy as np

from segkit_decoder.align.cells import PairNumbers, pair_keys
from segkit_decoder.align.expectation import Parameters
from segkit_decoder.align.hmm import EMPTY, FAR, MOVES, NEAR, REACH, Direction
from segkit_decoder.sentences import END, Floats, Ints

P = dict(alpha=10.0, beta=1.0, ctx=20.0, empty=0.15, floor=1e-8)


class Side:
    """One language's part in the word pairs."""

    def __init__(self, words: Ints, frequencies: Floats, classes: Ints) -> None:
        self.words, self.classes = words, classes
        smoothed = frequencies + np.float32(0.5)
        self.unigram = smoothed / smoothed.sum()
        self.share_of_class = self.unigram / _totals(classes, self.unigram, len(classes))[classes]


class Estimator:
    """Word pairs back off to pairs of classes, and those to unigrams, by Dirichlet priors."""

    def __init__(self, source: Side, target: Side) -> None:
        self._source, self._target = source, target
        keys = pair_keys(source.classes[source.words], target.classes[target.words])
        self._class_pairs = PairNumbers().number(keys)

    def estimate(self, counts: Parameters) -> Parameters:
        pairs = counts.pairs[:, 0]
        class_pairs = _totals(self._class_pairs, pairs, 0)[self._class_pairs]
        lexicon = np.empty((len(pairs), 2), np.float32)
        lexicon[:, 0] = _lexicon(pairs, class_pairs, self._source, self._target)
        lexicon[:, 1] = _lexicon(pairs, class_pairs, self._target, self._source)
        forward = _direction(counts.forward, self._target)
        return Parameters(lexicon, forward, _direction(counts.backward, self._source))


def _totals(groups: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float32)


def _lexicon(pairs: Floats, class_pairs: Floats, given: Side, emitted: Side) -> Floats:
    size = len(given.classes)
    word_totals = _totals(given.words, pairs, size)
    class_totals = _totals(given.classes, word_totals, size)[given.classes]
    by_class = class_pairs * emitted.share_of_class[emitted.words]
    by_class += (P["beta"] * emitted.unigram)[emitted.words]
    by_class *= (P["alpha"] / (class_totals + P["beta"]))[given.words]
    return (pairs + by_class) / (word_totals + P["alpha"])[given.words]


def _direction(counts: Direction, emitted: Side) -> Direction:
    first_guess = np.ones(MOVES, np.float32)
    first_guess[:NEAR] = 8 * 0.6 ** np.abs(np.arange(NEAR) - (REACH - 1))
    first_guess[FAR] = 4
    overall = (counts.moves.sum(axis=0) - counts.moves[END] + first_guess)[:EMPTY]
    moves = counts.moves.copy()
    moves[:, :EMPTY] += P["ctx"] * overall / overall.sum()
    moves *= (1 - P["empty"]) / moves[:, :EMPTY].sum(axis=1, keepdims=True)
    moves[:, EMPTY] = P["empty"]
    unlinked = counts.unlinked + 100 * emitted.unigram
    return Direction(moves, unlinked / unlinked.sum())
