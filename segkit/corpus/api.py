"""`segkit corpus stats`, `clean` and `filter` as functions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from segkit.corpus.cleaning import MAX_RATIO, MAX_WORDS, Cleaning, kept_pairs
from segkit.corpus.statistics import TextStatistics, describe
from segkit.errors import SegkitError
from segkit.segmentation.accuracy import measure
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, load_registry, plugin_list
from segkit.segmentation.spec import Spec
from segkit.storage import formats
from segkit.storage.folders import check_replaceable, new_folder
from segkit.text.language import language_of
from segkit.text.paths import is_path, source_name, split_field, uncompressed_name
from segkit.text.reader import Source, read_lines, read_sides
from segkit.text.scripts import word_count
from segkit.text.structured.fields import in_role
from segkit.text.structured.formats import has_structured_ending
from segkit.text.tokenize import tokenizer


class Described(NamedTuple):
    file: str
    segmenter: str
    statistics: TextStatistics


def corpus_stats(
    files: Sequence[Source],
    *,
    segmenters: Sequence[Spec] = ("tok",),
    gold: Source | None = None,
    lang: str | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
) -> list[Described]:
    """Describe each file under each segmenter. A language's first file is its training text."""
    if is_path(files) or isinstance(segmenters, str):
        raise SegkitError("Give the files and the segmenters as lists.")
    by_language: dict[str | None, list[tuple[str, list[str]]]] = {}
    for file in files:
        text = (source_name(file), read_lines(in_role(file, None, lang), encoding))
        by_language.setdefault(language_of(file, lang), []).append(text)
    if gold is not None and len(by_language) > 1:
        raise SegkitError("--gold is in one language, but the files are in several. Give one's.")
    shared: dict[str, Any] = {
        "options": options,
        "plugins": plugin_list(plugins),
        "threads": threads,
    }
    jobs = [
        (spec, Preprocessor(spec, language, tokenized=tokenized, **shared), texts)
        for language, texts in by_language.items()
        for spec in segmenters
    ]
    for _, preprocessor, _ in jobs:
        preprocessor.check()
    described = []
    for spec, preprocessor, texts in jobs:
        label = os.fspath(spec) if is_path(spec) else preprocessor.name
        preprocessor.fit(texts[0][1], seed=seed)
        f1, train = None, None
        if gold is not None and preprocessor.word_aligned:
            annotated = read_gold(
                gold, encoding, load_registry(shared["plugins"]).join_for(preprocessor.lang)
            )
            f1 = measure(preprocessor, annotated).f1
        for name, lines in texts:
            segmented = preprocessor.apply(lines)
            tokens = preprocessor.engine_tokens(segmented)
            statistics = describe(tokens, train, preprocessor.usual_words(segmented))
            statistics.gold_f1, train = f1, tokens if train is None else train
            described.append(Described(name, label, statistics))
    return described


def corpus_clean(
    source: Source,
    target: Source,
    output: str | os.PathLike[str],
    *,
    max_words: int = MAX_WORDS,
    max_ratio: float = MAX_RATIO,
    source_lang: str | None = None,
    target_lang: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
) -> Cleaning:
    """Write the pairs that are fit to train on into the folder `output`, under the same names."""
    if max_words < 1 or not max_ratio >= 1:
        raise SegkitError("--max-words and --max-ratio must be at least 1.")
    check_replaceable(output, formats.CLEANED_CORPUS)
    names = _output_names(source, target, Path(output))
    langs = language_of(source, source_lang), language_of(target, target_lang)
    texts = read_sides(source, [target], langs, encoding)
    source_lengths, target_lengths = (
        [word_count(line.split() if tokenized else tokenizer(lang).words(line)) for line in lines]
        for lang, lines in zip(langs, texts, strict=True)
    )
    cleaning = kept_pairs(source_lengths, target_lengths, max_words, max_ratio)
    _write_pairs(output, names, [compress(lines, cleaning.kept) for lines in texts])
    return cleaning


def corpus_filter(
    source: Source,
    target: Source,
    output: str | os.PathLike[str],
    keep: float = 0.7,
    *,
    method: str = "lm",
    lm_text: Source | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
) -> list[int]:
    """Write the best pairs into the folder `output`, and return their row numbers.

    `keep` is a number of pairs or, below 1, their share.
    """
    from segkit.corpus.filtering import select_pairs

    if lm_text is not None and method != "lm":
        raise SegkitError("--lm-text serves only --method lm. Leave one of them out.")
    check_replaceable(output, formats.CLEANED_CORPUS)
    names = _output_names(source, target, Path(output))
    left, right = read_sides(source, [target], (None, None), encoding)
    text = None
    if lm_text is not None:
        _check_outside(lm_text, Path(output))
        text = read_lines(lm_text, encoding)
    rows = select_pairs(
        left,
        right,
        keep,
        method=method,
        lm_text=text,
        tokenized=tokenized,
        seed=seed,
        threads=threads,
    )
    _write_pairs(output, names, [map(lines.__getitem__, rows) for lines in (left, right)])
    return rows


def _write_pairs(
    output: str | os.PathLike[str], names: list[str], texts: Sequence[Iterable[str]]
) -> None:
    with new_folder(output, formats.CLEANED_CORPUS) as draft:
        for name, lines in zip(names, texts, strict=True):
            (draft / name).write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


def _check_outside(file: Source, output: Path) -> None:
    path = Path(split_field(file)[0]) if is_path(file) else None
    if path and path.exists() and path.resolve().is_relative_to(output.resolve()):
        raise SegkitError(f"{file} lies in {output}, and would be lost. Choose another folder.")


def _output_names(source: Source, target: Source, output: Path) -> list[str]:
    names = []
    for side, file in (("source", source), ("target", target)):
        _check_outside(file, output)
        is_plain = is_path(file) and file != "-" and not has_structured_ending(split_field(file)[0])
        names.append(uncompressed_name(source_name(file)) if is_plain else side)
    return names if names[0] != names[1] else [f"source.{names[0]}", f"target.{names[1]}"]
