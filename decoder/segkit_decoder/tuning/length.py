"""Moves the weights to where the output has the reference's length.

N-best lists hold only lengths near that of the best candidate, so no optimizer can see further.
"""

from collections.abc import Callable

import numpy as np

from segkit_decoder.sentences import Doubles

CLOSE_ENOUGH = 0.08
"""The log ratio of lengths from which an optimizer finds the way by itself."""
_AIM = 0.03
_TRIALS = 7
_FIRST_STEP = 0.25
"""As a share of the weights' absolute sum, for a length that is off by a factor of e."""


def with_right_length(
    log_ratio: Callable[[Doubles], float], weights: Doubles, shorter: Doubles
) -> Doubles:
    """`shorter` is a direction that shortens the output.

    Steps grow until the right length is passed, and then interpolate.
    """
    found = log_ratio(weights)
    if abs(found) < CLOSE_ENOUGH:
        return weights
    tried = {0.0: found}
    step = _FIRST_STEP * float(np.abs(weights).sum()) * found
    for _ in range(_TRIALS):
        tried[step] = log_ratio(weights + step * shorter)
        if abs(tried[step]) < _AIM:
            break
        too_long = [one for one in tried if tried[one] > 0]
        too_short = [one for one in tried if tried[one] < 0]
        if too_long and too_short:
            low, high = max(too_long), min(too_short)
            step = low + (high - low) * tried[low] / (tried[low] - tried[high])
        else:
            step *= 2.5
    best = min(tried, key=lambda one: abs(tried[one]))
    return weights + best * shorter
