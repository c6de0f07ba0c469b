"""Language models as files of their own: ARPA, or segkit's arrays in one archive."""

import json
import logging
import os
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydantic
from xopen import xopen

from segkit.errors import SegkitError
from segkit.storage import new_file
from segkit.text.language import language_of
from segkit.text.reader import Source, read_batches, read_lines, source_name
from segkit.text.vocabulary import Vocabulary
from segkit.translation.arpa import read_arpa, write_arpa
from segkit.translation.tokens import plain_tokens
from segkit_decoder.lm.automaton import compile_model, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.lm.rows import LN_10
from segkit_decoder.lm.tables import order_starts
from segkit_decoder.sentences import RESERVED, UNKNOWN

FORMAT, MAX_ORDER = 1, 10
_ARPA_NAME = re.compile(r"\.arpa(?:\.(gz|xz|bz2))?$", re.IGNORECASE)
_TOKENIZING = "# segkit format 1: tokenize and lower-case text for this model, as language "
"""With a language code or `none`, the comment that opens an ARPA file made from raw text."""


class LanguageModel(NamedTuple):
    ngrams: Ngrams
    tokenized: bool
    """Whether it takes tokens as they are, as all models of other tools do."""
    lang: str | None


class _Details(pydantic.BaseModel):
    """What an archive holds beside its n-grams."""

    format: int
    tokenized: bool
    lang: str | None
    tokens: list[str]


@dataclass(frozen=True)
class Perplexity:
    """How well a model predicts a text. Each sentence's end is predicted too, but is no word."""

    perplexity: float
    perplexity_without_unknown: float
    sentences: int
    words: int
    unknown_words: int
    unknown_rate: float
    """In percent of the words."""
    lines: list[float | None] = field(repr=False)
    """The log10 probability of each line; None for a blank one."""


def lm_train(
    text: Source,
    output: str | os.PathLike[str],
    *,
    order: int = 5,
    lang: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
) -> None:
    """Estimate a modified Kneser-Ney model. It is written as ARPA if `output` ends in `.arpa`."""
    path, lang, vocabulary = Path(output), language_of(text, lang), Vocabulary()
    if not 1 <= order <= MAX_ORDER:
        raise SegkitError(f"--order is {order}. Choose one from 1 to {MAX_ORDER}.")
    _check_replaceable(path, text)
    tokens = list(filter(None, plain_tokens(read_lines(text, encoding), lang, tokenized)))
    sentences = vocabulary.encode(_not_empty(tokens, text), grow=True)
    model = LanguageModel(estimate(sentences, order), tokenized, lang)
    with new_file(path) as draft:
        if arpa := _ARPA_NAME.search(path.name.lower()):
            _write_arpa(draft, arpa[1], model, vocabulary)
        else:
            _write_archive(draft, model, vocabulary)
    logging.getLogger("segkit").info(
        f"Wrote {len(model.ngrams.word):,} n-grams from {len(sentences.tokens):,} words."
    )


def lm_score(
    model: str | os.PathLike[str],
    text: Source,
    *,
    tokenized: bool = False,
    encoding: str = "utf-8",
) -> Perplexity:
    """Score `text`, tokenized as the model's own text was. Blank lines count for nothing."""
    lines, vocabulary = read_lines(text, encoding), Vocabulary()
    stored = read_language_model(Path(model), vocabulary)
    tokens = plain_tokens(lines, stored.lang, tokenized or stored.tokenized)
    sentences = vocabulary.encode(_not_empty(list(filter(None, tokens)), text))
    logs = score_tokens(compile_model(stored.ngrams), sentences).astype(np.float64)
    known = np.insert(sentences.tokens != UNKNOWN, sentences.offsets[1:], True)
    totals = np.add.reduceat(logs / LN_10, sentences.offsets[:-1] + np.arange(sentences.size))
    remaining, unknown = iter(totals.tolist()), int((~known).sum())
    return Perplexity(
        perplexity=float(np.exp(-logs.mean())),
        perplexity_without_unknown=float(np.exp(-logs[known].mean())),
        sentences=sentences.size,
        words=len(sentences.tokens),
        unknown_words=unknown,
        unknown_rate=100 * unknown / len(sentences.tokens),
        lines=[next(remaining) if line else None for line in tokens],
    )


def read_language_model(path: Path, vocabulary: Vocabulary) -> LanguageModel:
    """A model in either format, whatever its name. Its words are added to `vocabulary`."""
    if _is_archive(path):
        return _read_archive(path, vocabulary)
    ngrams, comment = read_arpa(path, vocabulary), next(read_batches(path), [""])[0]
    if not comment.startswith(_TOKENIZING):
        return LanguageModel(ngrams, True, None)
    lang = comment.removeprefix(_TOKENIZING)
    return LanguageModel(ngrams, False, None if lang == "none" else lang)


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def _check_replaceable(path: Path, text: Source) -> None:
    """Only an earlier model may be overwritten."""
    if path.resolve() == Path(source_name(text)).resolve():
        raise SegkitError(f"{path} is the text itself. Name another file for the model.")
    if path.exists() and not (path.is_file() and _is_empty_or_model(path)):
        raise SegkitError(f"{path} exists and is not a language model. Name another file.")


def _is_empty_or_model(path: Path) -> bool:
    try:
        if _is_archive(path):
            with zipfile.ZipFile(path) as archive:
                return "log_backoff.npy" in archive.namelist()
        opening = next(read_batches(path, raw=True), None)
        return opening is None or "\\data\\" in opening
    except (SegkitError, zipfile.BadZipFile):
        return False


def _not_empty(sentences: list[list[str]], text: Source) -> list[list[str]]:
    if not sentences:
        raise SegkitError(f"There are no words in {source_name(text)}. Check the file.")
    return sentences


def _write_arpa(
    path: Path, compression: str | None, model: LanguageModel, vocabulary: Vocabulary
) -> None:
    with xopen(path, "wb", threads=0, format=compression) as file:
        if not model.tokenized:
            file.write(f"{_TOKENIZING}{model.lang or 'none'}\n".encode())
        write_arpa(file, model.ngrams, vocabulary.tokens)


def _write_archive(path: Path, model: LanguageModel, vocabulary: Vocabulary) -> None:
    tokens = vocabulary.tokens[RESERVED:]
    details = _Details(format=FORMAT, tokenized=model.tokenized, lang=model.lang, tokens=tokens)
    written = details.model_dump_json().encode()
    with path.open("wb") as file:
        np.savez(file, details=np.frombuffer(written, np.uint8), **model.ngrams._asdict())


def _read_archive(path: Path, vocabulary: Vocabulary) -> LanguageModel:
    damaged = SegkitError(f"{path} is damaged or is no language model. Copy or train it again.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            # A packed member could expand beyond all memory, and segkit writes none.
            if any(member.compress_type for member in archive.zip.infolist()):
                raise damaged
            written = json.loads(archive["details"].tobytes())
            if written["format"] > FORMAT:
                raise SegkitError(f"{path} was written by a later release. Upgrade segkit.")
            details = _Details.model_validate(written)
            ngrams = Ngrams._make(np.asarray(archive[name]) for name in Ngrams._fields)
    except SegkitError:
        raise
    except Exception as error:  # zipfile and numpy raise a dozen kinds for a damaged archive.
        raise damaged from error
    own = vocabulary.encode([details.tokens], grow=True).tokens
    ids = np.concatenate([np.arange(RESERVED, dtype=np.int32), own])
    if len(set(details.tokens)) < len(own) or not _are_ngrams(ngrams, len(ids)):
        raise damaged
    return LanguageModel(ngrams._replace(word=ids[ngrams.word]), details.tokenized, details.lang)


def _are_ngrams(ngrams: Ngrams, words: int) -> bool:
    """Whether `compile_model` can take them: rows come by length, each after its context."""
    context, word, *logs = ngrams
    kinds = map(np.dtype, (np.int32, np.int32, np.float32, np.float32))
    if [(own.shape, own.dtype) for own in ngrams] != [((word.size,), kind) for kind in kinds]:
        return False
    if not ((context >= NO_CONTEXT) & (context < np.arange(len(word)))).all():
        return False
    starts = order_starts(ngrams)
    return bool(
        ((word >= 0) & (word < words)).all()
        and all(np.isfinite(own).all() for own in logs)
        and UNKNOWN in word[context == NO_CONTEXT]
        and len(starts) <= MAX_ORDER + 1
        and all(
            context[first:end].min() >= shorter
            for shorter, first, end in zip(starts, starts[1:], starts[2:], strict=False)
        )
    )
