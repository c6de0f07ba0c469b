"""The M step against its equations, over dense matrices."""

import numpy as np
import pytest

from segkit_decoder.align import maximization
from segkit_decoder.align.expectation import Parameters
from segkit_decoder.align.hmm import MOVES, Direction
from segkit_decoder.align.maximization import _CLASS_PRIOR, _WORD_PRIOR, Estimator, new_side


def slow_lexicon(counts, given, emitted):
    """p(emitted word | given word), with a row for each given word."""
    peers = [np.equal.outer(side.classes, side.classes) for side in (given, emitted)]
    frequencies = emitted.frequencies
    unigram = (frequencies + 0.5) / (frequencies.sum() + 1)
    share = (frequencies + 0.5) / (peers[1] @ frequencies + 0.5)
    totals = counts.sum(axis=1, keepdims=True)
    by_class = peers[0] @ counts @ peers[1] * share + _CLASS_PRIOR * unigram
    by_class /= peers[0] @ totals + _CLASS_PRIOR
    return (counts + _WORD_PRIOR * by_class) / (totals + _WORD_PRIOR)


def test_word_pairs_back_off_to_classes_and_frequencies(monkeypatch):
    monkeypatch.setattr(maximization, "_PAIRS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    counts = random.random((9, 6), np.float32) * (random.random((9, 6)) < 0.6)
    pairs = np.nonzero(counts)
    source, target = (
        new_side(
            words.astype(np.int32),
            random.integers(9, size=size).astype(np.float32),
            random.integers(3, size=size, dtype=np.int32),
        )
        for words, size in zip(pairs, counts.shape, strict=True)
    )
    reverse, forward = (
        Direction(random.random((size, MOVES), np.float32), random.random(size, np.float32))
        for size in counts.shape
    )
    model = Estimator(source, target, 2).estimate(Parameters(counts[pairs], forward, reverse))
    assert model.pairs[:, 0] == pytest.approx(slow_lexicon(counts, source, target)[pairs], 1e-5)
    assert model.pairs[:, 1] == pytest.approx(slow_lexicon(counts.T, target, source).T[pairs], 1e-5)
    assert model.forward.moves.sum(axis=1) == pytest.approx(np.ones(6))
