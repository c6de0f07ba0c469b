"""Large text tables, such as ARPA files and phrase tables, read into arrays."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from segkit.errors import SegkitError
from segkit.text.decoding import NotText, read_blocks
from segkit_decoder.formats.fields import field_codes, field_values, split_fields
from segkit_decoder.numbering import Numbering
from segkit_decoder.sentences import Doubles, Flags, Ints, Longs

_FIELD = re.compile(rb"[^ \t\r\n]*")
_BLOCKS_AT_ONCE = 16
_WORDS_AT_ONCE = 1 << 17


class Fields:
    """The blank-separated fields of some lines of a file. A place is a field's number.

    Line `i` has the places from `offsets[i]` to `offsets[i + 1]`.
    """

    def __init__(self, path: Path, text: bytes, first_line: int = 1) -> None:
        self.path, self._first_line = path, first_line
        self._bytes, self._text = text, np.frombuffer(text, np.uint8)
        self._starts, self.offsets = split_fields(self._text)

    def spellings(self, places: Longs) -> list[str]:
        fields: Any = (_FIELD.match(self._bytes, start) for start in self._starts[places].tolist())
        return [field[0].decode() for field in fields]

    def codes(self, places: Longs, counts: Longs | None = None) -> Longs:
        """A hash of the field at each place, or of `counts` fields from there on."""
        counts = np.ones_like(places) if counts is None else counts
        return field_codes(self._text, self._starts[places], counts)

    def numbers(self, places: Longs) -> Doubles:
        values = field_values(self._text, self._starts[places.ravel()]).reshape(places.shape)
        unusual = np.isnan(values)
        values[unusual] = list(map(_number, self.spellings(places[unusual])))
        self.require(values < np.inf, places, "a number is expected")
        return values

    def spelled(self, spelling: bytes) -> Longs:
        """The places of all fields that are spelled so."""
        places = np.flatnonzero(self._text[self._starts] == spelling[0])
        code = Fields(self.path, spelling + b"\n").codes(np.zeros(1, np.int64))
        found: Longs = places[self.codes(places) == code]
        return found

    def line(self, line: int) -> str:
        return " ".join(self.spellings(np.arange(*self.offsets[line : line + 2])))

    def error(self, place: int, problem: str) -> SegkitError:
        """An error about the line that holds a place."""
        line = int(np.searchsorted(self.offsets, place, "right")) - 1
        where = f"{self.path}, line {self._first_line + line}"
        return SegkitError(f"{where}: {problem}: {self.line(line):.100}")

    def require(self, holds: Flags, places: Longs, problem: str) -> None:
        if not holds.all():
            raise self.error(places[~holds].min(), problem)


class Words:
    """Gives a table's words their ids. `identify` meets each spelling once, in NFC."""

    def __init__(self, identify: Callable[[str], int]) -> None:
        self._identify, self._spellings, self._ids = identify, Numbering(), array("i")

    def read(self, fields: Fields, places: Longs) -> Ints:
        ids = []
        for part in np.array_split(places.ravel(), places.size // _WORDS_AT_ONCE + 1):
            numbers, firsts = self._spellings.add(fields.codes(part))
            new = fields.spellings(part[firsts])
            self._ids.extend(self._identify(unicodedata.normalize("NFC", word)) for word in new)
            ids.append(np.frombuffer(self._ids, np.int32)[numbers])
        return np.concatenate(ids).reshape(places.shape)


def read_whole(path: Path) -> Fields:
    return Fields(path, b"".join(_utf8_blocks(path)))


def read_in_parts(path: Path) -> Iterator[Fields]:
    """Some megabytes of whole lines at a time."""
    blocks, first_line = _utf8_blocks(path), 1
    while text := b"".join(islice(blocks, _BLOCKS_AT_ONCE)):
        fields = Fields(path, text, first_line)
        first_line += len(fields.offsets) - 1
        yield fields


def _utf8_blocks(path: Path) -> Iterator[bytes]:
    try:
        yield from map(str.encode, read_blocks(path))
    except NotText as error:
        remedy = "Convert it to UTF-8. A binary model of another tool cannot be read."
        raise SegkitError(f"{error.problem} {remedy}") from error


def _number(spelling: str) -> float:
    try:
        return float(spelling)
    except ValueError:
        return np.nan
