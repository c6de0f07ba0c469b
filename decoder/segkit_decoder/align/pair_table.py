"""Finds the numbers of a large text's word pairs.

Each source word has a hash table of its own. So a row of cells, which share that word, reads
neighbouring memory.
"""

from typing import NamedTuple

import numpy as np

from segkit_decoder.align.cells import Chunk, Windows
from segkit_decoder.kernel import inline, kernel
from segkit_decoder.sentences import Ints, Longs, frequencies_of, offsets_of

OTHER_PAIRS = 0
"""The number that all pairs get which are not in the table."""

_WORD, _NUMBER = range(2)
_VACANT = -1


class PairTable(NamedTuple):
    starts: Longs
    """Each source word's first slot. It has a power of two of them, and one at least is vacant."""
    slots: Ints
    """By slot, a target word and the pair's number."""

    @classmethod
    def of(cls, source_words: Ints, target_words: Ints, source_size: int) -> "PairTable":
        """The pairs are numbered in the order given."""
        partners = frequencies_of(source_words, source_size)
        starts = offsets_of(1 << np.ceil(np.log2(2 * partners + 1)).astype(np.int64))
        slots = np.empty((starts[-1], 2), np.int32)
        slots[:] = _VACANT, OTHER_PAIRS
        table = cls(starts, slots)
        _enter(table, source_words, target_words)
        return table

    def numbers(self, chunk: Chunk) -> Ints:
        """For each cell."""
        numbers = np.empty(chunk.size, np.int32)
        _look_up(self, chunk.source.tokens, chunk.target.tokens, chunk.windows, numbers)
        return numbers


@inline
def _slot(slots: Ints, start: int, mask: int, word: int) -> np.uint64:
    """The one that holds `word`, or else a vacant one."""
    place = word * 0x9E3779B97F4A7C1 >> 28
    slot = np.uint64(start + (place & mask))
    while (slots[slot, _WORD] != word) & (slots[slot, _WORD] != _VACANT):
        place += 1
        slot = np.uint64(start + (place & mask))
    return slot


@kernel
def _enter(table: PairTable, source_words: Ints, target_words: Ints) -> None:
    for pair in range(len(source_words)):
        start, end = table.starts[source_words[pair]], table.starts[source_words[pair] + 1]
        slot = _slot(table.slots, start, end - start - 1, target_words[pair])
        table.slots[slot, _WORD], table.slots[slot, _NUMBER] = target_words[pair], pair


@kernel
def _look_up(table: PairTable, source: Ints, target: Ints, windows: Windows, numbers: Ints) -> None:
    starts, slots, cell = table.starts, table.slots, 0
    for window in range(len(windows.source_start)):
        partners = target[windows.target_start[window] :][: windows.target_length[window]]
        for word in source[windows.source_start[window] :][: windows.source_length[window]]:
            start, mask = starts[word], starts[word + 1] - starts[word] - 1
            for partner in partners:
                numbers[cell] = slots[_slot(slots, start, mask, partner), _NUMBER]
                cell += 1
