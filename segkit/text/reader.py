"""The one reader of text files. Only a line feed ends a line, so line N stays line N."""

import io
import lzma
import math
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from typing import Any

import webencodings
from xopen import xopen

from segkit.errors import SegkitError

Source = str | os.PathLike[str] | Iterable[str]
"""A file's path, "-" for standard input, or the lines themselves."""

MAX_LINE = 1_000_000
"""Characters in a line of text."""
MAX_RAW_LINE = 100_000_000
"""Characters in a line of a table or a JSON file."""
MAX_GIGABYTES = 1.0
"""Of a file that is read whole, after decompressing. SEGKIT_MAX_GB overrides it."""

_BLOCK_BYTES = 1 << 18
_BATCH_LINES = 2048
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name the encoding of all input files with --encoding (such as "
    "windows-1256 or utf-16le)."
)
_PASS_TEXT = (
    "To pass text itself, pipe it in or give a list of lines; where several texts are wanted, a "
    "list of such lists."
)
_NO_TEXT = re.compile("\ufeff|\x1b\\[[0-9;]*[mK]")  # Byte order marks and a terminal's colours.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


class NotText(SegkitError):
    """Bytes that are not in the expected encoding."""

    @property
    def problem(self) -> str:
        """The message without its remedy."""
        return str(self).removesuffix(_NAME_THE_ENCODING).rstrip()


def source_name(source: Source) -> str:
    """How messages refer to `source`."""
    if not isinstance(source, str | os.PathLike):
        return "the given lines"
    return "standard input" if source == "-" else os.fspath(source)


def clean_line(line: str) -> str:
    """The line in NFC, with one space for each run of blanks or control characters."""
    if "  " in line or not line.isprintable():  # The only printable blank is the space.
        line = " ".join(_CONTROL.sub(" ", _NO_TEXT.sub("", line)).split())
    return unicodedata.normalize("NFC", line.strip())


def read_lines(source: Source, encoding: str = "utf-8", *, raw: bool = False) -> list[str]:
    """All lines of `source`, cleaned. With `raw`, they lose only their line ends."""
    limit = _size_limit()
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):  # noqa: PTH113
        # Measure first, so that a refusal takes no memory. A pipe is measured as it is read.
        for _ in _bytes(source, limit):
            pass
    return list(chain.from_iterable(read_batches(source, encoding, raw=raw, limit=limit)))


def read_batches(
    source: Source, encoding: str = "utf-8", *, raw: bool = False, limit: float = math.inf
) -> Iterator[list[str]]:
    """Stream lines in batches. From a pipe, a batch comes as soon as a whole line has arrived."""
    if isinstance(source, str | os.PathLike):
        blocks = read_blocks(source, encoding, limit, MAX_RAW_LINE if raw else MAX_LINE)
        batches: Iterator[list[str]] = (block[:-1].split("\n") for block in blocks)
    else:
        batches = _given_batches(source)
    for batch in batches:
        yield [line.rstrip("\r\n") for line in batch] if raw else list(map(clean_line, batch))


def read_parallel(*sources: Source, encoding: str = "utf-8") -> list[list[str]]:
    """The lines of files that belong together line by line."""
    texts = [read_lines(source, encoding) for source in sources]
    check_line_counts(list(zip(map(source_name, sources), map(len, texts), strict=True)))
    return texts


def check_line_counts(counts: Sequence[tuple[str, int]]) -> None:
    """Refuse texts, given by name, that have different numbers of lines."""
    for name, count in counts:
        if count != counts[0][1]:
            raise SegkitError(
                f"{counts[0][0]} has {counts[0][1]} lines, but {name} has {count}. Line N of one "
                "must belong to line N of the other: look for a missing, split or extra blank line."
            )


def _size_limit() -> float:
    try:
        return 1e9 * float(os.environ.get("SEGKIT_MAX_GB", MAX_GIGABYTES))
    except ValueError as error:
        raise SegkitError("SEGKIT_MAX_GB must be a number of gigabytes, such as 4.") from error


def _given_batches(lines: Any) -> Iterator[list[str]]:
    if not isinstance(lines, Iterable):
        raise SegkitError(f"Give a file's path or a list of lines, not {lines!r:.60}.")
    remaining, done = iter(lines), 0
    while batch := list(islice(remaining, _BATCH_LINES)):
        for line in batch:
            done += 1
            if not isinstance(line, str):
                raise SegkitError(f"Each line must be a string, but line {done} is {line!r:.60}.")
            if len(line) > MAX_LINE:
                raise _too_long(source_name(lines), done, MAX_LINE)
        yield batch


def read_blocks(
    path: Any, encoding: str = "utf-8", limit: float = math.inf, longest: int = MAX_RAW_LINE
) -> Iterator[str]:
    """Stream a file's text as it is, in blocks of whole lines that each end with a line feed."""
    name, done, unfinished = source_name(path), 0, io.StringIO(newline="")
    try:
        for text in _decoded(_bytes(path, limit), encoding):
            text.encode()  # Fails where the decoder has left a byte undecoded.
            if not done and len(_CONTROL.findall(text, 0, 200)) > max(8, len(text[:200]) // 4):
                raise _not_text(name, 1, encoding)
            end = text.rfind("\n") + 1
            if unfinished.tell() + (text.find("\n") if end else len(text)) > longest:
                raise _too_long(name, done + 1, longest)
            if end:
                yield unfinished.getvalue() + text[:end]
                done, unfinished = done + text.count("\n"), io.StringIO(newline="")
            unfinished.write(text[end:])
    except UnicodeEncodeError as error:
        raise _not_text(name, done + text.count("\n", 0, error.start) + 1, encoding) from error
    except UnicodeError as error:
        raise _not_text(name, done + 1, encoding) from error
    last = unfinished.getvalue()
    if not done and last.count("\r") > 1:
        raise SegkitError(
            f"{name} has carriage returns and no line feed, so it would be one line. "
            "Save it with Unix or Windows line ends."
        )
    if last:
        yield last + "\n"


def _bytes(path: Any, limit: float) -> Iterator[bytes]:
    name, size = source_name(path), 0
    stream: Any
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == "-" else xopen(path, "rb", threads=0) as stream
        ):
            while block := stream.read1(_BLOCK_BYTES):
                size += len(block)
                if size > limit:
                    raise SegkitError(
                        f"{name} holds more than {limit / 1e9:g} GB of text, the limit for a file "
                        "that is read whole. Split it, or set SEGKIT_MAX_GB if memory allows."
                    )
                yield block
    except FileNotFoundError as error:
        hint = "" if "." in name[:-1] and name.count(" ") < 4 else f" {_PASS_TEXT}"
        raise SegkitError(f"{name}: no such file. Check the path.{hint}") from error
    except IsADirectoryError as error:
        raise SegkitError(f"{name} is a folder. Name the file or files in it.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SegkitError(f"{name:.200} cannot be read: {reason}. Check the file.") from error


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    try:
        decoder = webencodings.IncrementalDecoder(encoding, "surrogateescape")
    except LookupError as error:
        raise SegkitError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, utf-16le or windows-1256."
        ) from error
    for block in blocks:
        # The decoder would hold back a first line that is shorter than a byte order mark.
        yield decoder.decode(block, final=decoder.encoding is None and block.endswith(b"\n"))
    yield decoder.decode(b"", final=True)


def _too_long(name: str, line: int, longest: int) -> SegkitError:
    return SegkitError(
        f"{name}, line {line}: a line may have up to {longest:,} characters. "
        "Put each sentence on a line of its own, with Unix or Windows line ends."
    )


def _not_text(name: str, line: int, encoding: str) -> NotText:
    return NotText(f"{name}, line {line}: this is not {encoding} text. {_NAME_THE_ENCODING}")
