"""The cells of a parallel text: each source position with each target position of its pair."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel
from segkit_decoder.sentences import Ints, Links, Longs, Sentences, offsets_of, ranges

CORE, MARGIN = 150, 75
"""A long pair is cut along its diagonal into windows of CORE words with a MARGIN on each side."""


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
        self.kept_numbers: Ints | None = None
        """In a small text, the numbers of the cells' word pairs need no look-up."""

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


def cut_by_cells(
    source: Sentences, target: Sentences, cells: int
) -> Iterator[tuple[Sentences, Sentences]]:
    """The text in parts of about so many cells."""
    whole = Chunk(source, target)
    cuts = whole.pair[1:][np.diff(whole.first_cells[:-1] // cells) > 0]
    for first, end in pairwise([0, *np.unique(cuts[cuts > 0]), source.size]):
        yield source.part(range(first, end)), target.part(range(first, end))


@kernel
def _cell_keys(source: Ints, target: Ints, windows: Windows, keys: Longs) -> None:
    cell = 0
    for window in range(len(windows.source_start)):
        for i in range(windows.source_length[window]):
            left = np.int64(source[windows.source_start[window] + i]) << 32
            for j in range(windows.target_length[window]):
                keys[cell] = left | target[windows.target_start[window] + j]
                cell += 1
