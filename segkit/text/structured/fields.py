"""The texts that one structured file holds, and the choice among them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

from segkit.errors import SegkitError
from segkit.text.language import is_same_language
from segkit.text.paths import FilePath, is_path, split_field

Given = TypeVar("Given")

_NAMES_OF_ANY_TEXT = {"text", "sentence", "segment"}


class Field(NamedTuple):
    """One text of a file. A nested field's name has dots, as in `ref.A` or `translation.en`."""

    name: str
    lines: list[str | None]
    """None where a record lacks the field."""
    lang: str | None = None
    """Where the file states it apart from the name."""

    def is_called(self, names: set[str]) -> bool:
        return not names.isdisjoint(self.name.lower().split("."))

    def is_in(self, lang: str) -> bool:
        codes = [self.lang] if self.lang else self.name.split(".")
        return any(is_same_language(code, lang) for code in codes)


class Role(Enum):
    """What a command wants a text for, with the usual names of such a field."""

    SOURCE = "src source src_text source_text"
    REFERENCE = "ref refs reference references tgt target tgt_text target_text"
    OUTPUT = "hyp hypothesis mt output prediction translation"

    @property
    def names(self) -> set[str]:
        return set(self.value.split())


@dataclass(frozen=True)
class FileInRole(os.PathLike[str]):
    """A path that tells the reader which of the file's texts is wanted, should it hold several."""

    path: str
    role: Role | None
    lang: str | None

    def __fspath__(self) -> str:
        return self.path


def in_role(source: Given, role: Role | None, lang: str | None = None) -> Given | FileInRole:
    if is_path(source) and source != "-":
        return FileInRole(os.fspath(source), role, lang)
    return source


def choose_field(fields: Sequence[Field], source: FilePath) -> Field:
    """The field that follows `#` in the path, or else the only one that fits. It never guesses."""
    file, name = split_field(source)
    if not fields:
        raise SegkitError(f"{file} has no sentences. Check the file.")
    if name:
        fitting = [field for field in fields if field.name.lower() == name.lower()]
    elif len(fields) == 1:
        fitting = list(fields)
    else:
        wanted = source if isinstance(source, FileInRole) else FileInRole(file, None, None)
        fitting = _fitting(fields, wanted.role, wanted.lang)
    if len(fitting) != 1:
        problem = f"has no field {name}" if name else "does not show which of its texts is meant"
        raise SegkitError(
            f"{file} {problem}. Its fields are {', '.join(field.name for field in fields):.300}. "
            f"Name one, as in {file}#{(fitting or fields)[0].name}"
        )
    return fitting[0]


def _fitting(fields: Sequence[Field], role: Role | None, lang: str | None) -> list[Field]:
    """Each test narrows the choice, unless no field passes it."""
    if role is Role.OUTPUT:
        barred = Role.REFERENCE.names | Role.SOURCE.names
    else:
        barred = Role.OUTPUT.names - {"translation"} if role else set()
    tests: list[Callable[[Field], bool]] = [
        lambda field: lang is not None and field.is_in(lang),
        lambda field: role is not None and field.is_called(role.names),
        lambda field: field.is_called(_NAMES_OF_ANY_TEXT),
    ]
    texts = [field for field in fields if not field.name.lower().endswith(("_id", ".id"))]
    texts = [field for field in texts if field.name.lower() != "id" or lang == "id"]
    fitting = [field for field in texts if not field.is_called(barred)]
    is_identified = len(texts) == 1
    for test in tests:
        if passing := list(filter(test, fitting)):
            fitting, is_identified = passing, True
    return fitting if is_identified else []
