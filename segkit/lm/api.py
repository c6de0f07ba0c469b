"""`segkit lm train` and `lm score` as functions."""

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from segkit.errors import SegkitError
from segkit.lm.files import (
    MAX_ORDER,
    LanguageModel,
    check_replaceable_model,
    read_language_model,
    write_language_model,
)
from segkit.text.language import language_of
from segkit.text.letters import find_letters
from segkit.text.paths import source_name
from segkit.text.reader import Source, read_lines
from segkit.text.structured.fields import in_role
from segkit.text.tokenize import plain_tokens
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.formats.arpa import LN_10
from segkit_decoder.lm.automaton import compile_model, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.lm.tables import for_text
from segkit_decoder.sentences import UNKNOWN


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
    check_replaceable_model(path, text)
    lines = read_lines(in_role(text, None, lang), encoding)
    letters = find_letters(lines)
    tokens = list(filter(None, plain_tokens(lines, lang, tokenized, letters)))
    sentences = vocabulary.encode(_not_empty(tokens, text), grow=True)
    model = LanguageModel(estimate(sentences, order), tokenized, lang, letters)
    write_language_model(path, model, vocabulary)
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
    tokens = plain_tokens(lines, stored.lang, tokenized or stored.tokenized, stored.letters)
    sentences = vocabulary.encode(_not_empty(list(filter(None, tokens)), text))
    logs = score_tokens(compile_model(for_text(stored.ngrams, sentences)), sentences).astype(
        np.float64
    )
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


def _not_empty(sentences: list[list[str]], text: Source) -> list[list[str]]:
    if not sentences:
        raise SegkitError(f"There are no words in {source_name(text)}. Check the file.")
    return sentences
