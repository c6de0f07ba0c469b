"""The HMM's probability of a word given its tags: by the word, its stem, its analyses, its letters.

Each level is interpolated with the next by Witten and Bell's weights.
"""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from segkit import toolkit
from segkit.toolkit import Floats, Ints, Longs, is_sorted, load_checked, ranges, require, spread
from segkit_arabic.grammar import ENCLITICS, PRONOUNS, SPLITS
from segkit_arabic.tables import Pos
from segkit_arabic.transducers import letter_numbers
from segkit_arabic.words import Words
from segkit_tagging.text import SpanKeys

UPOS = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
]  # fmt: skip

_FORMS_OF_A_POS = 50_000
"""Roughly how many forms the analyzer knows of an open part of speech."""
_OVERRULED = len(Pos)
"""The kind of a candidate without an analysis, where another of the word has one."""
_TRUST_IF_OVERRULED = 0.02
_WORD_WEIGHT = 0.8
_LONGEST_STEM = 24


class Emissions(NamedTuple):
    word_keys: Longs
    word_tags: Longs
    word_probabilities: Floats
    """Of a word and its split, given the tags of all its segments."""
    stem_keys: Longs
    stem_tags: Longs
    stem_probabilities: Floats
    new_stems: Floats
    """[the analyzer's part of speech, tag]: the probability of an unseen stem of that kind."""
    letter_model: Ints
    enclitics: Floats
    tag_counts: Longs

    @classmethod
    def of(cls, words: Words, chosen: Longs, upos: Longs, shapes: Longs) -> Self:
        """From tokens: their candidates, their stems' tags, and numbers for their tag sequences."""
        candidates = words.candidates
        word_keys, word_tags, firsts, counts = _count(_word_keys(words)[chosen], upos)
        by_word = counts / np.bincount(shapes)[shapes[firsts]]
        stem_keys, stem_tags, firsts, counts = _count(candidates.stem[chosen], upos)
        tag_counts = np.bincount(upos, minlength=len(UPOS)).astype(np.int64)
        tag_types = np.bincount(stem_tags, minlength=len(UPOS))
        totals = np.maximum(tag_counts + tag_types, 1)
        rare = firsts[counts <= 2]
        kinds = _members(_kind_sets(words)[chosen[rare]])
        by_kind = (kinds / kinds.sum(axis=1)[:, None]).T @ np.eye(len(UPOS))[upos[rare]] + 0.01
        letters = toolkit.estimate(_letters(words, chosen[firsts]), 3)
        return cls(
            word_keys,
            word_tags,
            by_word.astype(np.float32),
            stem_keys,
            stem_tags,
            (counts / totals[stem_tags]).astype(np.float32),
            by_kind / by_kind.sum(axis=0) * tag_types / totals,
            toolkit.compile_model(letters),
            _enclitic_shares(candidates.enclitic[chosen]),
            tag_counts,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_checked(
            folder,
            word_keys="int64 word",
            word_tags="int8 word",
            word_probabilities="float32 word",
            stem_keys="int64 stem",
            stem_tags="int8 stem",
            stem_probabilities="float32 stem",
            new_stems="float64 kind tag",
            letter_model="int32 cell",
            enclitics="float64 enclitic",
            tag_counts="int64 tag",
        )
        loaded = cls(*arrays)
        require(is_sorted(loaded.word_keys) and is_sorted(loaded.stem_keys), folder)
        require(toolkit.is_automaton(loaded.letter_model), folder)
        return loaded

    def probabilities(self, words: Words) -> Floats:
        """[candidate, tag of the stem]"""
        candidates, unknown = words.candidates, np.flatnonzero(words.pos_sets == 0)
        kind_sets = _kind_sets(words)
        sets, set_of = np.unique(kind_sets, return_inverse=True)
        table = (_members(sets) @ self.new_stems)[set_of]
        within_kind = np.full(len(table), 1 / _FORMS_OF_A_POS)
        letters = _letters(words, unknown)
        within_kind[unknown] = np.exp(toolkit.score_sentences(self.letter_model, letters))
        table *= within_kind[:, None]
        owner, entry = _matches(self.stem_keys, candidates.stem)
        trust = np.where(kind_sets[owner] == 1 << _OVERRULED, _TRUST_IF_OVERRULED, 1)
        table[owner, self.stem_tags[entry]] += trust * self.stem_probabilities[entry]

        table *= (1 - _WORD_WEIGHT) * self.enclitics[candidates.enclitic, None]
        owner, entry = _matches(self.word_keys, _word_keys(words))
        table[owner, self.word_tags[entry]] += _WORD_WEIGHT * self.word_probabilities[entry]
        return table


def _count(keys: Longs, upos: Longs) -> tuple[Longs, Longs, Longs, Longs]:
    """The distinct pairs in order: their keys, tags, first tokens and counts."""
    pairs, firsts, counts = np.unique(
        np.column_stack([keys, upos]), axis=0, return_index=True, return_counts=True
    )
    return pairs[:, 0].copy(), pairs[:, 1].astype(np.int8), firsts, counts


def _matches(known: Longs, keys: Longs) -> tuple[Longs, Longs]:
    """Each pair of a key and an equal known one, by their indices."""
    order = np.argsort(keys)  # Searching in order saves more than the sort costs.
    owner, entry = spread(
        *(np.searchsorted(known, keys[order], side) for side in ("left", "right"))
    )
    return order[owner], entry


def _word_keys(words: Words) -> Longs:
    text, candidates = words.text, words.candidates
    keys = SpanKeys(text.letters)(text.starts, text.ends)
    return keys[candidates.word] * (2 * len(SPLITS) + 1) + candidates.code


def _kind_sets(words: Words) -> Longs:
    """For each candidate, a bit for each of its parts of speech, or for UNKNOWN or _OVERRULED."""
    word = words.candidates.word
    analyzable = np.bincount(word, words.pos_sets)[word] > 0
    return np.where(
        words.pos_sets, words.pos_sets, 1 << np.where(analyzable, _OVERRULED, Pos.UNKNOWN)
    )


def _members(sets: Longs) -> Longs:
    return sets[:, None] >> np.arange(_OVERRULED + 1) & 1


def _letters(words: Words, chosen: Longs) -> toolkit.Sentences:
    """The stems as written, without the article, for the letter model."""
    candidates = words.candidates
    start, end = candidates.start[chosen], candidates.end[chosen]
    start = start + candidates.definite[chosen] * (2 - candidates.spelling[chosen])
    end = np.minimum(end, start + _LONGEST_STEM)
    letters = letter_numbers(words.text.letters[ranges(start, end - start)]) + toolkit.END + 1
    return toolkit.Sentences(letters.astype(np.int32), toolkit.offsets_of(end - start))


def _enclitic_shares(enclitics: Longs) -> Floats:
    """Each pronoun's share of all. Any other enclitic, and ني, has a tag to itself."""
    shared = np.isin(ENCLITICS, PRONOUNS) & (np.array(ENCLITICS) != "ني")
    counts = np.bincount(enclitics, minlength=len(ENCLITICS)) + 1
    return np.where(shared, counts / counts[shared].sum(), 1)
