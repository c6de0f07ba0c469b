"""Dense numbers for 64-bit keys: how n-grams and phrases are counted without sorting them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segkit_decoder.kernel import inline, kernel, widen
from segkit_decoder.sentences import Doubles, Ints, Longs, Sentences, offsets_of, ranges

_EMPTY = -1


@inline
def mix(code: int, value: int) -> int:
    """Extend a 64-bit hash code by one value, with SplitMix64's constants and finalizer."""
    code = (code + 1) * -0x61C8864680B583EB + value
    code = (code ^ ((code >> 30) & 0x3FFFFFFFF)) * -0x40A7B892E31B1A47
    code = (code ^ ((code >> 27) & 0x1FFFFFFFFF)) * -0x6B2FB644ECCEEE15
    return code ^ ((code >> 31) & 0x1FFFFFFFF)


def scramble(values: NDArray[np.integer]) -> Longs:
    """`mix` for arrays: hash codes that may be added up to stand for a set of values."""
    codes: Longs = mix.py_func(0, values.astype(np.int64))  # type: ignore[attr-defined]
    return codes


def extended(codes: Longs, tokens: Ints | Longs) -> Longs:
    """The hash codes of sequences with one more token each. That of an empty sequence is 0."""
    return (codes + tokens + 1) * -0x61C8864680B583EB


def row_codes(rows: Sentences) -> Longs:
    """A hash code for each row."""
    places = ranges(np.zeros(rows.size, np.int64), rows.lengths).astype(np.int32)
    return np.diff(offsets_of(scramble(pair_keys(places, rows.tokens)))[rows.offsets])


class Numbering:
    """Numbers keys in order of first appearance, over any number of calls."""

    size: int

    def __init__(self, expected: int = 0) -> None:
        """It grows as needed, but is spared that for the `expected` number of keys."""
        self._allocate(expected)

    @property
    def keys(self) -> Longs:
        return self._keys[: self.size]

    def add(self, keys: Longs) -> tuple[Ints, Ints]:
        """Each key's number, and the index in `keys` at which each new number first stands."""
        if self.size + len(keys) > len(self._keys):
            known = self.keys
            self._allocate(self.size + len(keys))
            self.add(known)
        numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
        before = self.size
        self.size = _number(keys, self._slots, self._keys, before, numbers, firsts)
        return numbers, firsts[: self.size - before]

    def find(self, keys: Longs, missing: int) -> Ints:
        """Each key's number, or `missing`. Threads may do this at the same time."""
        numbers = np.empty(len(keys), np.int32)
        _find(keys, self._slots, self._keys, missing, numbers)
        return numbers

    def _allocate(self, needed: int) -> None:
        capacity = 1 << needed.bit_length()
        self._keys = np.empty(capacity, np.int64)
        self._slots = np.full(2 * capacity, _EMPTY, np.int32)
        self.size = 0


class Tally(Numbering):
    """Also sums an amount for each key."""

    def __init__(self) -> None:
        super().__init__()
        self._sums = np.zeros(0)

    @property
    def sums(self) -> Doubles:
        return self._sums[: self.size]

    def count(self, keys: Longs, amounts: ArrayLike = 1.0) -> None:
        numbers, _ = self.add(keys)
        if len(self._sums) < self.size:
            self._sums = np.pad(self._sums, (0, self.size + self.size // 2 - len(self._sums)))
        np.add.at(self._sums, numbers, np.asarray(amounts, np.float64))


def number(keys: Longs) -> tuple[Ints, Ints]:
    """Each key's number, and the index at which each number first stands."""
    return Numbering(len(keys)).add(keys)


def pair_keys(left: Ints, right: Ints) -> Longs:
    """One key for each pair of ids; keys sort as their pairs do. `right` must not be negative."""
    return left.astype(np.int64) << 32 | right


def pairs_of(keys: Longs) -> tuple[Ints, Ints]:
    """The way back from `pair_keys`."""
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


@kernel
def _number(keys: Longs, slots: Ints, known: Longs, size: int, numbers: Ints, firsts: Ints) -> int:
    mask, old_size = len(slots) - 1, size
    for index in range(len(keys)):
        key = keys[index]
        slot = mix(widen(0), key) & mask
        while slots[slot] != _EMPTY and known[slots[slot]] != key:
            slot = (slot + 1) & mask
        if slots[slot] == _EMPTY:
            slots[slot] = size
            known[size] = key
            firsts[size - old_size] = index
            size += 1
        numbers[index] = slots[slot]
    return size


@kernel
def _find(keys: Longs, slots: Ints, known: Longs, missing: int, numbers: Ints) -> None:
    """The first loop has no branch, so the processor waits for many slots at a time."""
    mask = len(slots) - 1
    for index in range(len(keys)):
        numbers[index] = slots[mix(widen(0), keys[index]) & mask]
    for index in range(len(keys)):
        found = numbers[index]
        if found != _EMPTY and known[found] != keys[index]:
            slot = mix(widen(0), keys[index]) & mask
            while found != _EMPTY and known[found] != keys[index]:
                slot = (slot + 1) & mask
                found = slots[slot]
        numbers[index] = missing if found == _EMPTY else found
