"""Link posteriors in one direction: each emitted word comes from one state (a word of the other
side) or from none.

Matrices have a row for each emitted word and a column for each state. The HMM is Vogel, Ney and
Tillmann's with Och and Ney's empty states, which remember the last position. Its moves depend on
the word emitted before. Jumps beyond REACH share one probability, so a row costs O(states).
"""

from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, step
from segkit_decoder.sentences import END, START, Floats, Ints

REACH = 7
NEAR = 2 * REACH + 1
FAR, EMPTY = NEAR, NEAR + 1
MOVES = NEAR + 2
"""Move `m < NEAR` comes from `m - REACH` positions further right; then a far jump, and no link."""

BLOCK = 8
"""The floats that a processor handles at once."""

_NEGLIGIBLE = np.float32(1e-4)
_ZERO, _ONE = np.float32(0), np.float32(1)


class Direction(NamedTuple):
    """Probabilities, or expected counts, of one direction."""

    moves: Floats
    """[word emitted before, move]"""
    unlinked: Floats
    """[word], emitted by no state."""


class Trellis(NamedTuple):
    """Scratch space for one direction."""

    links: Floats
    """Emission probabilities on the way in, link posteriors on the way out."""
    position: Floats
    """[row, REACH + 1 + state]: where the chain stands before the row, given the rows above."""
    reach: Floats
    """[row, state]: the probability of jumping there."""
    scale: Floats
    later: Floats
    earlier: Floats
    near: Floats
    """The near jumps' probabilities, and a zero that makes them two whole blocks."""


def new_trellis(rows: int, states: int) -> Trellis:
    width = states + NEAR + 1 + BLOCK
    shapes = [
        (rows, states),
        (rows + 1, width),
        (rows, states + BLOCK),
        rows,
        width,
        width,
        NEAR + 1,
    ]
    return Trellis(*(np.zeros(shape, np.float32) for shape in shapes))


@step
def model_one(words: Ints, states: int, model: Direction, counts: Direction, links: Floats) -> None:
    """IBM model 1, in which every state is as likely as any other."""
    for row in range(len(words)):
        empty = model.unlinked[words[row]]
        total = empty
        for state in range(states):
            total += links[row, state]
        for state in range(states):
            links[row, state] *= _ONE / total
        counts.unlinked[words[row]] += empty / total


@step
def forward(words: Ints, states: int, model: Direction, trellis: Trellis) -> None:
    """Fill `position`, `reach` and `scale`. The chain starts just left of the first state."""
    position, reach, links, near = trellis.position, trellis.reach, trellis.links, trellis.near
    for column in range(states + NEAR + 1):
        position[0, column] = _ZERO
    position[0, REACH] = _ONE
    for row in range(len(words)):
        before = words[row - 1] if row else START
        far = _split_moves(model.moves, before, states, near)
        _jump(position[row, 1:], near, far, states, reach[row])
        empty = model.moves[before, EMPTY] * model.unlinked[words[row]]
        total = empty
        for state in range(states):
            links[row, state] *= reach[row, state]
            total += links[row, state]
        scale = trellis.scale[row] = _ONE / total
        for column in range(states + NEAR + 1):
            position[row + 1, column] = position[row, column] * (empty * scale)
        for state in range(states):
            position[row + 1, REACH + 1 + state] += links[row, state] * scale


@step
def backward(
    words: Ints, states: int, model: Direction, counts: Direction, trellis: Trellis
) -> None:
    """Turn `links` into posteriors and count the moves. Negligible links are not followed back."""
    position, links, near = trellis.position, trellis.links, trellis.near
    later, earlier = trellis.later, trellis.earlier
    _leave(len(words), states, model, counts, trellis)
    for row in range(len(words) - 1, -1, -1):
        before = words[row - 1] if row else START
        far = _split_moves(model.moves, before, states, near)
        scale = trellis.scale[row]
        empty = model.moves[before, EMPTY] * model.unlinked[words[row]] * scale
        for column in range(states + NEAR + 1):
            earlier[column] = later[column] * empty
        linked, anywhere, jumps = _ZERO, _ZERO, counts.moves[before]
        for state in range(states):
            posterior = links[row, state] * scale * later[REACH + 1 + state]
            links[row, state] = posterior
            linked += posterior
            if posterior > _NEGLIGIBLE:
                flow = posterior / trellis.reach[row, state]
                anywhere += flow * far
                _follow_back(flow, near, position[row, state + 1 :], earlier[state + 1 :], jumps)
        for column in range(states + NEAR + 1):
            later[column] = earlier[column] + anywhere
        counts.moves[before, FAR] += anywhere
        counts.moves[before, EMPTY] += max(_ONE - linked, _ZERO)
        counts.unlinked[words[row]] += max(_ONE - linked, _ZERO)


@inline
def _jump(position: Floats, near: Floats, far: np.float32, states: int, reach: Floats) -> None:
    """Each state's probability of being jumped to. It fills whole blocks, which the compiler
    computes at once."""
    for state in range((states + BLOCK - 1) & -BLOCK):
        arriving = far
        for move in range(NEAR):
            arriving += near[move] * position[np.uint64(state + move)]
        reach[state] = arriving


@inline
def _follow_back(
    flow: np.float32, near: Floats, position: Floats, earlier: Floats, jumps: Floats
) -> None:
    """Share one link's posterior among the near jumps that lead to it."""
    for move in range(len(near)):
        share = flow * near[move]
        earlier[move] += share
        jumps[move] += share * position[move]


@inline
def _split_moves(moves: Floats, before: int, states: int, near: Floats) -> np.float32:
    """Copy the near jumps' probabilities, and return what a far jump gives to each state."""
    for move in range(NEAR):
        near[move] = moves[before, move]
    return np.float32(moves[before, FAR] / states)


@inline
def _leave(rows: int, states: int, model: Direction, counts: Direction, trellis: Trellis) -> None:
    """Start the backward pass with a last jump, to just right of the last state."""
    position, later = trellis.position, trellis.later
    far = total = model.moves[END, FAR] / np.float32(states)
    for move in range(REACH):
        total += model.moves[END, move] * position[rows, states + 1 + move]
    for column in range(states + NEAR + 1):
        later[column] = far / total
    counts.moves[END, FAR] += far / total
    for move in range(REACH):
        share = model.moves[END, move] / total
        later[states + 1 + move] += share
        counts.moves[END, move] += share * position[rows, states + 1 + move]
