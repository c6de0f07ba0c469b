"""Word alignment of text, and the aligner's folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import pydantic

from segkit.alignment.links import format_links
from segkit.alignment.stems import productive_prefixes, stem_classes
from segkit.errors import SegkitError
from segkit.storage import formats
from segkit.storage.files import load_arrays, save_arrays
from segkit.storage.folders import check_replaceable, new_folder, open_folder
from segkit.text.language import is_same_language, language_of
from segkit.text.letters import find_letters
from segkit.text.reader import Source, read_sides
from segkit.text.tokenize import plain_tokens
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.align.aligner import Aligner, Learned
from segkit_decoder.align.symmetrize import HEURISTICS
from segkit_decoder.resources import Resources
from segkit_decoder.sentences import Links, Sentences

_SIDES = ("source", "target")


@dataclass
class AlignerModel:
    """How an aligner reads text, by side, and what it has learned if it was saved."""

    tokenized: bool
    langs: list[str | None]
    vocabularies: list[Vocabulary] = field(default_factory=lambda: [Vocabulary(), Vocabulary()])
    prefixes: list[list[str]] = field(default_factory=list)
    learned: Learned | None = None
    letters: list[str] = field(default_factory=list)


class _Details(pydantic.BaseModel):
    """What a saved aligner's manifest says."""

    tokenized: bool
    langs: tuple[str | None, str | None]
    prefixes: tuple[list[str], list[str]]
    letters: tuple[str, str] = ("", "")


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

    The aligner learns from this text, unless `model` names a saved one. `save` is where to save it.
    """
    _check_options(symmetrize, threshold, save, model)
    langs = [language_of(source, source_lang), language_of(target, target_lang)]
    known = _load(Path(model), langs, tokenized) if model else AlignerModel(tokenized, langs)
    aligner = _aligner(_read(source, target, known, encoding), known, Resources(threads))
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
    heuristic: str,
    resources: Resources,
) -> Links:
    """The links from which translation models learn best, sorted by source, then target."""
    untrained = AlignerModel(True, [None, None], [source_vocabulary, target_vocabulary])
    # Fewer passes and a lower threshold leave more links, which is worse by error rate only.
    aligner = _aligner([source, target], untrained, resources)
    return aligner.train(model_one_passes=3, hmm_passes=3).links(heuristic, threshold=0.3)


def learn_pairs(
    source: Source,
    target: Source,
    langs: list[str | None],
    tokenized: bool,
    encoding: str,
    threads: int | None,
) -> tuple[AlignerModel, Learned]:
    """Each side's words, and how often `align` expects each pair of them to be linked."""
    model = AlignerModel(tokenized, langs)
    aligner = _aligner(_read(source, target, model, encoding), model, Resources(threads))
    return model, aligner.train().learned()


def _read(source: Source, target: Source, model: AlignerModel, encoding: str) -> list[Sentences]:
    texts = read_sides(source, [target], model.langs, encoding)
    model.letters = model.letters or list(map(find_letters, texts))
    sides = zip(texts, model.langs, model.letters, model.vocabularies, strict=True)
    return [
        vocabulary.encode(plain_tokens(lines, lang, model.tokenized, letters), grow=True)
        for lines, lang, letters, vocabulary in sides
    ]


def _aligner(sides: list[Sentences], model: AlignerModel, resources: Resources) -> Aligner:
    model.prefixes = model.prefixes or list(map(productive_prefixes, model.vocabularies))
    source_classes, target_classes = map(stem_classes, model.vocabularies, model.prefixes)
    return Aligner(
        *sides,
        source_classes=source_classes,
        target_classes=target_classes,
        learned=model.learned,
        resources=resources,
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
        check_replaceable(save, formats.ALIGNER)


def _save(folder: Path, model: AlignerModel, learned: Learned) -> None:
    details = {"tokenized": model.tokenized, "langs": model.langs, "prefixes": model.prefixes}
    with new_folder(folder, formats.ALIGNER, **details, letters=model.letters) as draft:
        save_arrays(draft, learned._asdict())
        for side, vocabulary in zip(_SIDES, model.vocabularies, strict=True):
            vocabulary.save(draft / f"{side}.json")


def _load(folder: Path, langs: list[str | None], tokenized: bool) -> AlignerModel:
    damaged = SegkitError(f"{folder} is damaged. Copy or train it again.")
    try:
        details = _Details.model_validate(open_folder(folder, formats.ALIGNER))
    except pydantic.ValidationError as error:
        raise damaged from error
    for side, given, own in zip(_SIDES, langs, details.langs, strict=True):
        if given and own and not is_same_language(given, own):
            raise SegkitError(
                f"The {side} language of {folder} is {own}, but that of the text is {given}. "
                f"Check the order of the files, or give --{side}-lang {own}."
            )
    vocabularies = [Vocabulary.load(folder / f"{side}.json") for side in _SIDES]
    learned = Learned._make(load_arrays(folder, *Learned._fields))
    if not learned.fits(*map(len, vocabularies)):
        raise damaged
    tokenized = tokenized or details.tokenized
    langs, prefixes, letters = list(details.langs), list(details.prefixes), list(details.letters)
    return AlignerModel(tokenized, langs, vocabularies, prefixes, learned, letters)
