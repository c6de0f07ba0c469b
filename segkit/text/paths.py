"""What a path tells without being read as text."""

import os
import re
from pathlib import Path
from typing import TypeGuard

from segkit.errors import SegkitError

FilePath = str | os.PathLike[str]

COMPRESSION = "gz|xz|bz2|zst"
"""The endings of the compressed files that the reader opens, as a pattern."""
STRUCTURED = "sgm|sgml|xml|tmx|jsonl|ndjson|parquet"
"""Those of the files whose sentences stand in fields or markup."""


def is_path(source: object) -> TypeGuard[FilePath]:
    return isinstance(source, str | os.PathLike)


def source_name(source: object) -> str:
    """How messages refer to a file, to standard input or to a list of lines."""
    if not is_path(source):
        return "the given lines"
    return "standard input" if source == "-" else os.fspath(source)


def split_field(path: FilePath) -> tuple[str, str]:
    """The file and the field of `test.xml#ref.A`. A file that has that very name has no field."""
    whole = os.fspath(path)
    file, mark, field = whole.rpartition("#")
    if mark and not os.path.lexists(whole) and (file == "-" or os.path.lexists(file)):
        return file, field
    return whole, ""


def format_ending(path: FilePath) -> str:
    """The ending that tells a file's format, such as `.tmx` for `Memory.TMX.gz`."""
    return Path(uncompressed_name(os.fspath(path).lower())).suffix


def uncompressed_name(path: FilePath) -> str:
    return re.sub(rf"(?<=.)\.(?:{COMPRESSION})$", "", Path(path).name)


def check_own_file(path: FilePath, mark: bytes, kind: str) -> None:
    """Refuse to replace anything but an empty file, or a `kind`, whose start holds `mark`."""
    if not Path(path).exists():
        return
    if Path(path).is_file():
        with Path(path).open("rb") as file:
            if mark in (start := file.read(1024)) or not start:
                return
    raise SegkitError(f"{path} exists and is not a segkit {kind}. Choose another name.")


def check_own_page(path: FilePath) -> None:
    check_own_file(path, b'<meta name="generator" content="segkit">', "report")
