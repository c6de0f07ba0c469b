"""The steps that all methods share: from words to their candidates, and from a choice to tokens."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import segkit
from segkit.toolkit import Flags, Longs
from segkit_arabic.candidates import candidates_of
from segkit_arabic.grammar import SPLITS
from segkit_arabic.schemes import SCHEMES, tokens_of
from segkit_arabic.tables import Pos
from segkit_tagging.text import LaidOutWords, lay_out_words, union, word_keys

if TYPE_CHECKING:
    from segkit_arabic.analyzer import Analyses

_FUNCTION_WORDS = sum(
    1 << pos for pos in (Pos.PREPOSITION, Pos.CONJUNCTION, Pos.PRONOUN, Pos.DETERMINER)
)
_AFTER_AL_IN_ALLAH = word_keys(["له", "لهم"])


def plain(words: Sequence[str]) -> list[str]:
    """Without diacritics, which tokenized text may still have, and with Arabic kaf and ya."""
    stripped = segkit.normalize(" ".join(words)).replace("ک", "ك").replace("ی", "ي").split(" ")
    return [new or old for new, old in zip(stripped, words, strict=False)]


class Words:
    """Plain words with their candidate splits and, on demand, their analyses."""

    def __init__(self, text: LaidOutWords, tables: Path | None = None) -> None:
        self.text, self._tables = text, tables
        self.candidates = candidates_of(text)

    @classmethod
    def of(cls, words: Sequence[str], tables: Path | None = None) -> "Words":
        return cls(lay_out_words(plain(words)), tables)

    @cached_property
    def analyses(self) -> "Analyses":
        from segkit_arabic.analyzer import analyze  # It loads numba, which fst can do without.

        return analyze(self.text, self.candidates, self._tables)

    @cached_property
    def pos_sets(self) -> Longs:
        """For each candidate, a bit for each part of speech that the analyzer finds for it."""
        return self._pos_sets(np.ones(len(self.analyses.candidate), bool))

    def _pos_sets(self, counted: Flags) -> Longs:
        bits = counted << self.analyses.trait("pos")
        return union(self.analyses.candidate, bits, len(self.candidates.word))

    def articles(self) -> Flags:
        """For each candidate, whether its stem begins with the article.

        An ال is the article unless the analyzer knows the word only without one (التزام), or
        also as a function word (الذي) or a verb of form VIII (التقى).
        """
        candidates, marked = self.candidates, self.analyses.trait("article") > 0
        form_eight = self.text.letters[candidates.start + 2] == ord("ت")
        rival = self.pos_sets & (_FUNCTION_WORDS | form_eight << Pos.PERFECT) > 0
        possible = (self._pos_sets(marked) > 0) | (self.pos_sets == 0)
        allah = np.isin(candidates.stem, _AFTER_AL_IN_ALLAH)
        articles: Flags = candidates.definite & possible & ~rival & ~allah
        return articles

    def tokens(self, chosen: Longs, scheme: str, normalize: bool) -> list[list[str]]:
        """The tokens of each chosen candidate. Equal choices share one list."""
        used = np.bincount(chosen, minlength=len(self.candidates.word)) > 0
        kinds = self.candidates.code * 2 + (SCHEMES[scheme].article and self.articles())
        words = map(self.text.words.__getitem__, self.candidates.word[used].tolist())
        tokens = [
            _tokens(word, kind, scheme, normalize) if kind or normalize else [word]
            for word, kind in zip(words, kinds[used].tolist(), strict=True)
        ]
        return list(map(tokens.__getitem__, (np.cumsum(used) - 1)[chosen].tolist()))


@lru_cache(maxsize=1 << 16)
def _tokens(word: str, kind: int, scheme: str, normalize: bool) -> list[str]:
    return tokens_of(word, SPLITS[kind // 2], kind % 2 == 1, SCHEMES[scheme], normalize)
