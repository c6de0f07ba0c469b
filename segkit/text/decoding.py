"""From a file's bytes to blocks of whole lines. Only a line feed ends a line."""

import codecs
import io
import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any

import webencodings
from xopen import xopen

from segkit.errors import SegkitError
from segkit.text.paths import source_name

MAX_LINE = 1_000_000
"""Characters in a line of text."""
MAX_RAW_LINE = 100_000_000
"""Characters in a line of a table or a JSON file."""
MAX_GIGABYTES = 1.0
"""Of a file that is read whole, after decompressing. SEGKIT_MAX_GB overrides it."""

CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")

_BLOCK_BYTES = 1 << 18
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*\sencoding=["']([\w.-]+)["']""")
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name the encoding of all input files with --encoding (such as "
    "windows-1256 or utf-16le)."
)
_PASS_TEXT = (
    "To pass text itself, pipe it in or give a list of lines; where several texts are wanted, a "
    "list of such lists."
)


class NotText(SegkitError):
    """Bytes that are not in the expected encoding."""

    @property
    def problem(self) -> str:
        """The message without its remedy."""
        return str(self).removesuffix(_NAME_THE_ENCODING).rstrip()


def size_limit() -> float:
    try:
        return 1e9 * float(os.environ.get("SEGKIT_MAX_GB", MAX_GIGABYTES))
    except ValueError as error:
        raise SegkitError("SEGKIT_MAX_GB must be a number of gigabytes, such as 4.") from error


def read_blocks(
    path: Any, encoding: str = "utf-8", limit: float = math.inf, longest: int = MAX_RAW_LINE
) -> Iterator[str]:
    """Stream a file's text as it is, in blocks of whole lines that each end with a line feed."""
    name, done, unfinished = source_name(path), 0, io.StringIO(newline="")
    try:
        for text in _decoded(read_bytes(path, limit), encoding):
            text.encode()  # Fails where the decoder has left a byte undecoded.
            if not done and len(CONTROL.findall(text, 0, 200)) > max(8, len(text[:200]) // 4):
                raise _not_text(name, 1, encoding)
            end = text.rfind("\n") + 1
            if unfinished.tell() + (text.find("\n") if end else len(text)) > longest:
                raise too_long(name, done + 1, longest)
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


def read_bytes(path: Any, limit: float) -> Iterator[bytes]:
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
    except (SegkitError, MemoryError):
        raise
    except Exception as error:  # Each library that decompresses has errors of its own.
        reason = getattr(error, "strerror", None) or error
        raise SegkitError(f"{name:.200} cannot be read: {reason}. Check the file.") from error


def _named_encoding(encoding: str) -> Any:
    """By its name on the web or in Python."""
    if known := webencodings.lookup(encoding):
        return known
    try:
        "".encode(encoding)  # Refuses codecs such as base64.
        codec = codecs.lookup(encoding)
        return webencodings.lookup(codec.name) or webencodings.Encoding(codec.name, codec)
    except (LookupError, ValueError) as error:
        raise SegkitError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, utf-16le or windows-1256."
        ) from error


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """A byte order mark decides first, then an XML declaration, and then `encoding`."""
    first = next(blocks, b"")
    declared = _XML_DECLARATION.match(first)
    if declared and not declared[1].upper().startswith(b"UTF"):
        encoding = declared[1].decode()
    decoder = webencodings.IncrementalDecoder(_named_encoding(encoding), "surrogateescape")
    for block in chain([first], blocks):
        # The decoder would hold back a first line that is shorter than a byte order mark.
        yield decoder.decode(block, final=decoder.encoding is None and block.endswith(b"\n"))
    yield decoder.decode(b"", final=True)


def too_long(name: str, line: int, longest: int) -> SegkitError:
    return SegkitError(
        f"{name}, line {line}: a line may have up to {longest:,} characters. "
        "Put each sentence on a line of its own, with Unix or Windows line ends."
    )


def _not_text(name: str, line: int, encoding: str) -> NotText:
    return NotText(f"{name}, line {line}: this is not {encoding} text. {_NAME_THE_ENCODING}")
