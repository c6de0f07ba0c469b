"""Strings as hashes, and a table from a hash to several values. Saved models depend on both."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit.toolkit import inline, kernel, widen

Array = NDArray[Any]
_MULTIPLIER = 0x2545F4914F6CDD1D


class Strings(NamedTuple):
    """String `i` is `letters[offsets[i]:offsets[i + 1]]`, and `tails[k]` hashes it from `k` on."""

    letters: Array
    offsets: Array
    tails: Array


class Table(NamedTuple):
    """Rows sorted by key. Those whose key is in bucket `b` start at `starts[b]`."""

    keys: Array
    values: Array
    notes: Array
    starts: Array

    def is_sound(self) -> bool:
        """Whether arrays from a file keep `find` inside them."""
        kinds = map(np.dtype, (np.int64, np.int32, np.uint8, np.int32))
        if [(array.ndim, array.dtype) for array in self] != [(1, kind) for kind in kinds]:
            return False
        return bool(
            len(self.keys) == len(self.values) == len(self.notes)
            and len(self.starts) > 1
            and ((self.starts >= 0) & (self.starts <= len(self.keys))).all()
            and (self.values >= 0).all()
        )


@inline
def extend(state: int, item: int) -> int:
    """The hash of a sequence with one more item. It is never negative."""
    state = (state + item + 1) * _MULTIPLIER
    return (state ^ (state >> 29)) & 0x7FFFFFFFFFFFFFFF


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
    offsets = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)), out=offsets[1:])
    tails = np.zeros(len(letters) + 1, np.int64)
    _hash_tails(letters, offsets, tails)
    return Strings(letters, offsets, tails)


def hashes(strings: Strings, length: int | None = None) -> Array:
    """Of each whole string, or of its last `length` letters."""
    starts, ends = strings.offsets[:-1], strings.offsets[1:]
    if length is not None:
        starts = np.maximum(starts, ends - length)
    return np.where(starts < ends, strings.tails[starts], 0)


def make_table(keys: Array, values: Array, notes: Array) -> Table:
    """Rows with one key keep their order."""
    order = np.argsort(keys, kind="stable")
    bits = max(1, len(keys).bit_length() - 1)
    buckets = keys[order] >> (63 - bits)
    starts = np.searchsorted(buckets, np.arange((1 << bits) + 1)).astype(np.int32)
    return Table(keys[order], values[order].astype(np.int32), notes[order].astype(np.uint8), starts)


@inline
def find(table: Table, key: int) -> tuple[int, int]:
    """The range of rows with this key."""
    bucket = ((key >> 32) * (len(table.starts) - 1)) >> 31
    first, end = widen(table.starts[bucket]), widen(table.starts[bucket + 1])
    while first < end and table.keys[first] != key:
        first += 1
    last = first
    while last < end and table.keys[last] == key:
        last += 1
    return first, last
