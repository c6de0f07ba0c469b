"""The figures that describe a tokenized text, alone and against its training text."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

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


def describe(
    sentences: Tokenized, train: Tokenized | None = None, words: Tokenized = ()
) -> TextStatistics:
    """`words` are the same sentences before they were segmented."""
    counts = Counter(chain.from_iterable(sentences))
    statistics = TextStatistics(
        sentences=len(sentences),
        tokens=counts.total(),
        types=len(counts),
        singletons=sum(count == 1 for count in counts.values()),
        mean_length=counts.total() / max(len(sentences), 1),
        max_length=max(map(len, sentences), default=0),
    )
    if len(counts) > 1:
        power = sum((count / statistics.tokens) ** _RENYI_ORDER for count in counts.values())
        statistics.renyi_efficiency = math.log(power) / (1 - _RENYI_ORDER) / math.log(len(counts))
    if counts and (word_count := sum(map(len, words))):
        statistics.pieces_per_word = statistics.tokens / word_count
        statistics.characters_per_piece = sum(map(len, chain(*words))) / statistics.tokens
    if train is not None:
        unknown = counts.keys() - set(chain.from_iterable(train))
        seen = set(map(tuple, train)) - {()}
        repeated = sum(tuple(sentence) in seen for sentence in sentences)
        statistics.unknown_rate = _percent(sum(counts[word] for word in unknown), counts.total())
        statistics.unknown_type_rate = _percent(len(unknown), len(counts))
        statistics.overlap = _percent(repeated, len(sentences))
    return statistics


def _percent(part: int, whole: int) -> float:
    return 100 * part / max(whole, 1)
