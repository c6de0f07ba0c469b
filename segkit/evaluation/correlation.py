"""Pearson's correlation, where it means something."""

import statistics
from collections.abc import Sequence


def correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None for fewer than three points, or where either side is constant."""
    if len(first) < 3 or len(set(first)) < 2 or len(set(second)) < 2:
        return None
    return statistics.correlation(first, second)
