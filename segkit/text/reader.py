"""The one reader of text: plain or structured files, pipes and lists, a sentence on each line."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from segkit.errors import SegkitError
from segkit.text.decoding import (
    CONTROL,
    MAX_LINE,
    MAX_RAW_LINE,
    read_blocks,
    read_bytes,
    size_limit,
    too_long,
)
from segkit.text.paths import FilePath, is_path, source_name, split_field
from segkit.text.structured.fields import Role, choose_field, in_role
from segkit.text.structured.formats import has_structured_ending, read_structured

Source = FilePath | Iterable[str]
"""A file's path, "-" for standard input, or the lines themselves."""

_BATCH_LINES = 2048
_NO_TEXT = re.compile("\ufeff|\x1b\\[[0-9;]*[mK]")  # Byte order marks and a terminal's colours.


def clean_line(line: str) -> str:
    """The line in NFC, with one space for each run of blanks or control characters."""
    if "  " in line or not line.isprintable():  # The only printable blank is the space.
        line = " ".join(CONTROL.sub(" ", _NO_TEXT.sub("", line)).split())
    return unicodedata.normalize("NFC", line.strip())


def read_lines(
    source: Source,
    encoding: str = "utf-8",
    *,
    raw: bool = False,
    clean: bool = True,
    limit: float | None = None,
) -> list[str]:
    """All lines of a text, cleaned unless `clean` is false.

    With `raw`, they are the file's lines exactly as they stand, without their line ends. `limit`
    is in bytes, and replaces the usual one for a file that is read whole.
    """
    limit = limit or size_limit()
    if is_path(source) and os.path.isfile(source):  # noqa: PTH113
        # Measure first, so that a refusal takes no memory. A pipe is measured as it is read.
        for _ in read_bytes(source, limit):
            pass
    return list(
        chain.from_iterable(read_batches(source, encoding, raw=raw, clean=clean, limit=limit))
    )


def read_batches(
    source: Source,
    encoding: str = "utf-8",
    *,
    raw: bool = False,
    clean: bool = True,
    limit: float = math.inf,
) -> Iterator[list[str]]:
    """Stream lines in batches. From a pipe, a batch comes as soon as a whole line has arrived.

    Without `clean`, they are the sentences as they stand in the file.
    """
    if not is_path(source):
        batches = _given_batches(source, source_name(source))
    elif raw:
        batches = map(_lines_of, read_blocks(source, encoding, limit))
    else:
        batches = _sentence_batches(source, encoding, limit)
    for batch in batches:
        yield (
            [line.rstrip("\r\n") for line in batch]
            if raw or not clean
            else list(map(clean_line, batch))
        )


def byte_size(lines: Iterable[str]) -> int:
    """In UTF-8, which measures text of all scripts more alike than characters do."""
    return sum(len(line.encode(errors="replace")) for line in lines)


def _lines_of(block: str) -> list[str]:
    return block[:-1].split("\n")


def _sentence_batches(source: FilePath, encoding: str, limit: float) -> Iterator[list[str]]:
    file, field_name = split_field(source)
    longest = MAX_RAW_LINE if has_structured_ending(file) else MAX_LINE
    fields, blocks = read_structured(file, read_blocks(file, encoding, limit, longest))
    if fields is not None:
        lines = choose_field(fields, source).lines
        return _given_batches((line or "" for line in lines), source_name(source))
    if field_name:
        raise SegkitError(f"{file} is plain text, and has no fields. Leave out #{field_name}.")
    return map(_lines_of, blocks)


def read_parallel(
    *sources: Source, encoding: str = "utf-8", limit: float | None = None
) -> list[list[str]]:
    """The lines of files that belong together line by line."""
    texts = [read_lines(source, encoding, limit=limit) for source in sources]
    check_line_counts(list(zip(map(source_name, sources), map(len, texts), strict=True)))
    return texts


def read_sides(
    source: Source,
    references: Sequence[Source],
    langs: Sequence[str | None],
    encoding: str,
    limit: float | None = None,
) -> list[list[str]]:
    """The lines of a source and of its translations. One structured file may hold them all."""
    wanted = [in_role(reference, Role.REFERENCE, langs[1]) for reference in references]
    return read_parallel(
        in_role(source, Role.SOURCE, langs[0]), *wanted, encoding=encoding, limit=limit
    )


def check_line_counts(counts: Sequence[tuple[str, int]]) -> None:
    """Refuse texts, given by name, that have different numbers of lines."""
    for name, count in counts:
        if count != counts[0][1]:
            raise SegkitError(
                f"{counts[0][0]} has {counts[0][1]} lines, but {name} has {count}. Line N of one "
                "must belong to line N of the other: look for a missing, split or extra blank line."
            )


def _given_batches(lines: Any, name: str) -> Iterator[list[str]]:
    if not isinstance(lines, Iterable):
        raise SegkitError(f"Give a file's path or a list of lines, not {lines!r:.60}.")
    remaining, done = iter(lines), 0
    while batch := list(islice(remaining, _BATCH_LINES)):
        for line in batch:
            done += 1
            if not isinstance(line, str):
                raise SegkitError(f"Each line must be a string, but line {done} is {line!r:.60}.")
            if len(line) > MAX_LINE:
                raise too_long(name, done, MAX_LINE)
        yield batch
