"""Downhill simplex (Nelder and Mead, 1965) on the metric itself."""

import numpy as np
from scipy.optimize import minimize

from segkit_decoder.sentences import Doubles
from segkit_decoder.tuning.problem import Problem

_EDGE = 0.4
_EVALUATIONS_PER_WEIGHT = 10


def descend_simplex(problem: Problem) -> Doubles:
    """Start from a randomly turned simplex with one corner at the origin."""
    size = problem.dimensions
    axes = np.linalg.qr(problem.random.normal(size=(size, size)))[0]
    options = {
        "initial_simplex": np.vstack((np.zeros(size), _EDGE * axes)),
        "maxfev": _EVALUATIONS_PER_WEIGHT * (size + 5),
        "xatol": 0.01,
        "fatol": 0.01,
    }

    def loss(position: Doubles) -> float:
        return -problem.quality(problem.weights(position))

    return problem.weights(minimize(loss, np.zeros(size), method="Nelder-Mead", options=options).x)
