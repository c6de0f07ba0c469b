"""Stages that hold one text, whether read, translated or combined."""

from collections.abc import Iterable
from dataclasses import field
from itertools import chain
from pathlib import Path

from segkit.experiment.context import Context
from segkit.experiment.stage import TEXT_CODE, Stage, stage
from segkit.text.reader import read_batches
from segkit.text.structured.fields import Role, in_role

TEXT = "text.txt"


def write_text(folder: Path, lines: Iterable[str]) -> None:
    with (folder / TEXT).open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


@stage
class TextStage(Stage):
    name: str = field(compare=False)
    """How messages refer to the text."""

    def file(self, context: Context) -> Path:
        return context.folder(self) / TEXT

    def lines(self, context: Context) -> list[str]:
        return self.file(context).read_bytes().decode().split("\n")[:-1]


@stage
class Read(TextStage):
    """Later stages use this copy, so a file that is edited during a run cannot mislead them."""

    code = TEXT_CODE
    path: Path
    ending: str
    """Unlike the rest of the file's name, it tells the format."""
    role: str
    lang: str | None
    encoding: str

    def run(self, folder: Path, context: Context) -> None:
        wanted = in_role(self.path, Role[self.role], self.lang)
        write_text(folder, chain.from_iterable(read_batches(wanted, self.encoding)))


@stage
class ReadSide(TextStage):
    """One language of a file that holds two."""

    code = TEXT_CODE
    path: Path
    endings: list[str]
    langs: list[str]
    columns: dict[str, int | str]
    lang: str
    encoding: str

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.formats import read_pairs

        sides = read_pairs(self.path, self.langs, self.columns, self.encoding)
        write_text(folder, sides[self.langs.index(self.lang)])


@stage
class Concatenate(TextStage):
    code = TEXT_CODE
    texts: list[TextStage]

    def run(self, folder: Path, context: Context) -> None:
        write_text(folder, chain.from_iterable(text.lines(context) for text in self.texts))
