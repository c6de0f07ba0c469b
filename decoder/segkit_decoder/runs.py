"""Arrays that wait for a later step, in memory or on disk, and sorted runs of records."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.resources import Resources
from segkit_decoder.sentences import Ints, Longs, Records, offsets_of

_LEAST_SHARD_TOKENS = 100_000
_MOST_SHARDS = 512


def shard_size(tokens: int) -> int:
    """How many of a text's tokens one task gets. Each shard deals to as many buckets as there
    are shards, so their number is limited."""
    return max(_LEAST_SHARD_TOKENS, math.ceil(tokens / _MOST_SHARDS))


def buckets_of_words(frequencies: Longs) -> Ints:
    """For each word, its bucket: a range of words that together fill about one shard."""
    before = offsets_of(frequencies)
    shards = before[:-1] // shard_size(int(before[-1]))
    return np.unique(shards, return_inverse=True)[1].astype(np.int32)


class _OnDisk(NamedTuple):
    position: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]


class Shelf(AbstractContextManager["Shelf"]):
    """Numbered arrays, in memory while there is some to spare, and then in a file."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._arrays: list[NDArray[Any] | _OnDisk] = []
        self._reserved = 0
        self._file: IO[bytes] | None = None

    def __exit__(self, *_: object) -> None:
        self._arrays.clear()
        self._resources.release(self._reserved)
        if self._file:
            self._file.close()

    def put(self, array: NDArray[Any]) -> int:
        """Returns the array's number."""
        if self._resources.reserve(array.nbytes):
            self._reserved += array.nbytes
            self._arrays.append(array)
        else:
            self._file = self._file or self._resources.scratch_file()
            self._arrays.append(_OnDisk(self._file.seek(0, os.SEEK_END), array.dtype, array.shape))
            self._file.write(_bytes_of(array).data)
        return len(self._arrays) - 1

    def put_all(self, arrays: Iterable[NDArray[Any]]) -> list[int]:
        return list(map(self.put, arrays))

    def get(self, number: int) -> NDArray[Any]:
        stored = self._arrays[number]
        if not isinstance(stored, _OnDisk):
            return stored
        array = np.empty(stored.shape, stored.dtype)
        self.copy_bytes(number, 0, _bytes_of(array))
        return array

    def copy_bytes(self, number: int, start: int, into: NDArray[np.uint8]) -> None:
        """Fill `into` with an array's bytes from `start` on."""
        stored = self._arrays[number]
        if isinstance(stored, _OnDisk):
            assert self._file
            self._file.seek(stored.position + start)
            self._file.readinto(into.data)  # type: ignore[attr-defined]
        else:
            into[:] = _bytes_of(stored)[start : start + len(into)]


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.ravel().view(np.uint8)


class Run(NamedTuple):
    """Records in the order of their buckets: bucket `b` has `offsets[b]` to `offsets[b + 1]`."""

    records: Records
    offsets: Longs

    @classmethod
    def sorted(cls, records: Records, buckets: NDArray[np.integer], count: int) -> "Run":
        order = np.argsort(buckets.astype(np.uint16), kind="stable")  # By radix, for 16 bits.
        return cls(records.take(order), offsets_of(np.bincount(buckets, minlength=count)))


class SortedRuns(AbstractContextManager["SortedRuns"]):
    """Takes records shard by shard, and gives them back bucket by bucket, in their old order."""

    def __init__(self, dtype: np.dtype[Any], resources: Resources) -> None:
        self._dtype, self._shelf = dtype, Shelf(resources)
        self._byte_offsets: list[Longs] = []

    def __exit__(self, *_: object) -> None:
        self._shelf.__exit__()

    def add(self, run: Run) -> None:
        self._shelf.put(run.records.view(np.uint8))
        self._byte_offsets.append(run.offsets * self._dtype.itemsize)

    def buckets(self) -> Iterator[Records]:
        offsets = np.column_stack(self._byte_offsets)
        for starts, sizes in zip(offsets, np.diff(offsets, axis=0), strict=False):
            places = offsets_of(sizes).tolist()
            merged = np.empty(places[-1], np.uint8)
            for run, start in enumerate(starts.tolist()):
                self._shelf.copy_bytes(run, start, merged[places[run] : places[run + 1]])
            yield merged.view(self._dtype)
