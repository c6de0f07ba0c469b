"""How far two rows of numbers go together."""

import statistics
from collections.abc import Sequence

import numpy as np

from segkit_decoder.sentences import Longs


def correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Pearson's r. None for fewer than three points, or where either side is constant."""
    if len(first) < 3 or len(set(first)) < 2 or len(set(second)) < 2:
        return None
    return statistics.correlation(first, second)


def kappa(first: Longs, second: Longs, *, quadratic: bool = False) -> float:
    """Cohen's κ of small whole numbers, not all equal. scikit-learn's takes a second to import."""
    grades = np.arange(max(first.max(), second.max()) + 1)
    costs = (grades[:, None] - grades) ** 2 if quadratic else grades[:, None] != grades
    left, right = (np.bincount(own, minlength=len(grades)) / len(own) for own in (first, second))
    return float(1 - costs[first, second].mean() / (left @ costs @ right))
