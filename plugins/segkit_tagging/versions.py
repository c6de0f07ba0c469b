"""The format version of the models of the taggers and of the Arabic segmenters."""

from pathlib import Path

import segkit

_FORMAT = 1


def write_format(folder: Path) -> None:
    (folder / "format").write_text(f"{_FORMAT}\n")


def check_format(folder: Path) -> None:
    if int((folder / "format").read_text()) > _FORMAT:
        raise segkit.SegkitError(f"{folder} was written by a later release. Upgrade segkit.")
