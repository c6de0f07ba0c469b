"""Beam search for the likeliest ways to put cuts between a word's letters."""

from typing import NamedTuple

import numpy as np

from segkit.toolkit import END, Floats, Ints, Longs, advance, kernel, start_state, step

BEAM, PATHS = 16, 8
NO_CUT = 0
_MARGIN = 9.0
"""A path whose log probability is so far below the best one's is dropped."""


class Choices(NamedTuple):
    """What may follow each letter: the symbols `cuts[firsts[i]:ends[i]]`, among them NO_CUT."""

    firsts: Longs
    ends: Longs
    cuts: Longs


class Paths(NamedTuple):
    cuts: Ints
    """[letter, rank]: what follows the letter."""
    scores: Floats
    """[word, rank]: log probabilities, or minus infinity where a word has fewer paths."""


class _Beam(NamedTuple):
    """[letters read, rank]"""

    score: Floats
    state: Longs
    previous: Longs
    cut: Longs


def best_paths(
    forward: Ints, backward: Ints, letters: Ints, offsets: Longs, choices: Choices
) -> Paths:
    """One model finds the paths, and their scores are the mean of the two models'."""
    shape = np.diff(offsets).max(initial=0) + 1, BEAM
    beam = _Beam(np.zeros(shape, np.float32), *np.zeros((3, *shape), np.int64))
    paths = Paths(
        np.zeros((len(letters), PATHS), np.int32),
        np.full((len(offsets) - 1, PATHS), -np.inf, np.float32),
    )
    _search(forward, letters, offsets, choices, beam, paths)
    _rescore(backward, letters, offsets, paths)
    return paths


@kernel
def _search(
    model: Ints, letters: Ints, offsets: Longs, choices: Choices, beam: _Beam, paths: Paths
) -> None:
    for word in range(len(offsets) - 1):
        start, length = offsets[word], offsets[word + 1] - offsets[word]
        beam.score[0, 0], beam.state[0, 0], alive = 0.0, start_state(model), 1
        for done in range(length):
            position, extended = start + done, 0
            for path in range(alive):
                gain, after_letter = advance(model, beam.state[done, path], letters[position])
                gain += beam.score[done, path]
                for choice in range(choices.firsts[position], choices.ends[position]):
                    cut, score, state = choices.cuts[choice], gain, after_letter
                    if cut != NO_CUT:
                        more, state = advance(model, state, cut)
                        score += more
                    if done == length - 1:
                        score += advance(model, state, END)[0]
                    extended = _insert(beam, done + 1, extended, score, state, path, cut)
            alive = extended
            while beam.score[done + 1, alive - 1] < beam.score[done + 1, 0] - _MARGIN:
                alive -= 1
        for rank in range(min(alive, PATHS)):
            paths.scores[word, rank], path = beam.score[length, rank], rank
            for done in range(length, 0, -1):
                paths.cuts[start + done - 1, rank] = beam.cut[done, path]
                path = beam.previous[done, path]


@kernel
def _rescore(backward: Ints, letters: Ints, offsets: Longs, paths: Paths) -> None:
    for word in range(len(offsets) - 1):
        for rank in range(PATHS):
            if paths.scores[word, rank] == -np.inf:
                break
            score, state = 0.0, start_state(backward)
            for position in range(offsets[word + 1] - 1, offsets[word] - 1, -1):
                if paths.cuts[position, rank] != NO_CUT:
                    gain, state = advance(backward, state, paths.cuts[position, rank])
                    score += gain
                gain, state = advance(backward, state, letters[position])
                score += gain
            score += advance(backward, state, END)[0]
            paths.scores[word, rank] = (paths.scores[word, rank] + score) / 2


@step
def _insert(
    beam: _Beam, row: int, size: int, score: float, state: int, previous: int, cut: int
) -> int:
    """Keep the row sorted, and return its new size."""
    if size == BEAM and score <= beam.score[row, BEAM - 1]:
        return size
    place = min(size, BEAM - 1)
    while place and beam.score[row, place - 1] < score:
        beam.score[row, place] = beam.score[row, place - 1]
        beam.state[row, place] = beam.state[row, place - 1]
        beam.previous[row, place] = beam.previous[row, place - 1]
        beam.cut[row, place] = beam.cut[row, place - 1]
        place -= 1
    beam.score[row, place], beam.state[row, place] = score, state
    beam.previous[row, place], beam.cut[row, place] = previous, cut
    return min(size + 1, BEAM)
