"""A table from a hash code to several rows, in arrays that can be saved and mapped as they are."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from segkit.storage.files import save_arrays
from segkit.toolkit.saved import load_checked, require
from segkit_decoder.kernel import inline, widen
from segkit_decoder.sentences import Bytes, Ints, Longs

_FORMS = {
    "keys": "int64 row",
    "values": "int32 row",
    "notes": "uint8 row",
    "starts": "int32 bucket",
}


class HashTable(NamedTuple):
    """Rows sorted by key. Those whose key is in bucket `b` start at `starts[b]`."""

    keys: Longs
    """Hash codes, evenly spread from 0 to 2**63."""
    values: Ints
    """None is negative."""
    notes: Bytes
    starts: Ints

    @classmethod
    def of(cls, keys: Longs, values: Longs, notes: Longs) -> "HashTable":
        """Rows with one key keep their order."""
        order = np.argsort(keys, kind="stable")
        bits = max(1, len(keys).bit_length() - 1)
        buckets = keys[order] >> (63 - bits)
        starts = np.searchsorted(buckets, np.arange((1 << bits) + 1)).astype(np.int32)
        return cls(
            keys[order], values[order].astype(np.int32), notes[order].astype(np.uint8), starts
        )

    def save(self, folder: Path, name: str) -> None:
        save_arrays(folder, {f"{name}-{field}": array for field, array in self._asdict().items()})

    @classmethod
    def load(cls, folder: Path, name: str) -> "HashTable":
        table = cls(
            *load_checked(folder, **{f"{name}-{key}": form for key, form in _FORMS.items()})
        )
        require(len(table.starts) > 1 and (table.values >= 0).all(), folder)
        require(((table.starts >= 0) & (table.starts <= len(table.keys))).all(), folder)
        return table


@inline
def find_rows(table: HashTable, key: int) -> tuple[int, int]:
    """The range of rows with this key."""
    bucket = ((key >> 32) * (len(table.starts) - 1)) >> 31
    first, end = widen(table.starts[bucket]), widen(table.starts[bucket + 1])
    while first < end and table.keys[first] != key:
        first += 1
    last = first
    while last < end and table.keys[last] == key:
        last += 1
    return first, last
