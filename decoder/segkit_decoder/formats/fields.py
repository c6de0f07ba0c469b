"""The blank-separated fields of a text's bytes, for tables of millions of lines.

A field is known by where it starts. The text must end with a line feed.
"""

import numpy as np

from segkit_decoder.kernel import inline, kernel, widen
from segkit_decoder.sentences import Bytes, Doubles, Longs

_TAB, _LINE_FEED, _RETURN, _SPACE = b"\t\n\r "
_MINUS, _PLUS, _POINT, _ZERO, _NINE, _SMALL_E, _CAPITAL_E = b"-+.09eE"
_FNV_PRIME = 0x100000001B3
_MOST_DIGITS = 18
_POWERS_OF_TEN = 10.0 ** np.arange(100)


def split_fields(text: Bytes) -> tuple[Longs, Longs]:
    """Where each field starts, and how many fields lie before each line and before the end."""
    starts = np.empty(len(text) // 2 + 1, np.int64)
    offsets = np.zeros(np.count_nonzero(text == _LINE_FEED) + 1, np.int64)
    return starts[: _split(text, starts, offsets[1:])], offsets


@inline
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _LINE_FEED) | (byte == _RETURN)


@inline
def _byte(text: Bytes, position: int) -> int:
    return widen(text[np.uint64(position)])  # An unsigned index spares the test for a negative one.


@kernel
def _split(text: Bytes, starts: Longs, line_ends: Longs) -> int:
    field, line, after_blank = widen(0), widen(0), True
    for position in range(len(text)):
        byte = _byte(text, position)
        # Writing at every byte, and moving on only at a field, leaves nothing to mispredict.
        starts[np.uint64(field)] = position
        field += after_blank & (not _is_blank(byte))
        after_blank = _is_blank(byte)
        if byte == _LINE_FEED:
            line_ends[line] = field
            line += 1
    return field


@kernel
def field_codes(text: Bytes, starts: Longs, counts: Longs) -> Longs:
    """A 64-bit hash of the `counts` fields from each start on, after Fowler, Noll and Vo."""
    codes = np.empty(len(starts), np.int64)
    for run in range(len(starts)):
        position, code = starts[run], widen(0)
        for _ in range(counts[run]):
            code = (code + _SPACE) * _FNV_PRIME
            while _is_blank(_byte(text, position)):
                position += 1
            while not _is_blank(_byte(text, position)):
                code = (code ^ (code >> 32) ^ _byte(text, position)) * _FNV_PRIME
                position += 1
        codes[run] = code
    return codes


@kernel
def field_values(text: Bytes, starts: Longs) -> Doubles:
    """Each field as a number such as `-1.5e-07`. Any other, or one with many digits, is NaN."""
    values = np.empty(len(starts), np.float64)
    for field in range(len(starts)):
        values[field] = _value(text, starts[field])
    return values


@inline
def _digits(text: Bytes, position: int, number: int) -> tuple[int, int]:
    """The position after a run of digits, and `number` with them appended."""
    while _ZERO <= _byte(text, position) <= _NINE:
        number = number * 10 + _byte(text, position) - _ZERO
        position += 1
    return position, number


@inline
def _sign(text: Bytes, position: int) -> tuple[int, int]:
    byte = _byte(text, position)
    if byte == _MINUS:
        return position + 1, -1
    return (position + 1 if byte == _PLUS else position), 1


@inline
def _value(text: Bytes, start: int) -> float:
    first, sign = _sign(text, start)
    end, number = _digits(text, first, widen(0))
    count, power = end - first, widen(0)
    if _byte(text, end) == _POINT:
        first = end + 1
        end, number = _digits(text, first, number)
        count, power = count + end - first, first - end
    if _byte(text, end) == _SMALL_E or _byte(text, end) == _CAPITAL_E:
        first, direction = _sign(text, end + 1)
        end, exponent = _digits(text, first, widen(0))
        if not 0 < end - first < 4:
            return np.nan
        power += direction * exponent
    if not (0 < count <= _MOST_DIGITS and abs(power) < 100 and _is_blank(_byte(text, end))):
        return np.nan
    scale: float = _POWERS_OF_TEN[abs(power)]
    return sign * (number / scale if power < 0 else number * scale)
