"""The E step: both directions' posteriors, multiplied so that they learn to agree (Liang, Taskar
and Klein 2006)."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.align.cells import Cells, Windows
from segkit_decoder.align.hmm import Direction, Trellis, backward, forward, model_one, new_trellis
from segkit_decoder.kernel import kernel, step
from segkit_decoder.sentences import Floats, Ints


class Parameters(NamedTuple):
    """Probabilities or expected counts. The forward direction emits the target's words."""

    pairs: Floats
    """Probabilities: [pair, direction]. Counts, which the directions share: [pair, 1]."""
    forward: Direction
    backward: Direction


def expect(cells: Cells, chunk: int, model: Parameters, counts: Parameters, hmm: bool) -> Floats:
    """Add a chunk's expected counts to `counts`, and return each of its cells' link posterior."""
    windows, numbers = cells.chunks[chunk], cells.numbers(chunk)
    sources, targets = int(windows.source_length.max()), int(windows.target_length.max())
    trellises = new_trellis(targets, sources), new_trellis(sources, targets)
    posteriors = np.empty(len(numbers), np.float32)
    tokens = cells.source.tokens, cells.target.tokens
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
    for window in range(len(windows.pair)):
        sources, targets = windows.source_length[window], windows.target_length[window]
        source_words = source[windows.source_start[window] :][:sources]
        target_words = target[windows.target_start[window] :][:targets]
        for j in range(targets):
            for i in range(sources):
                pair = np.uint32(numbers[first + j * sources + i])
                ahead.links[j, i], back.links[i, j] = model.pairs[pair, 0], model.pairs[pair, 1]
        _infer(target_words, sources, model.forward, counts.forward, hmm, ahead)
        _infer(source_words, targets, model.backward, counts.backward, hmm, back)
        for j in range(targets):
            for i in range(sources):
                cell = first + j * sources + i
                agreed = ahead.links[j, i] * back.links[i, j]
                posteriors[cell] = (ahead.links[j, i] + back.links[i, j]) / 2
                if agreed > 1e-6:
                    counts.pairs[numbers[cell], 0] += agreed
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
