"""Segmenters that learn nothing."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import pydantic
import regex

import segkit

_UNSPACED = ("zh", "ja")
_COMBINING = regex.compile(r"\p{M}")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_IDEOGRAPH_OR_RUN = regex.compile(rf"[{_IDEOGRAPH}]\p{{M}}*|[^{_IDEOGRAPH}]+")


class Tok(segkit.WordSegmenter):
    """Split off punctuation and nothing else: the baseline."""

    name = "tok"

    def segment_word(self, word: str) -> list[str]:
        return [word]


class Chars(segkit.WordSegmenter):
    """Split words into characters. In Chinese, numbers and Latin words stay whole."""

    name = "chars"

    def worth_trying(self) -> list[dict[str, Any]]:
        return [{}] if self.lang in _UNSPACED else []

    def segment_word(self, word: str) -> list[str]:
        if self.lang in _UNSPACED:
            return _IDEOGRAPH_OR_RUN.findall(word)
        return cut(word, range(1, len(word)))


class Truncate(segkit.WordSegmenter):
    """Keep the first letters of each word, as a lemmatizer that needs no data."""

    name = "truncate"
    reversible = False
    length: pydantic.PositiveInt = 4
    """How many letters to keep. Words with digits or signs stay whole."""

    def worth_trying(self) -> list[dict[str, Any]]:
        return [] if self.lang in _UNSPACED else [{"length": 5}, {}, {"length": 3}, {"length": 7}]

    def segment_word(self, word: str) -> list[str]:
        if not _LETTERS.fullmatch(word):
            return [word]
        return cut(word, range(self.length, len(word)))[:1]


class Stem(segkit.WordSegmenter):
    """Reduce each word to its Snowball stem, in some thirty languages."""

    name = "stem"
    reversible = False

    def model_post_init(self, _context: object) -> None:
        if not segkit.stemmer(self.lang):
            raise ValueError(f"--lang must be one of {', '.join(segkit.STEMMED_LANGUAGES)}")

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        stem = segkit.stemmer(self.lang) or str
        return [
            [[stem(segkit.lower(word, self.lang)) or word] for word in words] for words in sentences
        ]


def cut(word: str, offsets: Iterable[int]) -> list[str]:
    """The word cut at rising offsets, but never before a combining mark, with plus marks."""
    inner = [at for at in offsets if 0 < at < len(word) and not _COMBINING.match(word, at)]
    if not inner:
        return [word]
    return [("+" if start else "") + word[start:end] for start, end in pairwise([0, *inner, None])]
