"""All splits of some words that the clitic grammar allows. Each method chooses among them."""

from typing import NamedTuple

import numpy as np

from segkit.toolkit import Flags, Longs, best_in_groups
from segkit_arabic.grammar import (
    CLOSED,
    ENCLITICS,
    ENDINGS,
    FUTURE,
    IMPERFECT_LETTERS,
    NORMALIZED,
    PARTICLES,
    PROCLITICS,
    SPLITS,
    CliticSplit,
    Spelling,
)
from segkit_arabic.transducers import Affixes, affix_pairs, letter_numbers, translated
from segkit_tagging.text import LaidOutWords, SpanKeys, code_points, find, word_keys

_PREFIXES = Affixes(PROCLITICS)
_SUFFIXES = Affixes(ENCLITICS, from_end=True)
_CLOSED = {
    length: np.sort(word_keys([host + tail for host, tail in CLOSED if len(tail) == length]))
    for length in (1, 2, 3)
}


class Candidates(NamedTuple):
    """Parallel arrays, sorted by word and code. Each word has at least the split of code 0."""

    word: Longs
    code: Longs
    """An index into SPLITS."""
    start: Longs
    end: Longs
    """Where the stem is in the text."""
    proclitics: Longs
    enclitic: Longs
    """Indices into PROCLITICS and ENCLITICS."""
    definite: Flags
    """Whether the restored stem looks as if it had the article."""
    stem: Longs
    """The key of the restored stem without that ال, with alef and ya normalized."""

    @property
    def spelling(self) -> Longs:
        return self.code % len(Spelling)

    @property
    def cuts(self) -> Longs:
        """The same for the candidates that differ in spelling alone."""
        cuts: Longs = self.word * len(SPLITS) + self.code - self.spelling
        return cuts

    def find(self, words: Longs, codes: Longs) -> Longs:
        """Which candidate each word's split is, or -1 where the grammar forbids it."""
        return find(self.word * len(SPLITS) + self.code, words * len(SPLITS) + codes)

    def best(self, scores: Longs) -> Longs:
        """For each word, its first candidate with the highest score."""
        return best_in_groups(self.word, scores)


def split_codes(text: LaidOutWords, word: Longs, start: Longs, end: Longs) -> Longs:
    """The codes of the splits that leave these stems as written."""
    prefix, suffix = start - text.starts[word], text.ends[word] - end
    return prefix * CliticSplit(prefix=1).code + suffix * CliticSplit(suffix=1).code


def among(letters: Longs, wanted: str) -> Flags:
    table = np.zeros(64, bool)
    table[letter_numbers(code_points(wanted))] = True
    return table[letter_numbers(letters)]


def candidates_of(text: LaidOutWords) -> Candidates:
    pairs = affix_pairs(text, _PREFIXES, _SUFFIXES)
    legal = _legal(text, *pairs)
    word, start, end, proclitics, enclitic = (column[legal] for column in pairs)
    pair, spelling = np.nonzero(_spellings(text, start, end, proclitics, enclitic))
    word, start, end = word[pair], start[pair], end[pair]
    code = split_codes(text, word, start, end) + spelling
    stems = _stems(text, start, end, spelling, enclitic[pair])
    return Candidates(word, code, start, end, proclitics[pair], enclitic[pair], *stems)


def _legal(
    text: LaidOutWords, word: Longs, start: Longs, end: Longs, proclitics: Longs, enclitic: Longs
) -> Flags:
    first, last, length = text.letters[start], text.letters[end - 1], end - start
    particle = (proclitics > 0) & ~among(text.letters[start - 1], "وف")
    future = particle & among(text.letters[start - 1], FUTURE)
    front = (proclitics == 0) | ~among(first, "ةىءؤئ")
    front &= ~future | (among(first, IMPERFECT_LETTERS) & (length > 2))
    back = (enclitic == 0) | ~among(last, "ةى")
    restricted = np.flatnonzero((length == 1) | (enclitic >= ENCLITICS.index(PARTICLES[0])))
    word_end = text.ends[word[restricted]]
    keys = SpanKeys(text.letters)(start[restricted], word_end)
    listed = np.zeros(len(restricted), bool)
    for suffix, known in _CLOSED.items():
        listed |= (word_end - end[restricted] == suffix) & (find(known, keys) >= 0)
    back[restricted] = listed & ~(particle[restricted] & among(first[restricted], "بل"))
    legal: Flags = (front & back) | ((proclitics == 0) & (enclitic == 0))
    return legal


def _spellings(
    text: LaidOutWords, start: Longs, end: Longs, proclitics: Longs, enclitic: Longs
) -> Flags:
    """[pair, spelling]"""
    possible = np.ones((len(start), len(Spelling)), bool)
    two_lams = among(text.letters[start - 1], "ل") & among(text.letters[start], "ل")
    possible[:, Spelling.ALEF_LAM] = two_lams & (proclitics > 0) & (enclitic == 0)
    possible[:, Spelling.ALEF] = possible[:, Spelling.ALEF_LAM] & (end - start > 2)
    for spelling, (written, _) in ENDINGS.items():
        possible[:, spelling] = among(text.letters[end - 1], written) & (enclitic > 0)
    return possible


def _stems(
    text: LaidOutWords, start: Longs, end: Longs, spelling: Longs, enclitic: Longs
) -> tuple[Flags, Longs]:
    written_article = (text.letters[start] == ord("ا")) & (text.letters[start + 1] == ord("ل"))
    written_article &= (end - start > 3) & (enclitic == 0)
    definite = written_article | (spelling == Spelling.ALEF) | (spelling == Spelling.ALEF_LAM)
    dropped, added = np.zeros((2, len(Spelling)), np.int64)
    for kind, (_, restored) in ENDINGS.items():
        dropped[kind], added[kind] = len(restored) == 1, ord(restored[-1].translate(NORMALIZED))
    start = start + 2 * written_article + (spelling == Spelling.ALEF)
    keys = SpanKeys(translated(text.letters, NORMALIZED))
    return definite, keys.followed_by(start, end - dropped[spelling], added[spelling])
