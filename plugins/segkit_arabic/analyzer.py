"""Buckwalter's analyzer: a prefix, a stem and a suffix whose categories all combine."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from segkit_arabic.candidates import Candidates, among, split_codes
from segkit_arabic.grammar import Spelling
from segkit_arabic.tables import Lexicon, Tables, Traits, read_tables
from segkit_arabic.transducers import affix_pairs
from segkit_tagging.text import Flags, Longs, SpanKeys, Text, find

# Tried in turn on a word that is still unknown: its last letter and what may have been meant.
# Each also takes the hamza off every alef, since the tables list such stems both ways.
_VARIANTS = (("ى", "ي"), ("ي", "ى"), ("ه", "ة"))


class Analyses(NamedTuple):
    """Parallel arrays, sorted by candidate. A candidate may have any number of analyses."""

    candidate: Longs
    traits: Longs
    """[analysis, trait]"""
    respelled: Flags
    """Whether only a spelling variant of the word has this analysis."""

    def trait(self, name: str) -> Longs:
        return self.traits[:, Traits._fields.index(name)].astype(np.int64)


def union(groups: Longs, bits: Longs, size: int) -> Longs:
    sets = np.zeros(size, np.int64)
    np.bitwise_or.at(sets, groups, bits)
    return sets


def analyze(text: Text, candidates: Candidates, folder: Path | None = None) -> Analyses:
    """The analyses of the text's words, by the tables in `folder` or else the installed ones."""
    tables = read_tables(folder)
    word, traits = _look_up(tables, text, np.arange(len(text.starts)))
    exact = len(word)
    plain = np.where(among(text.letters, "أإآ"), ord("ا"), text.letters)
    for number, (written, meant) in enumerate(_VARIANTS):
        unknown = np.bincount(word, minlength=len(text.starts)) == 0
        ending = text.letters[text.ends - 1] == ord(written)
        letters = plain.copy()
        letters[text.ends[ending] - 1] = ord(meant)
        retried = np.flatnonzero(unknown & (ending | (number == 0)))
        more = _look_up(tables, text._replace(letters=letters), retried)
        word, traits = np.concatenate([word, more[0]]), np.concatenate([traits, more[1]])
    candidate = _candidate_of(text, candidates, word, traits)
    order = np.argsort(candidate, kind="stable")
    order = order[candidate[order] >= 0]
    return Analyses(candidate[order], traits[order], order >= exact)


def _look_up(tables: Tables, text: Text, words: Longs) -> tuple[Longs, Longs]:
    """For each analysis of these words, its word and its traits."""
    chosen = text._replace(starts=text.starts[words], ends=text.ends[words])
    word, start, end, prefix_form, suffix_form = affix_pairs(
        chosen, tables.prefix_forms, tables.suffix_forms
    )
    stem_form = find(tables.stem_keys, SpanKeys(text.letters)(start, end))
    pair = np.flatnonzero(stem_form >= 0)
    owner, stem = tables.stems.entries(stem_form[pair])
    pair = pair[owner]

    owner, suffix = tables.suffixes.entries(suffix_form[pair])
    fit = _combine(tables.stem_suffix, tables.stems, stem[owner], tables.suffixes, suffix)
    pair, stem, suffix = pair[owner[fit]], stem[owner[fit]], suffix[fit]

    owner, prefix = tables.prefixes.entries(prefix_form[pair])
    fit = _combine(tables.prefix_stem, tables.prefixes, prefix, tables.stems, stem[owner])
    fit &= _combine(tables.prefix_suffix, tables.prefixes, prefix, tables.suffixes, suffix[owner])
    owner, prefix = owner[fit], prefix[fit]

    front, middle = tables.prefixes.traits[prefix], tables.stems.traits[stem[owner]]
    traits = np.maximum(np.maximum(front, middle), tables.suffixes.traits[suffix[owner]])
    traits[:, 0] = front[:, 0] + middle[:, 0]  # Some stems hold a proclitic of their own.
    return words[word[pair[owner]]], traits


def _combine(table: Flags, left: Lexicon, lefts: Longs, right: Lexicon, rights: Longs) -> Flags:
    return table[left.categories[lefts], right.categories[rights]]


def _candidate_of(text: Text, candidates: Candidates, word: Longs, traits: Longs) -> Longs:
    """The tables mark a changed spelling by category, also where the letters show none."""
    proclitics, enclitic, spelling = traits[:, :3].astype(np.int64).T
    codes = split_codes(text, word, text.starts[word] + proclitics, text.ends[word] - enclitic)
    respelled = candidates.index(word, codes + spelling)
    as_written = candidates.index(word, codes + Spelling.AS_WRITTEN)
    return np.where(respelled >= 0, respelled, as_written)
