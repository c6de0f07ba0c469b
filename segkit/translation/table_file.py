"""Large text tables, such as ARPA files and phrase tables, read into arrays."""

import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from segkit.errors import SegkitError
from segkit.text.reader import read_batches
from segkit_decoder.fields import split_fields
from segkit_decoder.numbering import Numbering
from segkit_decoder.sentences import Doubles, Flags, Ints, Longs, offsets_of


class TableFile:
    """The blank-separated fields of a file, as numbers that index their `spellings`.

    Line `i`, counted from 0, has the fields from `offsets[i]` to `offsets[i + 1]`.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.spellings = path, list[str]()
        numbering = Numbering()
        fields, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        for lines in _utf8_batches(path):
            text = "\n".join([*lines, ""]).encode()
            codes, starts, ends, line_ends = split_fields(text)
            numbers, new = numbering.add(codes)
            spans = map(slice, starts[new].tolist(), ends[new].tolist())
            self.spellings += map(bytes.decode, map(text.__getitem__, spans))
            fields.append(numbers)
            lengths.append(np.diff(line_ends, prepend=0))
        self.fields, self.offsets = np.concatenate(fields), offsets_of(np.concatenate(lengths))

    def text(self, line: int) -> str:
        fields = self.fields[self.offsets[line] : self.offsets[line + 1]]
        return " ".join(self.spellings[field] for field in fields)

    def spelled(self, spelling: str) -> Longs:
        """The places in `fields` of all that are spelled so."""
        number = self.spellings.index(spelling) if spelling in self.spellings else -1
        return np.flatnonzero(self.fields == number)

    def error(self, place: int, problem: str) -> SegkitError:
        """An error about the line that holds field `place`."""
        line = int(np.searchsorted(self.offsets, place, "right")) - 1
        return SegkitError(f"{self.path}, line {line + 1}: {problem}: {self.text(line):.100}")

    def require(self, holds: Flags, places: Longs, problem: str) -> None:
        if not holds.all():
            raise self.error(places[~holds].min(), problem)

    def words(self, places: Longs, identify: Callable[[str], int]) -> Ints:
        """The id of the word at each place. `identify` meets each spelling once, in NFC."""
        spellings, index = self._distinct(places)
        ids = [identify(unicodedata.normalize("NFC", spelling)) for spelling in spellings]
        return np.array(ids, np.int32)[index]

    def numbers(self, places: Longs) -> Doubles:
        spellings, index = self._distinct(places)
        values = np.fromiter(map(_number, spellings), np.float64, len(spellings))[index]
        self.require(values < np.inf, places, "a number is expected")
        return values

    def _distinct(self, places: Longs) -> tuple[list[str], Ints]:
        fields, used = self.fields[places], np.zeros(len(self.spellings), np.bool_)
        used[fields] = True
        spellings = list(map(self.spellings.__getitem__, np.flatnonzero(used).tolist()))
        return spellings, (np.cumsum(used, dtype=np.int32) - 1)[fields]


def _utf8_batches(path: Path) -> Iterator[list[str]]:
    try:
        yield from read_batches(path, raw=True)
    except SegkitError as error:
        problem, is_encoding, _ = str(error).partition("Name the file's encoding")
        remedy = "Convert it to UTF-8. A binary model of another tool cannot be read."
        raise SegkitError(problem + remedy * bool(is_encoding)) from error


def _number(spelling: str) -> float:
    try:
        return float(spelling)
    except ValueError:
        return np.nan
