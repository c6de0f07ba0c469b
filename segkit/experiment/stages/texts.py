"""Stages that hold one text, whether read, translated or combined, and the way to read it."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from segkit.experiment.context import Context
from segkit.experiment.stages import ROWS
from segkit.storage import read_json
from segkit.text.reader import read_batches

TEXT = "text.txt"


def write_text(folder: Path, lines: Iterable[str]) -> None:
    with (folder / TEXT).open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def text_of(folder: Path) -> list[str]:
    return (folder / TEXT).read_bytes().decode().split("\n")[:-1]


def count_lines(folder: Path) -> int:
    return (folder / TEXT).read_bytes().count(b"\n")


def read(folder: Path, _: Context, file: Path, encoding: str) -> None:
    """Later stages use this copy, so a file that is edited during a run cannot mislead them."""
    write_text(folder, chain.from_iterable(read_batches(file, encoding)))


def take(folder: Path, _: Context, text: Path, rows: Path, part: str) -> None:
    write_text(folder, map(text_of(text).__getitem__, read_json(rows / ROWS)[part]))


def concatenate(folder: Path, _: Context, texts: list[Path]) -> None:
    write_text(folder, chain.from_iterable(map(text_of, texts)))
