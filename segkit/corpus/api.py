"""`segkit corpus stats` and `clean` as functions."""

import os
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from segkit.corpus.cleaning import MAX_RATIO, MAX_WORDS, Cleaning, kept_pairs
from segkit.corpus.scripts import word_count
from segkit.corpus.statistics import TextStatistics, describe
from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.segmentation.spec import Spec
from segkit.storage import check_replaceable, new_folder
from segkit.text.language import language_of
from segkit.text.reader import Source, read_lines, read_parallel, source_name

_KIND, _FORMAT = "cleaned corpus", 1


class Described(NamedTuple):
    file: str
    segmenter: str
    statistics: TextStatistics


def corpus_stats(
    files: Sequence[Source],
    *,
    segmenters: Sequence[Spec] = ("tok",),
    lang: str | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
) -> list[Described]:
    """Describe each file under each segmenter. A language's first file is its training text."""
    if isinstance(files, str | os.PathLike) or isinstance(segmenters, str):
        raise SegkitError("Give the files and the segmenters as lists.")
    by_language: dict[str | None, list[tuple[str, list[str]]]] = {}
    for file in files:
        text = (source_name(file), read_lines(file, encoding))
        by_language.setdefault(language_of(file, lang), []).append(text)
    shared: dict[str, Any] = {"options": options, "plugins": plugins, "threads": threads}
    jobs = [
        (spec, Preprocessor(spec, language, tokenized=tokenized, **shared), texts)
        for language, texts in by_language.items()
        for spec in segmenters
    ]
    for _, preprocessor, _ in jobs:
        preprocessor.check()
    described = []
    for spec, preprocessor, ((name, lines), *tests) in jobs:
        label = os.fspath(spec) if isinstance(spec, str | os.PathLike) else preprocessor.name
        train = preprocessor.fit(lines, seed=seed).tokens(lines)
        described.append(Described(name, label, describe(train)))
        for name, lines in tests:
            described.append(Described(name, label, describe(preprocessor.tokens(lines), train)))
    return described


def corpus_clean(
    source: Source,
    target: Source,
    output: str | os.PathLike[str],
    *,
    max_words: int = MAX_WORDS,
    max_ratio: float = MAX_RATIO,
    tokenized: bool = False,
    encoding: str = "utf-8",
) -> Cleaning:
    """Write the pairs that are fit to train on into the folder `output`, under the same names."""
    if max_words < 1 or not max_ratio >= 1:
        raise SegkitError("--max-words and --max-ratio must be at least 1.")
    check_replaceable(output, _KIND)
    names = _output_names(source, target, Path(output))
    texts = read_parallel(source, target, encoding=encoding)
    source_lengths, target_lengths = (
        list(map(word_count, Preprocessor("tok", lang, tokenized=tokenized).words(lines)))
        for lang, lines in zip(map(language_of, (source, target)), texts, strict=True)
    )
    cleaning = kept_pairs(source_lengths, target_lengths, max_words, max_ratio)
    with new_folder(output, _KIND, _FORMAT) as draft:
        for name, lines in zip(names, texts, strict=True):
            text = "".join(f"{line}\n" for line in compress(lines, cleaning.kept))
            (draft / name).write_text(text, "utf-8", newline="\n")
    return cleaning


def _output_names(source: Source, target: Source, output: Path) -> list[str]:
    names = []
    for side, file in (("source", source), ("target", target)):
        path = Path(file if isinstance(file, str | os.PathLike) and file != "-" else side)
        if path.exists() and path.resolve().is_relative_to(output.resolve()):
            raise SegkitError(f"{file} lies in {output}, and would be lost. Choose another folder.")
        names.append(path.stem if path.suffix in (".gz", ".xz", ".bz2", ".zst") else path.name)
    return names if names[0] != names[1] else [f"source.{names[0]}", f"target.{names[1]}"]
