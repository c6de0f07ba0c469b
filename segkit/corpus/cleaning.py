"""Which sentence pairs are fit to train on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from segkit_decoder.sentences import Flags

MAX_WORDS = 100
MAX_RATIO = 9.0


class Cleaning(NamedTuple):
    """The pairs to keep, and how many fell to each rule. A pair counts under its first fault."""

    kept: Flags
    empty: int
    too_long: int
    lopsided: int

    def __str__(self) -> str:
        faults = {"with an empty side": self.empty, "too long": self.too_long}
        faults["lopsided"] = self.lopsided
        reasons = ", ".join(f"{count:,} {fault}" for fault, count in faults.items() if count)
        kept = f"Kept {self.kept.sum():,} of {len(self.kept):,} pairs"
        return f"{kept}; left out {reasons}." if reasons else f"{kept}."


def kept_pairs(
    source_lengths: ArrayLike,
    target_lengths: ArrayLike,
    max_words: int = MAX_WORDS,
    max_ratio: float = MAX_RATIO,
) -> Cleaning:
    """Judge pairs by the number of tokens on their two sides."""
    shorter = np.minimum(source_lengths, target_lengths)
    longer = np.maximum(source_lengths, target_lengths)
    empty = shorter == 0
    too_long = ~empty & (longer > max_words)
    lopsided = ~empty & ~too_long & (longer > max_ratio * shorter)
    counts = (int(fault.sum()) for fault in (empty, too_long, lopsided))
    return Cleaning(~(empty | too_long | lopsided), *counts)
