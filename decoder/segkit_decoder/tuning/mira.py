"""Batch k-best MIRA (Cherry and Foster, 2012), with a gain that is linear in the statistics."""

import numpy as np

from segkit_decoder.kernel import kernel, step
from segkit_decoder.sentences import Doubles, Floats, Longs
from segkit_decoder.tuning.problem import Problem

_EPOCHS = 20
_STEP_LIMIT = 0.002
_MARGIN = 0.05  # Model score per point of a sentence's gain.


def widen_margins(problem: Problem) -> Doubles:
    """The averaged weights of the best epoch."""
    lists, weights = problem.lists, problem.origin.copy()
    preconditioner = problem.basis @ problem.basis.T
    total, scratch = np.zeros_like(weights), np.empty((2, len(weights)))
    averages = []
    background = problem.chosen_statistics(weights)
    for epoch in range(1, _EPOCHS + 1):
        gains = lists.gains(_MARGIN * lists.size * problem.smooth_score(background)[1])
        order = problem.random.permutation(lists.size)
        _run_epoch(
            lists.features, gains, lists.offsets, order, preconditioner, weights, total, scratch
        )
        averages.append(total / (epoch * lists.size))
        background = (background + problem.chosen_statistics(weights)) / 2
    return max(averages, key=problem.quality)


@kernel
def _run_epoch(
    features: Floats,
    gains: Doubles,
    offsets: Longs,
    order: Longs,
    preconditioner: Doubles,
    weights: Doubles,
    total: Doubles,
    scratch: Doubles,
) -> None:
    difference, direction = scratch[0], scratch[1]
    for sentence in order:
        hope, fear = _hope_and_fear(
            features, gains, weights, offsets[sentence], offsets[sentence + 1]
        )
        loss, norm = gains[hope] - gains[fear], 0.0
        for column in range(len(weights)):
            difference[column] = features[hope, column] - features[fear, column]
            loss -= weights[column] * difference[column]
        for column in range(len(weights)):
            direction[column] = 0.0
            for other in range(len(weights)):
                direction[column] += preconditioner[column, other] * difference[other]
            norm += direction[column] * difference[column]
        size = min(_STEP_LIMIT, loss / norm) if loss > 0 and norm > 0 else 0.0
        for column in range(len(weights)):
            weights[column] += size * direction[column]
            total[column] += weights[column]


@step
def _hope_and_fear(
    features: Floats, gains: Doubles, weights: Doubles, first: int, end: int
) -> tuple[int, int]:
    """The rows with the highest model score plus gain, and minus gain."""
    hope, fear, highest_hope, highest_fear = first, first, -np.inf, -np.inf
    for row in range(first, end):
        score = 0.0
        for column in range(len(weights)):
            score += features[row, column] * weights[column]
        if score + gains[row] > highest_hope:
            hope, highest_hope = row, score + gains[row]
        if score - gains[row] > highest_fear:
            fear, highest_fear = row, score - gains[row]
    return hope, fear
