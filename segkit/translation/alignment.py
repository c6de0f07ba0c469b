"""Word alignment of text, and links in the usual `i-j` format."""

import os
import re
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pydantic

from segkit.errors import SegkitError
from segkit.storage import check_replaceable, load_arrays, new_folder, read_manifest, save_arrays
from segkit.text.language import language_of
from segkit.text.reader import Source, read_lines, read_parallel, source_name
from segkit.text.tokenize import plain_tokens
from segkit.text.vocabulary import Vocabulary
from segkit.translation.stems import productive_prefixes, stem_classes
from segkit_decoder.align.aligner import Aligner, Learned
from segkit_decoder.align.symmetrize import HEURISTICS
from segkit_decoder.sentences import Links, Longs, Sentences, offsets_of

KIND, FORMAT = "aligner", 1
_SIDES = ("source", "target")
_LINK_LINE = re.compile(r"(?:[0-9]{1,9}-[0-9]{1,9}(?: |$))*")


@dataclass
class _Model:
    """How an aligner reads text, by side, and what it has learned if it was saved."""

    tokenized: bool
    langs: list[str | None]
    vocabularies: list[Vocabulary] = field(default_factory=lambda: [Vocabulary(), Vocabulary()])
    prefixes: list[list[str]] = field(default_factory=list)
    learned: Learned | None = None


class _Details(pydantic.BaseModel):
    """What a saved aligner's manifest says."""

    tokenized: bool
    langs: tuple[str | None, str | None]
    prefixes: tuple[list[str], list[str]]


def align(
    source: Source,
    target: Source,
    *,
    symmetrize: str = "grow-diag-final-and",
    threshold: float = 0.5,
    save: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[str]:
    """A line of `i-j` links for each sentence pair, counted from 0 and source first.

    The aligner learns from this text, and is kept in the folder `save`; or it is a saved `model`.
    """
    _check_options(symmetrize, threshold, save, model)
    langs = [language_of(source, source_lang), language_of(target, target_lang)]
    known = _load(Path(model), langs, tokenized) if model else _Model(tokenized, langs)
    aligner = _aligner(_read(source, target, known, encoding), known, threads)
    if not model:
        aligner.train()
    if save:
        _save(Path(save), known, aligner.learned())
    return format_links(aligner.links(symmetrize, threshold))


def align_tokens(
    source: Sentences,
    target: Sentences,
    source_vocabulary: Vocabulary,
    target_vocabulary: Vocabulary,
    *,
    heuristic: str = "grow-diag-final-and",
    threads: int | None = None,
) -> Links:
    """The links from which translation models learn best, sorted by source, then target."""
    untrained = _Model(True, [None, None], [source_vocabulary, target_vocabulary])
    # Fewer passes and a lower threshold leave more links, which is worse by error rate only.
    aligner = _aligner([source, target], untrained, threads)
    return aligner.train(model_one_passes=3, hmm_passes=3).links(heuristic, threshold=0.3)


def learn_pairs(
    source: Source,
    target: Source,
    langs: list[str | None],
    tokenized: bool,
    encoding: str,
    threads: int | None,
) -> tuple[list[Vocabulary], Learned]:
    """Each side's words, and how often `align` expects each pair of them to be linked."""
    model = _Model(tokenized, langs)
    aligner = _aligner(_read(source, target, model, encoding), model, threads)
    return model.vocabularies, aligner.train().learned()


def _read(source: Source, target: Source, model: _Model, encoding: str) -> list[Sentences]:
    texts = read_parallel(source, target, encoding=encoding)
    return [
        vocabulary.encode(plain_tokens(lines, lang, model.tokenized), grow=True)
        for lines, lang, vocabulary in zip(texts, model.langs, model.vocabularies, strict=True)
    ]


def _aligner(sides: list[Sentences], model: _Model, threads: int | None) -> Aligner:
    model.prefixes = model.prefixes or list(map(productive_prefixes, model.vocabularies))
    source_classes, target_classes = map(stem_classes, model.vocabularies, model.prefixes)
    return Aligner(
        *sides,
        source_classes=source_classes,
        target_classes=target_classes,
        learned=model.learned,
        threads=threads,
    )


def _check_options(
    heuristic: str, threshold: float, save: str | os.PathLike[str] | None, model: object
) -> None:
    if heuristic not in HEURISTICS:
        raise SegkitError(f"Cannot symmetrize by {heuristic!r}. Use {', '.join(HEURISTICS)}.")
    if not 0 < threshold < 1:
        raise SegkitError(f"--threshold is {threshold}. Give a probability between 0 and 1.")
    if save and model:
        raise SegkitError("--model aligns without learning, so --save has nothing new. Drop one.")
    if save:
        check_replaceable(save, KIND)


def _save(folder: Path, model: _Model, learned: Learned) -> None:
    details = {"tokenized": model.tokenized, "langs": model.langs, "prefixes": model.prefixes}
    with new_folder(folder, KIND, FORMAT, **details) as draft:
        save_arrays(draft, learned._asdict())
        for side, vocabulary in zip(_SIDES, model.vocabularies, strict=True):
            vocabulary.save(draft / f"{side}.json")


def _load(folder: Path, langs: list[str | None], tokenized: bool) -> _Model:
    damaged = SegkitError(f"{folder} is damaged. Copy or train it again.")
    try:
        details = _Details.model_validate(read_manifest(folder, KIND, FORMAT))
    except pydantic.ValidationError as error:
        raise damaged from error
    for side, given, own in zip(_SIDES, langs, details.langs, strict=True):
        if given and own and given != own:
            raise SegkitError(
                f"The {side} language of {folder} is {own}, but that of the text is {given}. "
                f"Check the order of the files, or give --{side}-lang {own}."
            )
    vocabularies = [Vocabulary.load(folder / f"{side}.json") for side in _SIDES]
    learned = Learned._make(load_arrays(folder, *Learned._fields))
    if not learned.fits(*map(len, vocabularies)):
        raise damaged
    tokenized = tokenized or details.tokenized
    return _Model(tokenized, list(details.langs), vocabularies, list(details.prefixes), learned)


def read_links(
    source: Source, encoding: str, source_lengths: Longs, target_lengths: Longs
) -> Links:
    """The links of sentence pairs with these lengths, sorted and without repeats."""
    name, lines = source_name(source), read_lines(source, encoding)
    if len(lines) != len(source_lengths):
        raise SegkitError(
            f"{name} has {len(lines)} lines, but the text has {len(source_lengths)}. "
            "Give one line of links for each sentence pair."
        )
    for number, line in enumerate(lines, 1):
        if not _LINK_LINE.fullmatch(line):
            raise SegkitError(f"{name}, line {number}: write links as in `0-0 1-2`: {line:.60}")
    pair = np.repeat(np.arange(len(lines)), [line.count("-") for line in lines])
    numbers = chain.from_iterable(line.replace("-", " ").split() for line in lines)
    left, right = np.fromiter(map(int, numbers), np.int32).reshape(-1, 2).T
    for link in np.flatnonzero((left >= source_lengths[pair]) | (right >= target_lengths[pair])):
        raise SegkitError(
            f"{name}, line {pair[link] + 1}: the link {left[link]}-{right[link]} lies outside a "
            f"pair of {source_lengths[pair[link]]} and {target_lengths[pair[link]]} tokens. Links "
            "count from 0, source first, over the tokens that are trained on (see --tokenized)."
        )
    width = int(target_lengths.max(initial=1))
    cell = (offsets_of(source_lengths)[pair] + left) * width + right
    _, kept = np.unique(cell, return_index=True)
    return Links(left[kept], right[kept], offsets_of(np.bincount(pair[kept], minlength=len(lines))))


def format_links(links: Links) -> list[str]:
    written = list(map("{}-{}".format, links.source.tolist(), links.target.tolist()))
    return [" ".join(written[start:end]) for start, end in pairwise(links.offsets.tolist())]
