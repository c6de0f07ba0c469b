"""Counts a treebank and a lexicon into the tables that candidates come from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

import segkit
from segkit.toolkit import HashTable, places_in_groups
from segkit_lemma.columns import (
    BY_CLASS,
    BY_ENDING,
    BY_FORM,
    BY_LEMMA,
    BY_NAME_ENDING,
    BY_RULE,
    CASING_BITS,
    IN_TEXT,
    LISTED,
    LONGEST_ENDING,
    SHARE_BITS,
)
from segkit_lemma.hashing import Array, Strings, encode, extend_all, hashes
from segkit_lemma.rules import LOWER, casing_of

Rows = tuple[Array, Array, Array]
"""Keys, values and notes."""

_RARE = 32  # Only forms with a lower count are like those that have to be guessed.
_PER_FORM, _PER_ENDING, _PER_RULE, _PER_LEMMA = 16, 16, 4, 4


class Entries(NamedTuple):
    """The distinct annotated words of a treebank, and the lemmas that the lexicon lists."""

    forms: Strings
    lemmas: Array
    casings: Array
    rules: Array
    cuts: Array
    general: Array
    """Whether the rule may serve other words: one that adds capitals may not."""
    analyses: Array
    classes: Array
    listed: Rows


def treebank_table(entries: Entries, counts: Array) -> HashTable:
    """The table for the part of the treebank in which the entries have these counts."""
    forms, analyses = hashes(entries.forms), entries.analyses
    _, form_numbers = np.unique(forms, return_inverse=True)
    form_counts = np.bincount(form_numbers, counts)[form_numbers]
    rare = (counts > 0) & (form_counts < _RARE) & entries.general
    lemma_values = (entries.classes << CASING_BITS) + entries.casings
    parts = [
        entries.listed,
        _ranked(extend_all(forms, BY_FORM), analyses, counts, _PER_FORM),
        _ranked(extend_all(entries.rules, BY_RULE), analyses, rare, _PER_RULE),
        _ranked(extend_all(entries.classes, BY_CLASS), analyses, rare, 1),
        _ranked(extend_all(entries.lemmas, BY_LEMMA), lemma_values, counts, _PER_LEMMA),
    ]
    kinds = np.where(entries.casings == LOWER, BY_ENDING, BY_NAME_ENDING)
    for length in range(LONGEST_ENDING + 1):
        usable = rare & (entries.cuts <= length) & (length < np.diff(entries.forms.offsets))
        keys = extend_all(hashes(entries.forms, length), kinds)
        parts.append(_ranked(keys, analyses, usable, _PER_ENDING))
    return HashTable.of(*map(np.concatenate, zip(*parts, strict=True)))


def _ranked(keys: Array, values: Array, counts: Array, most: int) -> Rows:
    """Each key's `most` frequent values. A note's count and share are logarithms to the base 2."""
    keys, values, counts = (array[counts > 0] for array in (keys, values, counts))
    distinct, numbers = np.unique(keys, return_inverse=True)
    pairs, pair_numbers = np.unique(numbers << 32 | values, return_inverse=True)
    weights = np.bincount(pair_numbers, counts)
    order = np.lexsort((-weights, pairs >> 32))
    owners, values, weights = pairs[order] >> 32, pairs[order] & 0xFFFFFFFF, weights[order]
    totals = np.bincount(numbers, counts)[owners]
    size = np.minimum(np.log2(totals).astype(np.int64) + 1, 6)
    share = np.minimum(np.ceil(np.log2(totals / weights)).astype(np.int64), 7)
    kept = places_in_groups(owners) < most
    return distinct[owners[kept]], values[kept], ((size << SHARE_BITS) + share)[kept]


def lexicon_table(forms: Sequence[str], rules: Sequence[int]) -> HashTable:
    """Each lower-case form's rules."""
    keys = extend_all(hashes(encode(forms)), BY_FORM)
    return HashTable.of(keys, np.array(rules), np.zeros_like(keys))


def listed_words(lemmas: Iterable[str], text: Iterable[str], lang: str | None) -> Rows:
    """The lexicon's lemmas with their casings, and a text's words, for the treebank's table."""
    distinct = list(dict.fromkeys(lemmas))
    lowered = [segkit.lower(lemma, lang) for lemma in distinct]
    words = sorted({segkit.lower(word, lang) for word in text})
    keys = [
        extend_all(hashes(encode(lowered)), BY_LEMMA),
        extend_all(hashes(encode(words)), IN_TEXT),
    ]
    values = [(LISTED << CASING_BITS) + casing_of(lemma) for lemma in distinct] + [0] * len(words)
    return np.concatenate(keys), np.array(values, np.int64), np.zeros(len(values))
