"""Word pairs that translate each other, as Sharman lists them in his figures 3 and 4."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segkit.alignment.api import learn_pairs
from segkit.errors import SegkitError
from segkit.text.language import language_of
from segkit.text.paths import source_name
from segkit.text.reader import Source, read_lines
from segkit.text.tokenize import plain_tokens
from segkit_decoder.align.aligner import Learned
from segkit_decoder.sentences import UNKNOWN, Doubles

_ORDERS = ("information", "probability")


class GlossaryEntry(NamedTuple):
    source: str
    target: str
    information: float
    """Mutual information in bits: log2 of p(target | source) / p(target)."""
    probability: float
    """p(target | source)."""
    links: float
    """How often the two are expected to be linked in the text."""


def glossary(
    source: Source,
    target: Source,
    *,
    by: str = "information",
    words: Sequence[str] = (),
    top: int | None = None,
    min_links: float | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[GlossaryEntry]:
    """Pairs by falling mutual information, or each source word's translations by probability.

    By probability, frequent source words come first, and `top` counts the entries of each.
    `words` keeps only these source words. `min_links` is 5 by information and else 0.5.
    """
    if by not in _ORDERS:
        raise SegkitError(f"Cannot order a glossary by {by!r}. Use {' or '.join(_ORDERS)}.")
    if top is not None and top < 1:
        raise SegkitError(f"--top is {top}. Give 1 or more.")
    if isinstance(words, str):
        raise SegkitError(f"`words` must be a list, such as [{words!r}].")
    langs = [language_of(source, source_lang), language_of(target, target_lang)]
    model, learned = learn_pairs(source, target, langs, tokenized, encoding, threads)
    sources, targets = model.vocabularies
    given, information, probability = learned.source_words, *_measures(learned)
    kept = learned.pairs >= (
        (5 if by == "information" else 0.5) if min_links is None else min_links
    )
    if words:
        tokens = plain_tokens(read_lines(words), langs[0], tokenized, model.letters[0])
        wanted = sources.encode(tokens)
        for word, ids in zip(words, wanted.rows(), strict=True):
            if not ids or UNKNOWN in ids:
                raise SegkitError(f"{word!r} is not in {source_name(source)}. Check the word.")
        kept &= np.isin(given, wanted.tokens)
    rows = np.flatnonzero(kept)
    if by == "information":
        rows = rows[np.argsort(-information[rows], kind="stable")][:top]
    else:
        frequency = learned.source_frequencies[given[rows]]
        rows = rows[np.lexsort((-probability[rows], given[rows], -frequency))]
        _, firsts, groups = np.unique(given[rows], return_index=True, return_inverse=True)
        rows = rows[np.arange(len(rows)) - firsts[groups] < (top or len(rows))]
    columns = given, learned.target_words, information, probability, learned.pairs
    return [
        GlossaryEntry(sources.tokens[left], targets.tokens[right], *figures)
        for left, right, *figures in zip(*(own[rows].tolist() for own in columns), strict=True)
    ]


def _measures(learned: Learned) -> tuple[Doubles, Doubles]:
    """Each pair's mutual information and probability, from the expected links."""
    by_source, by_target = (
        np.bincount(side, learned.pairs)[side]
        for side in (learned.source_words, learned.target_words)
    )
    probability = learned.pairs / by_source
    return np.log2(probability * learned.pairs.sum(dtype=np.float64) / by_target), probability
