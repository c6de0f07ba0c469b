"""Minimum error rate training (Och, 2003): exact line searches, with random restarts."""

import numpy as np

from segkit_decoder.kernel import kernel
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Doubles, Longs
from segkit_decoder.tuning.problem import Problem

_RESTARTS = 2
_SWEEPS = 2
_REACH = 1.0  # The longest step: n-best lists say little about weights further away.
_RESTART_DISTANCE = 0.3


def minimize_error(problem: Problem, threads: int | None) -> Doubles:
    """The best of several climbs, the first of which starts at the origin."""
    starts = problem.random.normal(size=(_RESTARTS, problem.dimensions))
    starts *= _RESTART_DISTANCE / np.sqrt(problem.dimensions)
    starts[0] = 0
    climbs = zip(starts, problem.random.spawn(_RESTARTS), strict=True)
    peaks = map_threads(lambda climb: _climb(problem, *climb), climbs, threads)
    return max(peaks, key=problem.quality)


def _climb(problem: Problem, start: Doubles, random: np.random.Generator) -> Doubles:
    """Each sweep searches along the axes of a random rotation."""
    weights = problem.weights(start)
    scores, quality = problem.lists.scores(weights), problem.quality(weights)
    for _ in range(_SWEEPS):
        axes = np.linalg.qr(random.normal(size=(problem.dimensions,) * 2))[0]
        for direction in axes @ problem.basis.T:
            slopes = problem.lists.scores(direction)
            distance, reached = search_line(problem, scores, slopes)
            if reached > quality + 1e-9:
                weights, quality = weights + distance * direction, reached
                scores += distance * slopes
    return weights


def search_line(problem: Problem, scores: Doubles, slopes: Doubles) -> tuple[float, float]:
    """The middle of the best interval of `scores + distance * slopes`, and its quality."""
    lists = problem.lists
    leftmost = np.empty(lists.size, np.int64)
    crossings, changes = np.empty(len(scores)), np.empty((len(scores), 2), np.int64)
    count = _trace_envelopes(scores, slopes, lists.offsets, leftmost, crossings, changes)
    order = np.argsort(crossings[:count], kind="stable")
    steps = lists.statistics[changes[order, 1]] - lists.statistics[changes[order, 0]]
    start = lists.statistics[leftmost].sum(0, np.float64)
    qualities = problem.score(np.cumsum(np.vstack((start, steps)), 0))
    bounds = np.concatenate(([-_REACH], crossings[order], [_REACH]))
    best = int(np.argmax(np.where(np.diff(bounds) > 1e-7, qualities, -np.inf)))
    return float(bounds[best] + bounds[best + 1]) / 2, float(qualities[best])


@kernel
def _trace_envelopes(
    scores: Doubles,
    slopes: Doubles,
    offsets: Longs,
    leftmost: Longs,
    crossings: Doubles,
    changes: Longs,
) -> int:
    """Walk each list's upper envelope from left to right, and note where its winner changes."""
    count = 0
    for sentence in range(len(leftmost)):
        first, end = offsets[sentence], offsets[sentence + 1]
        winner = first
        for row in range(first + 1, end):
            if scores[row] - _REACH * slopes[row] > scores[winner] - _REACH * slopes[winner]:
                winner = row
        leftmost[sentence] = winner
        while True:
            successor, crossing = winner, _REACH
            for row in range(first, end):
                lead, approach = scores[winner] - scores[row], slopes[row] - slopes[winner]
                if (lead < crossing * approach) & (approach > 0):
                    successor, crossing = row, lead / approach
            if successor == winner:
                break
            crossings[count] = crossing
            changes[count, 0], changes[count, 1] = winner, successor
            count += 1
            winner = successor
    return count
