"""The figures that describe a tokenized text, alone and against its training text."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Self

from pydantic import BaseModel

Tokenized = Sequence[Sequence[str]]
_RENYI_ORDER = 2.5


class TextStatistics(BaseModel):
    """Rates are percentages. They are None for the training text itself."""

    sentences: int
    tokens: int
    types: int
    singletons: int
    """Types seen once."""
    mean_length: float
    max_length: int
    pieces_per_word: float | None = None
    """Also called fertility. Words are those of segkit's tokenizer, punctuation included."""
    characters_per_piece: float | None = None
    renyi_efficiency: float | None = None
    """Rényi's entropy of order 2.5, over its highest possible value (Zouhar and others, 2023)."""
    unknown_rate: float | None = None
    """Tokens that the training text lacks."""
    unknown_type_rate: float | None = None
    overlap: float | None = None
    """Sentences that the training text holds too. Blank ones do not count."""
    gold_f1: float | None = None
    """Of the segmenter's segments against gold annotation, if there is some."""


class TextCounts:
    """What the figures are made from. A long text is added batch by batch."""

    def __init__(self) -> None:
        self._tokens = Counter[str]()
        self._sentences = Counter[int]()
        """By the hash of each that is not blank."""
        self._lines = self._max_length = self._words = self._characters = 0

    def add(self, sentences: Tokenized, words: Tokenized = ()) -> Self:
        """`words` are the same sentences before they were segmented."""
        self._tokens.update(chain.from_iterable(sentences))
        self._sentences.update(map(hash, map(tuple, filter(None, sentences))))
        self._lines += len(sentences)
        self._max_length = max([self._max_length, *map(len, sentences)])
        self._words += sum(map(len, words))
        self._characters += sum(map(len, chain.from_iterable(words)))
        return self

    def statistics(self, train: "TextCounts | None" = None) -> TextStatistics:
        counts, tokens = self._tokens, self._tokens.total()
        statistics = TextStatistics(
            sentences=self._lines,
            tokens=tokens,
            types=len(counts),
            singletons=sum(count == 1 for count in counts.values()),
            mean_length=tokens / max(self._lines, 1),
            max_length=self._max_length,
        )
        if len(counts) > 1:
            power = sum((count / tokens) ** _RENYI_ORDER for count in counts.values())
            entropy = math.log(power) / (1 - _RENYI_ORDER)
            statistics.renyi_efficiency = entropy / math.log(len(counts))
        if counts and self._words:
            statistics.pieces_per_word = tokens / self._words
            statistics.characters_per_piece = self._characters / tokens
        if train is not None:
            unknown = [token for token in counts if token not in train._tokens]
            repeated = [times for key, times in self._sentences.items() if key in train._sentences]
            statistics.unknown_rate = _percent(sum(map(counts.__getitem__, unknown)), tokens)
            statistics.unknown_type_rate = _percent(len(unknown), len(counts))
            statistics.overlap = _percent(sum(repeated), self._lines)
        return statistics


def describe(
    sentences: Tokenized, train: Tokenized | None = None, words: Tokenized = ()
) -> TextStatistics:
    """For texts that are in memory."""
    known = None if train is None else TextCounts().add(train)
    return TextCounts().add(sentences, words).statistics(known)


def _percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
