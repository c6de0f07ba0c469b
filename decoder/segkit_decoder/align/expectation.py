"""The E step: both directions' posteriors, multiplied so that they learn to agree (Liang, Taskar
and Klein, 2006)."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.align.cells import Chunk, Windows
from segkit_decoder.align.hmm import Direction, Trellis, backward, forward, model_one, new_trellis
from segkit_decoder.kernel import kernel, step
from segkit_decoder.sentences import Floats, Ints

_LEAST_COUNT = np.float32(1e-6)


class Parameters(NamedTuple):
    """Probabilities or expected counts. The forward direction emits the target's words."""

    pairs: Floats
    """Probabilities by word pair and direction, or counts, which the directions share, by pair."""
    forward: Direction
    reverse: Direction


def expect(chunk: Chunk, numbers: Ints, model: Parameters, counts: Parameters, hmm: bool) -> Floats:
    """Add a chunk's expected counts to `counts`. Returns each cell's mean link posterior."""
    windows = chunk.windows
    sources, targets = windows.source_length.max(initial=0), windows.target_length.max(initial=0)
    trellises = new_trellis(targets, sources), new_trellis(sources, targets)
    posteriors = np.empty(len(numbers), np.float32)
    tokens = chunk.source.tokens, chunk.target.tokens
    _expect(*tokens, windows, numbers, model, counts, hmm, *trellises, posteriors)
    return posteriors


@kernel
def _expect(
    source: Ints,
    target: Ints,
    windows: Windows,
    numbers: Ints,
    model: Parameters,
    counts: Parameters,
    hmm: bool,
    ahead: Trellis,
    back: Trellis,
    posteriors: Floats,
) -> None:
    first = 0
    for window in range(len(windows.source_start)):
        sources, targets = windows.source_length[window], windows.target_length[window]
        source_words = source[windows.source_start[window] :][:sources]
        target_words = target[windows.target_start[window] :][:targets]
        for i in range(sources):
            for j in range(targets):
                # Unsigned indices spare the test for one that counts from the end.
                pair = np.uint32(numbers[np.uint64(first + i * targets + j)])
                ahead.links[j, i], back.links[i, j] = model.pairs[pair, 0], model.pairs[pair, 1]
        _infer(target_words, sources, model.forward, counts.forward, hmm, ahead)
        _infer(source_words, targets, model.reverse, counts.reverse, hmm, back)
        for i in range(sources):
            for j in range(targets):
                cell = np.uint64(first + i * targets + j)
                posteriors[cell] = (ahead.links[j, i] + back.links[i, j]) * np.float32(0.5)
                agreed = ahead.links[j, i] * back.links[i, j]
                if agreed > _LEAST_COUNT or not hmm:
                    counts.pairs[np.uint32(numbers[cell])] += agreed
        first += sources * targets


@step
def _infer(
    words: Ints, states: int, model: Direction, counts: Direction, hmm: bool, trellis: Trellis
) -> None:
    if hmm:
        forward(words, states, model, trellis)
        backward(words, states, model, counts, trellis)
    else:
        model_one(words, states, model, counts, trellis.links)
