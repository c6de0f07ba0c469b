"""Splitting bytes into fields, for tables of millions of lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.kernel import kernel, widen
from segkit_decoder.numbering import mix
from segkit_decoder.sentences import Longs

_TAB, _LINE_FEED, _SPACE = b"\t\n "


class Fields(NamedTuple):
    codes: Longs
    """A 64-bit hash of each field."""
    starts: Longs
    ends: Longs
    line_ends: Longs
    """How many fields lie before each line feed."""


def split_fields(text: bytes) -> Fields:
    """The runs of bytes between spaces, tabs and line feeds. `text` must end with a line feed."""
    codes, starts, ends = (np.empty(len(text) // 2, np.int64) for _ in range(3))
    line_ends = np.empty(text.count(b"\n"), np.int64)
    count = _split(np.frombuffer(text, np.uint8), codes, starts, ends, line_ends)
    return Fields(codes[:count], starts[:count], ends[:count], line_ends)


@kernel
def _split(
    text: NDArray[np.uint8], codes: Longs, starts: Longs, ends: Longs, line_ends: Longs
) -> int:
    field = line = start = code = widen(0)
    for position in range(len(text)):
        byte = widen(text[position])
        if byte != _SPACE and byte != _TAB and byte != _LINE_FEED:
            code = mix(code, byte)
            continue
        if position > start:
            codes[field], starts[field], ends[field] = code, start, position
            field += 1
        if byte == _LINE_FEED:
            line_ends[line] = field
            line += 1
        start, code = position + 1, 0
    return field
