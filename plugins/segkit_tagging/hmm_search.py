"""Viterbi search through the readings of a sentence's words."""

from typing import NamedTuple

import numpy as np

import segkit
from segkit.toolkit import END, Floats, Ints, Longs, advance, kernel, start_state, step
from segkit_tagging.text import NumberedWords

MOST_READINGS = 5
"""Two readings decide a trigram state, so a word ends in at most the square of this many."""


class _Trellis(NamedTuple):
    """[words read, path]: the best path that ends in each state of the tag model."""

    state: Longs
    score: Floats
    previous: Longs
    reading: Longs


def best_readings(
    model: Ints, batch: NumberedWords, firsts: Longs, tags: Longs, scores: Floats
) -> Longs:
    """The best reading of each token. Type `i` has the readings `firsts[i] .. firsts[i + 1]`."""
    if not np.diff(firsts).all():
        raise segkit.SegkitError("The model gives a word no reading. Copy or fit it again.")
    shape = np.diff(batch.offsets).max(initial=0) + 1, MOST_READINGS**2
    trellis = _Trellis(*(np.empty(shape, kind) for kind in (np.int64, float, np.int64, np.int64)))
    best = np.empty_like(batch.tokens)
    _search(model, batch.tokens, batch.offsets, firsts, tags, scores, trellis, best)
    return best


@kernel
def _search(
    model: Ints,
    tokens: Longs,
    offsets: Longs,
    firsts: Longs,
    tags: Longs,
    scores: Floats,
    trellis: _Trellis,
    best: Longs,
) -> None:
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        trellis.state[0, 0], trellis.score[0, 0] = start_state(model), 0.0
        paths = 1
        for done in range(length):
            word, extended = tokens[start + done], 0
            for reading in range(firsts[word], firsts[word + 1]):
                for path in range(paths):
                    state, score = trellis.state[done, path], trellis.score[done, path]
                    for segment in range(tags.shape[1]):
                        if tags[reading, segment] >= 0:
                            gain, state = advance(model, state, tags[reading, segment])
                            score += gain
                    score += scores[reading]
                    place = 0
                    while place < extended and trellis.state[done + 1, place] != state:
                        place += 1
                    if place == MOST_READINGS**2:  # Only a model of a higher order gets here.
                        continue
                    if place == extended or score > trellis.score[done + 1, place]:
                        trellis.state[done + 1, place] = state
                        trellis.score[done + 1, place] = score
                        trellis.previous[done + 1, place] = path
                        trellis.reading[done + 1, place] = reading
                    extended = max(extended, place + 1)
            paths = extended
        path = _best_ending(model, trellis, length, paths)
        for done in range(length, 0, -1):
            best[start + done - 1] = trellis.reading[done, path]
            path = trellis.previous[done, path]


@step
def _best_ending(model: Ints, trellis: _Trellis, length: int, paths: int) -> int:
    best, best_score = 0, -np.inf
    for path in range(paths):
        score = trellis.score[length, path] + advance(model, trellis.state[length, path], END)[0]
        if score > best_score:
            best, best_score = path, score
    return best
