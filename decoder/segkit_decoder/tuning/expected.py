"""Maximum expected score (Smith and Eisner, 2006; Rosti and others, 2010), by L-BFGS."""

import numpy as np
from scipy.optimize import minimize

from segkit_decoder.kernel import kernel
from segkit_decoder.sentences import Doubles, Floats
from segkit_decoder.tuning.problem import Problem

_SHARPNESS = 3.0  # The deviation of log probabilities within a list, at the origin.
_ITERATIONS = 12
_JITTER = 0.1


def maximize_expectation(problem: Problem, penalty: float) -> Doubles:
    """Maximize the metric of the expected statistics, less the squared distance from the origin.

    `penalty` is in metric points times sentences, so more sentences allow a longer move.
    """
    jitter = problem.random.normal(size=problem.dimensions) / np.sqrt(problem.dimensions)
    centre = _JITTER * jitter
    position = np.zeros(problem.dimensions)
    for _ in range(2):
        position = _descend(problem, position, centre, penalty / problem.lists.size)
    return problem.weights(position)


def _descend(problem: Problem, start: Doubles, centre: Doubles, penalty: float) -> Doubles:
    lists = problem.lists
    # Expected and chosen candidates differ, in length above all. It is the chosen that count.
    expected = _weighted_sum(lists.statistics, _probabilities(problem, start))
    correction = (problem.chosen_statistics(problem.weights(start)) + 1) / (expected + 1)

    def loss(position: Doubles) -> tuple[float, Doubles]:
        score, gradient = expected_score(problem, position, correction)
        distance = position - centre
        return penalty * float(distance @ distance) - score, 2 * penalty * distance - gradient

    options = {"maxfun": _ITERATIONS, "ftol": 1e-4}
    position: Doubles = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return position


def expected_score(
    problem: Problem, position: Doubles, correction: Doubles
) -> tuple[float, Doubles]:
    """The smooth score of the expected statistics times `correction`, and its gradient."""
    lists, probabilities = problem.lists, _probabilities(problem, position)
    score, slopes = problem.smooth_score(
        correction * _weighted_sum(lists.statistics, probabilities)
    )
    gains = lists.gains(correction * slopes)
    mean_gains = np.add.reduceat(probabilities * gains, lists.offsets[:-1])
    gains -= np.repeat(mean_gains, np.diff(lists.offsets))
    gradient = _weighted_sum(lists.features, probabilities * gains)
    return score, _SHARPNESS * gradient @ problem.basis


def _probabilities(problem: Problem, position: Doubles) -> Doubles:
    starts, lengths = problem.lists.offsets[:-1], np.diff(problem.lists.offsets)
    scores = problem.lists.scores(_SHARPNESS * problem.weights(position))
    scores -= np.repeat(np.maximum.reduceat(scores, starts), lengths)
    np.exp(scores, out=scores)
    scores /= np.repeat(np.add.reduceat(scores, starts), lengths)
    return scores


def _weighted_sum(matrix: Floats, factors: Doubles) -> Doubles:
    total = np.zeros(matrix.shape[1])
    _add_rows(matrix, factors, total)
    return total


@kernel
def _add_rows(matrix: Floats, factors: Doubles, total: Doubles) -> None:
    for row in range(len(matrix)):
        factor = factors[row]
        if abs(factor) > 1e-12:
            for column in range(len(total)):
                total[column] += factor * matrix[row, column]
