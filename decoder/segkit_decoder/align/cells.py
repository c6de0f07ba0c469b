"""The cells of a parallel text: for each source and target position, the number of its word pair."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel
from segkit_decoder.sentences import Ints, Longs, Sentences, offsets_of, ranges

CORE, MARGIN = 150, 75
"""A long pair is cut along its diagonal into windows of CORE words with a MARGIN on each side."""

_CHUNK_CELLS = 1 << 17
_KEPT_CELLS = 1 << 25
_EMPTY = -1


class Windows(NamedTuple):
    """Rectangles of cells, each window `part` of the `parts` that cover sentence pair `pair`.

    Starts count tokens from the beginning of the corpus.
    """

    source_start: Longs
    source_length: Longs
    target_start: Longs
    target_length: Longs
    pair: Longs
    part: Longs
    parts: Longs

    @property
    def areas(self) -> Longs:
        return self.source_length * self.target_length


def cut_windows(source: Sentences, target: Sentences) -> Windows:
    """One window for a usual pair and none for an empty one; their area is linear in its length."""
    shorter = np.minimum(source.lengths, target.lengths)
    counts = np.where(shorter > CORE + 2 * MARGIN, shorter // CORE, shorter > 0)
    pair = np.repeat(np.arange(source.size), counts)
    part, parts = ranges(np.zeros_like(counts), counts), counts[pair]
    spans = []
    for side in (source, target):
        length = side.lengths[pair]
        start = np.maximum(length * (part * CORE - MARGIN) // (parts * CORE), 0)
        end = np.minimum(length * ((part + 1) * CORE + MARGIN) // (parts * CORE), length)
        spans += [side.offsets[pair] + start, end - start]
    return Windows(*spans, pair, part, parts)


def pair_keys(source_words: Ints, target_words: Ints) -> Longs:
    return source_words.astype(np.int64) << 32 | target_words


class PairNumbers:
    """Numbers keys in order of first appearance, so that frequent pairs lie close in memory."""

    def __init__(self) -> None:
        self._keys = np.empty(0, np.int64)
        self._slots = np.empty(0, np.int32)
        self._size = 0

    def number(self, keys: Longs) -> Ints:
        """The keys' numbers. Threads may share the call only for keys that already have one."""
        if self._size + len(keys) > len(self._keys):
            self._grow(self._size + len(keys))
        numbers = np.empty(len(keys), np.int32)
        self._size = _number(keys, self._slots, self._keys, self._size, numbers)
        return numbers

    def words(self) -> tuple[Ints, Ints]:
        """The source and target word of each number."""
        keys = self._keys[: self._size]
        return (keys >> 32).astype(np.int32), keys.astype(np.int32)

    def _grow(self, needed: int) -> None:
        known, capacity = self._keys[: self._size], 1 << needed.bit_length()
        self._keys, self._size = np.empty(capacity, np.int64), 0
        self._slots = np.full(2 * capacity, _EMPTY, np.int32)
        self.number(known)


class Cells:
    """A corpus in chunks of windows. A window's cells run through the source for each target word.

    The first chunks' numbers are kept; the rest are looked up on each pass, to bound memory.
    """

    def __init__(self, source: Sentences, target: Sentences, pairs: PairNumbers) -> None:
        self.source, self.target, self._pairs = source, target, pairs
        self.chunks = list(_chunks(cut_windows(source, target)))
        self._kept: dict[int, Ints] = {}
        seen = 0
        for chunk in range(len(self.chunks)):
            numbers = self.numbers(chunk)
            seen += len(numbers)
            if seen <= _KEPT_CELLS:
                self._kept[chunk] = numbers
        if seen > _KEPT_CELLS:  # Make room now: threads must not meet a table that is growing.
            pairs.number(np.zeros(max(int(c.areas.sum()) for c in self.chunks), np.int64))

    def numbers(self, chunk: int) -> Ints:
        if chunk in self._kept:
            return self._kept[chunk]
        windows = self.chunks[chunk]
        keys = np.empty(windows.areas.sum(), np.int64)
        _cell_keys(self.source.tokens, self.target.tokens, windows, keys)
        return self._pairs.number(keys)


def _chunks(windows: Windows) -> Iterator[Windows]:
    _, firsts = np.unique(offsets_of(windows.areas)[:-1] // _CHUNK_CELLS, return_index=True)
    for first, last in pairwise([*firsts, len(windows.pair)]):
        yield Windows(*(column[first:last] for column in windows))


@kernel
def _cell_keys(source: Ints, target: Ints, windows: Windows, keys: Longs) -> None:
    cell = 0
    for window in range(len(windows.pair)):
        for j in range(windows.target_length[window]):
            word = target[windows.target_start[window] + j]
            for i in range(windows.source_length[window]):
                keys[cell] = np.int64(source[windows.source_start[window] + i]) << 32 | word
                cell += 1


@kernel
def _number(keys: Longs, slots: Ints, known: Longs, size: int, numbers: Ints) -> int:
    """Open addressing with linear probing. Returns how many keys are known afterwards."""
    mask = len(slots) - 1
    for index in range(len(keys)):
        key = keys[index]
        mixed = (key ^ key >> 17) * 0x2545F4914F6CDD1D
        slot = mixed >> 32 & mask
        while slots[slot] != _EMPTY and known[slots[slot]] != key:
            slot = (slot + 1) & mask
        if slots[slot] == _EMPTY:
            slots[slot], known[size] = size, key
            size += 1
        numbers[index] = slots[slot]
    return size
