"""Buckwalter's analyzer: a prefix, a stem and a suffix whose categories all combine."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from segkit.toolkit import Flags, Longs, kernel
from segkit_arabic.candidates import Candidates, split_codes
from segkit_arabic.grammar import Spelling
from segkit_arabic.tables import AB, AC, BC, Tables, Traits, loose_keys, read_tables
from segkit_arabic.transducers import affix_pairs
from segkit_tagging.text import LaidOutWords, SpanKeys, find


class Analyses(NamedTuple):
    """Parallel arrays. A candidate may have any number of analyses."""

    candidate: Longs
    traits: Longs
    """[analysis, trait]"""
    respelled: Flags
    """Whether only a spelling variant of the word has this analysis."""
    stem: Longs
    """Its entry in the file of stems."""

    def trait(self, name: str) -> Longs:
        return self.traits[:, Traits._fields.index(name)].astype(np.int64)


def analyze(text: LaidOutWords, candidates: Candidates, folder: Path | None = None) -> Analyses:
    """The analyses of the text's words, by the tables in `folder` or else the installed ones.

    A word with no analysis as it is spelled gets those of its variants: another alef or seat of
    hamza, ي and ى mixed up, or a final ه for ة.
    """
    tables = read_tables(folder)
    word, traits, exact, stem = _look_up(tables, text, np.arange(len(text.starts)))
    known = np.bincount(word[exact], minlength=len(text.starts)) > 0
    retried = np.flatnonzero(~known & (text.letters[text.ends - 1] == ord("ه")))
    letters = text.letters.copy()
    letters[text.ends[retried] - 1] = ord("ة")
    more_words, more_traits, _, more_stems = _look_up(
        tables, text._replace(letters=letters), retried
    )
    word, traits = np.append(word, more_words), np.concatenate([traits, more_traits])
    exact = np.pad(exact, (0, len(more_words)))
    candidate = _candidate_of(text, candidates, word, traits)
    kept = np.flatnonzero((candidate >= 0) & (exact | ~known[word]))
    return Analyses(candidate[kept], traits[kept], ~exact[kept], np.append(stem, more_stems)[kept])


def _look_up(tables: Tables, text: LaidOutWords, words: Longs) -> tuple[Longs, Longs, Flags, Longs]:
    """For each analysis: its word, its traits, whether the spelling is exact, and its stem."""
    chosen = text._replace(starts=text.starts[words], ends=text.ends[words])
    word, start, end, prefix_form, suffix_form = affix_pairs(
        chosen, tables.prefix_forms, tables.suffix_forms
    )
    stem_form = find(tables.stem_keys, loose_keys(text.letters)(start, end))
    pairs = np.flatnonzero(stem_form >= 0)
    forms = np.column_stack([prefix_form, stem_form, suffix_form])[pairs]
    row, prefix, stem, suffix = _compatible_entries(tables, forms).T
    front, middle = tables.prefixes.traits.take(prefix, 0), tables.stems.traits.take(stem, 0)
    traits = np.maximum(np.maximum(front, middle), tables.suffixes.traits.take(suffix, 0))
    traits[:, 0] = front[:, 0] + middle[:, 0]  # Some stems hold a proclitic of their own.
    exact = SpanKeys(text.letters)(start[pairs], end[pairs])[row] == tables.stems.keys[stem]
    return words[word[pairs[row]]], traits, exact, tables.stems.places[stem]


def _compatible_entries(tables: Tables, forms: Longs) -> Longs:
    """For rows of the three forms: each fitting combination, as its row and its three entries."""
    found = np.empty((4 * len(forms), 4), np.int64)
    lexicons = tables.prefixes[:2], tables.stems[:2], tables.suffixes[:2]
    while (count := _combine(forms, *lexicons, tables.compatible, found)) > len(found):
        found = np.empty((count, 4), np.int64)
    return found[:count]


@kernel
def _combine(
    forms: Longs,
    prefixes: tuple[Longs, Longs],
    stems: tuple[Longs, Longs],
    suffixes: tuple[Longs, Longs],
    compatible: Flags,
    found: Longs,
) -> int:
    """Count all combinations, and write as many as `found` holds."""
    prefix_firsts, prefix_categories = prefixes
    stem_firsts, stem_categories = stems
    suffix_firsts, suffix_categories = suffixes
    count = 0
    for row in range(len(forms)):
        before, middle, after = forms[row, 0], forms[row, 1], forms[row, 2]
        for stem in range(stem_firsts[middle], stem_firsts[middle + 1]):
            for suffix in range(suffix_firsts[after], suffix_firsts[after + 1]):
                stem_kind, suffix_kind = stem_categories[stem], suffix_categories[suffix]
                if not compatible[BC, stem_kind, suffix_kind]:
                    continue
                for prefix in range(prefix_firsts[before], prefix_firsts[before + 1]):
                    kind = prefix_categories[prefix]
                    if compatible[AB, kind, stem_kind] and compatible[AC, kind, suffix_kind]:
                        if count < len(found):
                            found[count, 0], found[count, 1] = row, prefix
                            found[count, 2], found[count, 3] = stem, suffix
                        count += 1
    return count


def _candidate_of(text: LaidOutWords, candidates: Candidates, word: Longs, traits: Longs) -> Longs:
    """The tables mark a changed spelling by category, also where the letters show none."""
    proclitics, enclitic, spelling = traits[:, :3].astype(np.int64).T
    codes = split_codes(text, word, text.starts[word] + proclitics, text.ends[word] - enclitic)
    respelled = candidates.find(word, codes + spelling)
    as_written = candidates.find(word, codes + Spelling.AS_WRITTEN)
    return np.where(respelled >= 0, respelled, as_written)
