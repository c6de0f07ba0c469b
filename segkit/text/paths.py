"""What a path tells without being read as text."""

import os
import re
from pathlib import Path
from typing import TypeGuard

from segkit.errors import SegkitError

FilePath = str | os.PathLike[str]

COMPRESSION = "gz|xz|bz2|zst"
"""The endings of the compressed files that the reader opens, as a pattern."""


def is_path(source: object) -> TypeGuard[FilePath]:
    return isinstance(source, str | os.PathLike)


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


def check_own_page(path: FilePath, kind: str = "report") -> None:
    check_own_file(path, b'<meta name="generator" content="segkit">', kind)
