"""Scores in one byte each. A byte stands for the nearest of 256 levels, the same in all tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.sentences import Bytes, Floats

_LOWEST_LOG = -100.0
_HIGHEST_COUNT = 20
_ZERO = 255 - _HIGHEST_COUNT

_LEVELS = np.concatenate(
    [_LOWEST_LOG * np.linspace(1, 0, _ZERO + 1) ** 2, np.arange(1, _HIGHEST_COUNT + 1)],
    dtype=np.float32,
)
"""Logarithms, the closer together the likelier they are; then whole counts."""


def quantized(scores: Floats) -> Bytes:
    """Each score must be a log probability or a small count."""
    below = np.sqrt(np.clip(scores / np.float32(_LOWEST_LOG), 0, 1)) * _ZERO
    above = np.clip(scores, 0, _HIGHEST_COUNT)
    return np.asarray(np.rint(_ZERO - below + above), np.uint8)


def as_scores(stored: NDArray[Any]) -> Floats:
    """The scores that rows of a table stand for, whether they are bytes or floats."""
    return _LEVELS[stored] if stored.dtype == np.uint8 else stored.astype(np.float32)
