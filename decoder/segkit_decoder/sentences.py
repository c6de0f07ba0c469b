"""The array types that all parts of the engine exchange."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Records = NDArray[Any]
Item = TypeVar("Item")

# Token ids that every vocabulary leaves to the engine.
UNKNOWN, START, END = 0, 1, 2
RESERVED = 3

TOKENS_AT_ONCE = 1 << 20


class Sentences(NamedTuple):
    """Rows of token ids: row `i` is `tokens[offsets[i]:offsets[i + 1]]`."""

    tokens: Ints
    offsets: Longs

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Longs:
        return np.diff(self.offsets)

    def rows(self) -> list[list[int]]:
        return cut_rows(self.tokens.tolist(), self.offsets)

    def part(self, rows: range) -> "Sentences":
        """Neighbouring rows, which share their tokens' memory with these."""
        offsets = self.offsets[rows.start : rows.stop + 1]
        return Sentences(self.tokens[offsets[0] : offsets[-1]], offsets - offsets[0])

    def parts(self) -> Iterator["Sentences"]:
        """All rows, in parts that are small enough for any temporary array."""
        return map(self.part, chunks_of(self.offsets, TOKENS_AT_ONCE))

    def select(self, rows: ArrayLike) -> "Sentences":
        """The rows that an index array or a mask picks."""
        starts = self.offsets[:-1][np.asarray(rows)]
        return slices(self.tokens, starts, self.offsets[1:][np.asarray(rows)] - starts)


class Slices(NamedTuple):
    """Rows that may overlap: row `i` is `lengths[i]` tokens from `starts[i]` on."""

    tokens: Ints
    starts: Ints
    lengths: NDArray[np.int16]

    @classmethod
    def of(cls, rows: Sentences) -> "Slices":
        return cls(rows.tokens, rows.offsets[:-1].astype(np.int32), rows.lengths.astype(np.int16))

    def select(self, rows: NDArray[np.integer] | slice) -> Sentences:
        return slices(self.tokens, self.starts[rows], self.lengths[rows])


class Links(NamedTuple):
    """Word links: pair `i` links position `source[k]` to `target[k]` for `k` in its offsets."""

    source: Ints
    target: Ints
    offsets: Longs

    def part(self, rows: range) -> "Links":
        source, target = (Sentences(side, self.offsets).part(rows) for side in self[:2])
        return Links(source.tokens, target.tokens, source.offsets)


def offsets_of(lengths: ArrayLike) -> Longs:
    """Where rows of these lengths start, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Longs:
    """The ranges `start .. start + length`, one after the other."""
    offsets = offsets_of(lengths)
    positions = np.repeat(starts - offsets[:-1], lengths)
    positions += np.arange(offsets[-1])
    return positions


def slices(tokens: Ints, starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Sentences:
    """The rows `tokens[start : start + length]`."""
    offsets = offsets_of(lengths)
    if offsets[-1] <= TOKENS_AT_ONCE:
        return Sentences(tokens[ranges(starts, lengths)], offsets)
    chosen = np.empty(offsets[-1], tokens.dtype)
    for rows in chunks_of(offsets, TOKENS_AT_ONCE):
        positions = ranges(starts[rows.start : rows.stop], lengths[rows.start : rows.stop])
        chosen[offsets[rows.start] : offsets[rows.stop]] = tokens[positions]
    return Sentences(chosen, offsets)


def frequencies_of(tokens: Ints, least_size: int = 0) -> Longs:
    """How often each id occurs. Unlike `np.bincount`, it makes no wide copy of the tokens."""
    counts = np.zeros(max(least_size, tokens.max(initial=-1) + 1), np.int64)
    np.add.at(counts, tokens, 1)
    return counts


def from_rows(rows: Sequence[Iterable[int]]) -> Sentences:
    lists = [list(row) for row in rows]
    tokens = np.fromiter(chain.from_iterable(lists), np.int32)
    return Sentences(tokens, offsets_of([len(row) for row in lists]))


def concatenate(parts: Sequence[Sentences]) -> Sentences:
    lengths = np.concatenate([part.lengths for part in parts])
    return Sentences(np.concatenate([part.tokens for part in parts]), offsets_of(lengths))


def respell(sentences: Sentences, spellings: Sentences) -> Sentences:
    """The sentences with row `i` of `spellings` in place of each token `i`."""
    spelt = spellings.select(sentences.tokens)
    return Sentences(spelt.tokens, spelt.offsets[sentences.offsets])


def chunks_of(offsets: NDArray[np.integer], size: int) -> list[range]:
    """All rows, in runs of about `size` tokens."""
    cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], size)).tolist()
    return [range(*ends) for ends in pairwise(sorted({0, *cuts, len(offsets) - 1}))]


def places_in_groups(groups: NDArray[np.integer]) -> Longs:
    """Each row's place, from 0, among the rows of its group. `groups` must ascend."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def spread(starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
    """All members of the ranges `start .. end`: for each, its range's index and its value."""
    return np.repeat(np.arange(len(starts)), ends - starts), ranges(starts, ends - starts)


def cut_rows(items: list[Item], offsets: Longs) -> list[list[Item]]:
    """Row `i` is `items[offsets[i]:offsets[i + 1]]`."""
    return [items[start:end] for start, end in pairwise(offsets.tolist())]


def best_in_groups(groups: Longs, scores: NDArray[np.number]) -> Longs:
    """For each run of equal values in `groups`, the index of its first highest score."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    highest = np.repeat(np.maximum.reduceat(scores, firsts), np.diff(firsts, append=len(groups)))
    winners = np.flatnonzero(scores == highest)
    return winners[np.diff(groups[winners], prepend=-1) > 0]
