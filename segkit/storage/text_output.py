"""The text file that `-o` names. It appears whole, or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

from xopen import xopen

from segkit.errors import SegkitError
from segkit.storage.drafts import new_file

_COMPRESSIONS = ("gz", "xz", "bz2", "zst")


def check_output(output: str | os.PathLike[str] | None, inputs: Iterable[object]) -> None:
    if output is None or not Path(output).exists():
        return
    if Path(output).is_dir():
        raise SegkitError(f"{output} is a folder. Name a file.")
    for given in inputs:
        is_file = isinstance(given, str | os.PathLike) and Path(given).exists()
        if is_file and Path(output).samefile(str(given)):
            raise SegkitError(f"{output} is also an input, and would be lost. Name another file.")


def write_lines(output: str | os.PathLike[str], lines: Iterable[str]) -> None:
    """It is compressed if its name says so."""
    ending = Path(output).suffix.removeprefix(".")
    compression = ending if ending in _COMPRESSIONS else None
    with new_file(output) as draft, xopen(draft, "wb", format=compression) as file:
        for line in lines:
            file.write(f"{line}\n".encode())
