"""Reading the outputs and references that a user names."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from segkit.corpus.scripts import PIECE
from segkit.errors import SegkitError
from segkit.text.paths import is_path
from segkit.text.reader import Source, read_parallel, source_name

Outputs = Sequence[Source] | Mapping[str, Source]
"""One text for each system, with or without names."""

MAX_LINE_TOKENS = 10_000


class Texts(NamedTuple):
    systems: dict[str, list[list[str]]]
    """For each system, the lines of each run."""
    references: list[list[str]]
    source: list[str]


def read_outputs(
    files: Outputs,
    systems: Mapping[str, Sequence[Source]],
    references: Sequence[Source],
    source: Source | None,
    encoding: str,
) -> Texts:
    """Read texts that belong together line by line. `files` come before `systems`."""
    named: dict[str, list[Source]] = {}
    for name, runs in chain(_named(files), systems.items()):
        named[_unused(name, named)] = _listed(runs, f"the runs of {name}")
        if not name.isprintable() or not name.strip() or not runs:
            raise SegkitError(f"System {name!r} needs a printable name and at least one file.")
    if not named:
        raise SegkitError("There is nothing to judge. Name at least one system's output.")
    references = _listed(references, "the references")
    sources = [*chain(*named.values()), *references, *([] if source is None else [source])]
    texts = iter(_read_joined(sources, encoding))
    outputs = {name: [next(texts) for _ in runs] for name, runs in named.items()}
    return Texts(outputs, [next(texts) for _ in references], next(texts, []))


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Each name without the folder that all of them start with."""
    names = list(names)
    folders = zip(*(name.split(os.sep)[:-1] for name in names), strict=False)  # noqa: PTH206
    shared = takewhile(lambda level: len(set(level)) == 1, folders)
    start = sum(len(level[0]) + 1 for level in shared)
    return {name: name[start:] for name in names}


def _listed(sources: Any, what: str) -> list[Source]:
    if is_path(sources):
        raise SegkitError(f"Give {what} as a list of files, or a list of lists of lines.")
    return list(sources)


def _named(files: Outputs) -> list[tuple[str, list[Source]]]:
    if isinstance(files, Mapping):
        return [(name, [file]) for name, file in files.items()]
    return [
        (source_name(file) if is_path(file) else f"system {number}", [file])
        for number, file in enumerate(_listed(files, "the outputs"), 1)
    ]


def _unused(name: str, taken: Mapping[str, object]) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 2))
    return next(choice for choice in chain([name], numbered) if choice not in taken)


def _parts(source: Source) -> Sequence[Source]:
    """The files of `a.txt+b.txt`, unless that is the name of one file."""
    if isinstance(source, str) and "+" in source and not os.path.lexists(source):
        parts = source.split("+")
        if all(parts) and Path(parts[0]).exists():
            return parts
    return [source]


def _read_joined(sources: Sequence[Source], encoding: str) -> list[list[str]]:
    """Join test sets. Each is checked alone, so that parts in the wrong order are noticed."""
    parts = list(map(_parts, sources))
    for source, own in zip(sources, parts, strict=True):
        if len(own) != len(parts[0]):
            raise SegkitError(
                f"{source_name(sources[0])} and {source_name(source)} join different numbers "
                "of files. Give every text as the same test sets, in the same order."
            )
    joined: list[list[str]] = [[] for _ in sources]
    for test_set in zip(*parts, strict=True):
        texts = read_parallel(*test_set, encoding=encoding)
        for source, lines, whole in zip(test_set, texts, joined, strict=True):
            _check_lines(source_name(source), lines)
            whole += lines
    return joined


def _check_lines(name: str, lines: Sequence[str]) -> None:
    if not lines:
        raise SegkitError(f"{name} is empty. It needs a line for each sentence.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_TOKENS and PIECE.sub("", line, MAX_LINE_TOKENS).strip():
            raise SegkitError(
                f"{name}, line {number}: over {MAX_LINE_TOKENS:,} tokens. "
                "Put each sentence on a line of its own."
            )
