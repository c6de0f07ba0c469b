"""How far segmenters agree on the words of a test set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from segkit.report.content import Segmentation
from segkit.text.normalize import fold

_DISPUTED = 10

Split = tuple[str, ...]


class Dispute(NamedTuple):
    word: str
    times: int
    splits: dict[Split, list[str]]
    """Each way to split it, with the systems that chose that way."""


class Agreement(NamedTuple):
    words: int
    same: dict[str, dict[str, float]]
    """For two systems, the percentage of words that get the same tokens."""
    disputes: list[Dispute]
    """The most frequent disagreements."""


def agreement(
    words: Sequence[Sequence[str]], segmentations: Mapping[str, Segmentation]
) -> Agreement | None:
    """Among the segmentations that follow `words`, if there are two. Punctuation is left out."""
    lengths = list(map(len, words))
    aligned = {name: own for name, own in segmentations.items() if list(map(len, own)) == lengths}
    columns = (map(tuple, chain.from_iterable(own)) for own in aligned.values())
    cases: Counter[tuple[str, tuple[Split, ...]]] = Counter()
    for (word, *splits), times in Counter(zip(chain(*words), *columns, strict=True)).items():
        if any(map(str.isalpha, word)):
            cases[word, tuple(tuple(map(fold, split)) for split in splits)] += times
    if len(aligned) < 2 or not cases:
        return None
    same = {first: dict.fromkeys(aligned, 0.0) for first in aligned}
    total = cases.total()
    disputes: dict[str, Dispute] = {}
    for (word, chosen), times in cases.most_common():
        camps: dict[Split, list[str]] = {}
        for name, split in zip(aligned, chosen, strict=True):
            camps.setdefault(split, []).append(name)
        for camp in camps.values():
            for first in camp:
                for second in camp:
                    same[first][second] += 100 * times / total
        if len(camps) > 1 and len(disputes) < _DISPUTED:
            disputes.setdefault(word, Dispute(word, times, camps))
    return Agreement(total, same, list(disputes.values()))
