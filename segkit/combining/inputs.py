"""Reads the files of `segkit combine`, and checks that they and its options fit together."""

import os
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from segkit.combining.lists import is_n_best, ranked, sampled
from segkit.combining.pieces import tidy
from segkit.combining.settings import MAX_WORDS, CombinationSettings
from segkit.combining.text import Entries
from segkit.combining.weights import CombinationWeights
from segkit.corpus.belonging import NamedText, check_belonging, check_same_language
from segkit.errors import SegkitError
from segkit.text.language import language_of, written_code
from segkit.text.paths import (
    FilePath,
    check_own_file,
    is_path,
    source_name,
    split_field,
    uncompressed_name,
)
from segkit.text.pieces import JOINED_PIECE, check_line_lengths
from segkit.text.reader import Source, check_line_counts, read_lines
from segkit.text.structured.fields import Role, in_role

SystemTexts = Sequence[Source] | Mapping[str, Source]
"""Files, which are named after themselves, or lists of lines; or either by the system's name."""

MAX_SYSTEMS = 50


def named_systems(systems: SystemTexts) -> dict[str, Source]:
    """A file is named without its folder, unless that is all that sets it apart."""
    if is_path(systems) or not systems:
        raise SegkitError("Give a list of systems, each a file or a list of lines.")
    if len(systems) > MAX_SYSTEMS:
        raise SegkitError(f"{len(systems)} systems are too many. Choose the best {MAX_SYSTEMS}.")
    if isinstance(systems, Mapping):
        return dict(systems)
    names = [
        uncompressed_name(source_name(source)).removesuffix(".txt")
        if is_path(source)
        else f"system{number}"
        for number, source in enumerate(systems, 1)
    ]
    return {
        name if names.count(name) == 1 else source_name(source): source
        for name, source in zip(names, systems, strict=True)
    }


def check_options(
    dev: object, dev_ref: object, weights: object, save_weights: FilePath | None, lm_text: object
) -> None:
    if is_path(dev_ref):
        raise SegkitError("dev_ref must be a list of references, each a file or a list of lines.")
    if (dev is None) != (not dev_ref):
        raise SegkitError("Tuning needs both --dev and --dev-ref. Give both, or neither.")
    if dev is not None and weights is not None:
        raise SegkitError("Give either --dev to tune weights or --weights to use saved ones.")
    if lm_text is not None and dev is None and weights is None:
        raise SegkitError(
            "The model of --lm-text needs a weight. Tune it with --dev and --dev-ref."
        )
    if save_weights is not None:
        check_own_file(save_weights, b'"kind": "combination weights"', "weights file")


class Systems(NamedTuple):
    outputs: dict[str, list[str]]
    n_best: dict[str, list[Entries]]
    references: list[list[str]]
    source: list[str]
    as_written: list[dict[str, str]]
    """For each line, the outputs as they stand in the files, by their tidy forms."""


def read_systems(
    sources: Mapping[str, Source],
    references: Sequence[Source],
    lang: str | None,
    encoding: str,
    *,
    source: Source | None = None,
    samples: int | None = None,
    n_best: bool = False,
) -> Systems:
    if samples is not None and n_best:
        raise SegkitError("--samples and --n-best are two formats. Choose one.")
    files = [in_role(own, Role.OUTPUT, lang) for own in sources.values()]
    files += [in_role(reference, Role.REFERENCE, lang) for reference in references]
    written = [read_lines(file, encoding, clean=False) for file in files]
    texts = [list(map(tidy, lines)) for lines in written]
    for file, lines in zip(files, texts, strict=True):
        check_line_lengths(source_name(file), lines, MAX_WORDS, JOINED_PIECE)
    lists = {}
    for place, (name, file) in enumerate(zip(sources, files, strict=False)):
        if samples is not None:
            lists[name] = sampled(texts[place], samples, source_name(file))
        elif n_best or is_n_best(texts[place]):
            lists[name] = ranked(texts[place], source_name(file))
        else:
            continue
        texts[place] = [next((text for text, _ in own if text), "") for own in lists[name]]
        written[place] = texts[place]
    counts = list(zip(map(source_name, files), map(len, texts), strict=True))
    given = [] if source is None else read_lines(in_role(source, Role.SOURCE, None), encoding)
    check_line_counts(counts if source is None else [*counts, (source_name(source), len(given))])
    _check_belonging(files, texts, len(sources), lang)
    as_written = [
        dict(sorted(zip(tidied, own, strict=True), reverse=True))
        for tidied, own in zip(
            *(zip(*side[: len(sources)], strict=True) for side in (texts, written)), strict=True
        )
    ]
    outputs = dict(zip(sources, texts, strict=False))
    return Systems(outputs, lists, texts[len(sources) :], given, as_written)


def _check_belonging(
    files: Sequence[Source], texts: Sequence[list[str]], systems: int, lang: str | None
) -> None:
    named = [
        NamedText(source_name(file), lines, written_code(file, lang))
        for file, lines in zip(files, texts, strict=True)
    ]
    outputs, wanted = named[:systems], named[systems:]
    check_belonging(references=wanted, outputs=outputs)
    for reference in wanted:
        check_same_language(reference, outputs)


def dev_sources(dev: FilePath | SystemTexts, sources: Mapping[str, Source]) -> dict[str, Source]:
    if isinstance(dev, str | os.PathLike):
        if not Path(dev).is_dir():
            raise SegkitError(f"--dev {dev} is not a folder. Name the folder with the outputs.")
        files = {n: Path(source_name(s)).name if is_path(s) else n for n, s in sources.items()}
        if len(set(files.values())) < len(files):
            raise SegkitError(
                f"Two systems have one file name, so {dev} cannot hold both. Rename one."
            )
        for file in files.values():
            if not Path(split_field(Path(dev, file))[0]).exists():
                raise SegkitError(
                    f"{Path(dev, file)}: no such file. Each system needs a tuning output of the "
                    f"same name. If {file} is a further reference, put --dev-ref before it too."
                )
        return {name: Path(dev, file) for name, file in files.items()}
    named = named_systems(dev)
    _check_same_systems("The tuning set", set(named), set(named), sources)
    return named


def _check_same_systems(
    owner: str, needed: set[str], known: set[str], sources: Mapping[str, Source]
) -> None:
    if missing := sorted(needed - set(sources)):
        raise SegkitError(f"{owner} has the system {missing[0]}, but no input has that name.")
    if unknown := sorted(set(sources) - known):
        raise SegkitError(
            f"{owner} has no system {unknown[0]}, only {', '.join(sorted(known))}. "
            "Rename the file, leave it out, or tune with it."
        )


def check_weights_fit(
    weights: CombinationWeights,
    path: FilePath,
    sources: Mapping[str, Source],
    settings: CombinationSettings,
    lang: str | None,
    has_text: bool,
    listed: Container[str],
) -> None:
    needed = {weights.single} if weights.single else set(weights.systems)
    _check_same_systems(str(path), needed, {*weights.systems, *weights.ignored}, sources)
    tuned_lang = language_of(None, weights.lang)
    tuned = {"lang": tuned_lang or lang, **weights.settings.model_dump()}
    given = {"lang": lang or tuned_lang, **settings.model_dump(exclude_unset=True)}
    for option, value in given.items():
        if value != tuned[option]:
            raise SegkitError(
                f"{path} was tuned with --{option} {tuned[option]}, not {value}. Tune again."
            )
    if weights.lm_text != has_text and not weights.single:
        how = "with --lm-text. Give the same text" if weights.lm_text else "without it. Drop it"
        raise SegkitError(f"--lm-text does not fit: {path} was tuned {how}, or tune again.")
    for name, system in weights.systems.items():
        if system.n_best and name not in listed:
            raise SegkitError(
                f"{path} was tuned on n-best lists or samples of {name}. Give those, or tune again."
            )
