"""Strings as hashes. Saved models depend on them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit.toolkit import inline, kernel, offsets_of

Array = NDArray[Any]
_MULTIPLIER = 0x2545F4914F6CDD1D


class Strings(NamedTuple):
    """String `i` is `letters[offsets[i]:offsets[i + 1]]`, and `tails[k]` hashes it from `k` on."""

    letters: Array
    offsets: Array
    tails: Array


@inline
def extend(state: int, item: int) -> int:
    """The hash of a sequence with one more item. It is never negative."""
    state = (state + item + 1) * _MULTIPLIER
    return (state ^ (state >> 29)) & 0x7FFFFFFFFFFFFFFF


@inline
def tail_hash(strings: Strings, string: int, length: int) -> int:
    """Of the string's last `length` letters."""
    start = max(strings.offsets[string], strings.offsets[string + 1] - length)
    return strings.tails[start] if start < strings.offsets[string + 1] else 0


@inline
def whole_hash(strings: Strings, string: int) -> int:
    return tail_hash(strings, string, strings.offsets[string + 1] - strings.offsets[string])


@inline
def span_hash(strings: Strings, start: int, end: int, state: int) -> int:
    """`state` with the letters from `end` back to `start`. From 0, it equals such a tail's hash."""
    for position in range(end - 1, start - 1, -1):
        state = extend(state, strings.letters[position])
    return state


def extend_all(states: Array, item: int | Array) -> Array:
    return extend.py_func(states, item)  # type: ignore[attr-defined, no-any-return]


@kernel
def _hash_tails(letters: Array, offsets: Array, tails: Array) -> None:
    for string in range(len(offsets) - 1):
        state = 0
        for position in range(offsets[string + 1] - 1, offsets[string] - 1, -1):
            state = extend(state, letters[position])
            tails[position] = state


def encode(strings: Sequence[str]) -> Strings:
    letters = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.int32).astype(
        np.int64
    )
    offsets = offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))
    tails = np.zeros(len(letters) + 1, np.int64)
    _hash_tails(letters, offsets, tails)
    return Strings(letters, offsets, tails)


def hashes(strings: Strings, length: int | None = None) -> Array:
    """Of each whole string, or of its last `length` letters."""
    starts, ends = strings.offsets[:-1], strings.offsets[1:]
    if length is not None:
        starts = np.maximum(starts, ends - length)
    return np.where(starts < ends, strings.tails[starts], 0)
