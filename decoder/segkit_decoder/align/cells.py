"""The cells of a parallel text: each source position with each target position of its pair."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel
from segkit_decoder.numbering import Numbering
from segkit_decoder.sentences import Ints, Links, Longs, Sentences, offsets_of, ranges

CORE, MARGIN = 150, 75
"""A long pair is cut along its diagonal into windows of CORE words with a MARGIN on each side."""

_CHUNK_CELLS = 1 << 18
_KEPT_CELLS = 1 << 25


class Windows(NamedTuple):
    """Rectangles of cells. Starts are indices of tokens; cells run through the target first."""

    source_start: Longs
    source_length: Longs
    target_start: Longs
    target_length: Longs


class Chunk:
    """Sentence pairs as windows: one for a usual pair, none for an empty one, and for a long one
    so many that their area grows linearly with its length."""

    def __init__(self, source: Sentences, target: Sentences) -> None:
        self.source, self.target = source, target
        shorter = np.minimum(source.lengths, target.lengths)
        counts = np.where(shorter > CORE + 2 * MARGIN, shorter // CORE, shorter > 0)
        self.pair = np.repeat(np.arange(source.size), counts)
        self._part, self._parts = ranges(np.zeros_like(counts), counts), counts[self.pair]
        self.windows = Windows(*self._spans(source), *self._spans(target))
        self.first_cells = offsets_of(self.windows.source_length * self.windows.target_length)
        self.size = int(self.first_cells[-1])

    def keys(self) -> Longs:
        """The two words of each cell, packed as by `pair_keys`."""
        keys = np.empty(self.size, np.int64)
        _cell_keys(self.source.tokens, self.target.tokens, self.windows, keys)
        return keys

    def links(self, cells: Longs) -> tuple[Links, Longs]:
        """Ascending cells as sorted links, and the cell of each link. Where windows overlap, the
        one whose part of the diagonal is nearest speaks for a link."""
        windows, source, target = self.windows, self.source, self.target
        window = np.searchsorted(self.first_cells, cells, "right") - 1
        pair = self.pair[window]
        left, right = np.divmod(cells - self.first_cells[window], windows.target_length[window])
        left += windows.source_start[window] - source.offsets[pair]
        right += windows.target_start[window] - target.offsets[pair]
        if self._parts.max(initial=1) > 1:
            progress = (left / source.lengths[pair] + right / target.lengths[pair]) / 2
            own = np.flatnonzero(np.floor(progress * self._parts[window]) == self._part[window])
            own = own[np.lexsort((right[own], left[own], pair[own]))]
            cells, pair, left, right = cells[own], pair[own], left[own], right[own]
        offsets = offsets_of(np.bincount(pair, minlength=source.size))
        return Links(left.astype(np.int32), right.astype(np.int32), offsets), cells

    def _spans(self, side: Sentences) -> tuple[Longs, Longs]:
        length, whole = side.lengths[self.pair], self._parts * CORE
        start = np.maximum(length * (self._part * CORE - MARGIN) // whole, 0)
        end = np.minimum(length * ((self._part + 1) * CORE + MARGIN) // whole, length)
        return side.offsets[self.pair] + start, end - start


class Cells:
    """A corpus in chunks, with a number for each pair of words that share a cell.

    The first chunks keep their cells' numbers. The rest look them up anew, which bounds memory.
    """

    def __init__(self, source: Sentences, target: Sentences, pairs: Numbering) -> None:
        self.chunks, self._pairs = list(_chunks(source, target)), pairs
        self._kept: dict[Chunk, Ints] = {}
        seen = 0
        for chunk in self.chunks:
            numbers, seen = self.numbers(chunk), seen + chunk.size
            if seen <= _KEPT_CELLS:
                self._kept[chunk] = numbers
        if seen <= _KEPT_CELLS:
            del self._pairs
        else:  # The table makes room for each call. It must do so now, before threads share it.
            pairs.add(max(self.chunks, key=lambda chunk: chunk.size).keys())

    def numbers(self, chunk: Chunk) -> Ints:
        return self._kept[chunk] if chunk in self._kept else self._pairs.add(chunk.keys())[0]


def _chunks(source: Sentences, target: Sentences) -> Iterator[Chunk]:
    whole = Chunk(source, target)
    cuts = whole.pair[1:][np.diff(whole.first_cells[:-1] // _CHUNK_CELLS) > 0]
    for first, last in pairwise([0, *np.unique(cuts), source.size]):
        rows = np.arange(first, last)
        yield Chunk(source.select(rows), target.select(rows))


@kernel
def _cell_keys(source: Ints, target: Ints, windows: Windows, keys: Longs) -> None:
    cell = 0
    for window in range(len(windows.source_start)):
        for i in range(windows.source_length[window]):
            left = np.int64(source[windows.source_start[window] + i]) << 32
            for j in range(windows.target_length[window]):
                keys[cell] = left | target[windows.target_start[window] + j]
                cell += 1
