import itertools

import numpy as np
import pytest

from segkit_decoder.align.cells import Chunk
from segkit_decoder.align.expectation import Parameters, expect
from segkit_decoder.align.hmm import EMPTY, FAR, MOVES, REACH, Direction
from segkit_decoder.sentences import END, START, from_rows

WORDS = 20


def jump(moves, before, old, new, states):
    near = moves[before, old - new + REACH] if abs(new - old) <= REACH else 0
    return near + moves[before, FAR] / states


def enumerated(words, emissions, model):
    """Link posteriors, by summing over every alignment; None is no link."""
    states = emissions.shape[1]
    posteriors, total = np.zeros(emissions.shape), 0.0
    for alignment in itertools.product([None, *range(states)], repeat=len(words)):
        probability, position = 1.0, -1
        for row, (before, state) in enumerate(zip([START, *words], alignment, strict=False)):
            if state is None:
                probability *= float(model.moves[before, EMPTY] * model.unlinked[words[row]])
            else:
                probability *= float(jump(model.moves, before, position, state, states))
                probability, position = probability * float(emissions[row, state]), state
        probability *= float(jump(model.moves, END, position, states, states))
        total += probability
        for row, state in enumerate(alignment):
            if state is not None:
                posteriors[row, state] += probability
    return posteriors / total


def random_case(sources, targets):
    random = np.random.default_rng(sources * targets)
    source, target = (random.integers(3, WORDS, size).tolist() for size in (sources, targets))

    def parameters(fill):
        directions = (Direction(fill((WORDS, MOVES)), fill(WORDS)) for _ in range(2))
        return fill((sources * targets, 2)), *directions

    model = Parameters(*parameters(lambda shape: random.random(shape, np.float32)))
    pairs, *directions = parameters(lambda shape: np.zeros(shape, np.float32))
    return source, target, model, Parameters(pairs[:, 0].copy(), *directions)


def run(source, target, model, counts, hmm):
    chunk = Chunk(from_rows([source]), from_rows([target]))
    means = expect(chunk, np.arange(chunk.size, dtype=np.int32), model, counts, hmm)
    return means.reshape(len(source), -1), model.pairs.reshape(len(source), -1, 2)


@pytest.mark.parametrize(("sources", "targets"), [(1, 1), (3, 4), (4, 4), (9, 2), (1, 11)])
def test_hmm_matches_enumeration(sources, targets):
    source, target, model, counts = random_case(sources, targets)
    means, emissions = run(source, target, model, counts, hmm=True)
    forward = enumerated(target, emissions[..., 0].T, model.forward).T
    reverse = enumerated(source, emissions[..., 1], model.reverse)
    assert means == pytest.approx((forward + reverse) / 2, abs=1e-3)
    assert counts.pairs == pytest.approx((forward * reverse).ravel(), abs=1e-3)
    assert counts.forward.moves.sum() == pytest.approx(targets + 1, abs=1e-2)
    assert counts.reverse.unlinked.sum() == pytest.approx(sources - reverse.sum(), abs=1e-2)


def test_model_one_matches_its_formula():
    source, target, model, counts = random_case(5, 7)
    _, emissions = run(source, target, model, counts, hmm=False)
    forward, reverse = emissions[..., 0], emissions[..., 1]
    forward = forward / (forward.sum(axis=0) + model.forward.unlinked[target])
    reverse = reverse / (reverse.sum(axis=1) + model.reverse.unlinked[source])[:, None]
    assert counts.pairs == pytest.approx((forward * reverse).ravel(), rel=1e-4)
