"""Reading the outputs and references that a user names."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, takewhile
from typing import Any, NamedTuple

from segkit.corpus.belonging import NamedText, check_belonging
from segkit.errors import SegkitError
from segkit.evaluation.comparison import MAX_LINE_TOKENS
from segkit.text.language import written_code
from segkit.text.paths import is_path, source_name, split_field
from segkit.text.pieces import check_line_lengths
from segkit.text.reader import Source, read_parallel
from segkit.text.structured.fields import Role, in_role

Outputs = Sequence[Source] | Mapping[str, Source]
"""One text for each system, with or without names."""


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
    lang: str | None = None,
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
    wanted = [(run, Role.OUTPUT) for runs in named.values() for run in runs]
    wanted += [(reference, Role.REFERENCE) for reference in references]
    wanted += [] if source is None else [(source, Role.SOURCE)]
    texts = iter(_read_joined(wanted, encoding, lang))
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


def _is_file(name: str) -> bool:
    file, field = split_field(name)
    return os.path.lexists(file) and "+" not in field


def _parts(source: Source) -> Sequence[Source]:
    """The files of `a.txt+b.txt`, unless that is the name of one file."""
    if isinstance(source, str) and "+" in source and not _is_file(source):
        parts = source.split("+")
        if all(parts) and _is_file(parts[0]):
            return parts
    return [source]


def _read_joined(
    wanted: Sequence[tuple[Source, Role]], encoding: str, lang: str | None
) -> list[list[str]]:
    """Join test sets. Each is checked alone, so that parts in the wrong order are noticed."""
    sources, roles = zip(*wanted, strict=True)
    parts = list(map(_parts, sources))
    for source, own in zip(sources, parts, strict=True):
        if len(own) != len(parts[0]):
            raise SegkitError(
                f"{source_name(sources[0])} and {source_name(source)} join different numbers "
                "of files. Give every text as the same test sets, in the same order."
            )
    joined: list[list[str]] = [[] for _ in sources]
    for test_set in zip(*parts, strict=True):
        for whole, lines in zip(joined, _read_set(test_set, roles, encoding, lang), strict=True):
            whole += lines
    return joined


def _read_set(
    files: Sequence[Source], roles: Sequence[Role], encoding: str, lang: str | None
) -> list[list[str]]:
    langs = [None if role is Role.SOURCE else lang for role in roles]
    texts = read_parallel(*map(in_role, files, roles, langs), encoding=encoding)
    by_role: dict[Role, list[NamedText]] = {role: [] for role in Role}
    for file, role, given, lines in zip(files, roles, langs, texts, strict=True):
        name = source_name(file)
        if not lines:
            raise SegkitError(f"{name} is empty. It needs a line for each sentence.")
        check_line_lengths(name, lines, MAX_LINE_TOKENS)
        by_role[role].append(NamedText(name, lines, written_code(file, given)))
    check_belonging(
        sources=by_role[Role.SOURCE],
        references=by_role[Role.REFERENCE],
        outputs=by_role[Role.OUTPUT],
    )
    return texts
