"""The one reader of text files. Only a line feed ends a line, so line N stays line N."""

import lzma
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice
from typing import Any

import webencodings
from xopen import xopen

from segkit.errors import SegkitError

Source = str | os.PathLike[str] | Iterable[str]
"""A file's path, "-" for standard input, or the lines themselves."""

_BLOCK_BYTES = 1 << 18
_BATCH_LINES = 2048
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_UNDECODED = re.compile("[\ud800-\udfff]")


def source_name(source: Source) -> str:
    """How messages refer to `source`."""
    if not isinstance(source, str | os.PathLike):
        return "the given lines"
    return "standard input" if source == "-" else os.fspath(source)


def clean_line(line: str) -> str:
    """The line in NFC, with one space for each run of blanks or control characters."""
    if not line.isprintable():
        line = _CONTROL.sub(" ", line).replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(line.split()))


def read_lines(source: Source, encoding: str = "utf-8", *, raw: bool = False) -> list[str]:
    """All lines of `source`, cleaned. With `raw`, they lose only their line ends."""
    return list(chain.from_iterable(read_batches(source, encoding, raw=raw)))


def read_batches(
    source: Source, encoding: str = "utf-8", *, raw: bool = False
) -> Iterator[list[str]]:
    """Stream lines in batches. From a pipe, a batch comes as soon as a whole line has arrived."""
    is_file = isinstance(source, str | os.PathLike)
    batches = _file_batches(source, encoding) if is_file else _given_batches(source)
    for batch in batches:
        yield [line.rstrip("\r\n") for line in batch] if raw else list(map(clean_line, batch))


def read_parallel(*sources: Source, encoding: str = "utf-8") -> list[list[str]]:
    """The lines of files that belong together line by line."""
    texts = [read_lines(source, encoding) for source in sources]
    for source, lines in zip(sources, texts, strict=True):
        if len(lines) != len(texts[0]):
            raise SegkitError(
                f"{source_name(sources[0])} has {len(texts[0])} lines, but {source_name(source)} "
                f"has {len(lines)}. Line N of one must belong to line N of the other: look for "
                "a missing, split or extra blank line."
            )
    return texts


def _given_batches(lines: Any) -> Iterator[list[str]]:
    remaining = iter(lines)
    while batch := list(islice(remaining, _BATCH_LINES)):
        for line in batch:
            if not isinstance(line, str):
                raise SegkitError(f"Each line must be a string, but one is {line!r:.60}.")
        yield batch


def _file_batches(path: Any, encoding: str) -> Iterator[list[str]]:
    name, done = source_name(path), 0
    unfinished: list[str] = []
    try:
        for text in _decoded_blocks(path, encoding):
            if wrong := _UNDECODED.search(text):
                raise _not_text(name, done + text.count("\n", 0, wrong.start()) + 1, encoding)
            if not done and len(_CONTROL.findall(text, 0, 200)) > max(8, len(text[:200]) // 4):
                raise _not_text(name, 1, encoding)
            *lines, rest = text.split("\n")
            if lines:
                lines[0] = "".join([*unfinished, lines[0]])
                unfinished.clear()
                done += len(lines)
                yield lines
            unfinished.append(rest)
    except UnicodeError as error:
        raise _not_text(name, done + 1, encoding) from error
    except FileNotFoundError as error:
        hint = " To pass text itself, give a list of lines." if " " in name else ""
        raise SegkitError(f"{name}: no such file. Check the path.{hint}") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SegkitError(f"{name} cannot be read: {reason}. Check the file.") from error
    last = "".join(unfinished)
    if not done and last.count("\r") > 1:
        raise SegkitError(
            f"{name} has carriage returns and no line feed, so it would be one line. "
            "Save it with Unix or Windows line ends."
        )
    if last:
        yield [last]


def _decoded_blocks(path: Any, encoding: str) -> Iterator[str]:
    try:
        decoder = webencodings.IncrementalDecoder(encoding, "surrogateescape")
    except LookupError as error:
        raise SegkitError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, utf-16le or windows-1256."
        ) from error
    stream: Any
    with nullcontext(sys.stdin.buffer) if path == "-" else xopen(path, "rb", threads=0) as stream:
        while block := stream.read1(_BLOCK_BYTES):
            # The decoder would hold back a first line that is shorter than a byte order mark.
            yield decoder.decode(block, final=decoder.encoding is None and block.endswith(b"\n"))
        yield decoder.decode(b"", final=True)


def _not_text(name: str, line: int, encoding: str) -> SegkitError:
    return SegkitError(
        f"{name}, line {line}: this is not {encoding} text. Name the file's encoding with "
        "--encoding (such as windows-1256 or utf-16le), or save it as UTF-8."
    )
