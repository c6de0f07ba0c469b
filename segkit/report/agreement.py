"""How far segmenters agree on the words of a test set."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, product
from typing import NamedTuple

from segkit.segmentation.marks import split_marks
from segkit.segmentation.runner import Segmented
from segkit.text.normalize import fold
from segkit.text.scripts import UNSPACED

_DISPUTED = 10

WordTokens = tuple[str, ...]
Case = tuple[str, tuple[WordTokens, ...]]
"""A word, and each system's tokens for it."""


class Dispute(NamedTuple):
    word: str
    times: int
    splits: dict[WordTokens, list[str]]
    """Each way to split it, with the systems that chose that way."""


class SegmenterAgreement(NamedTuple):
    cases: int
    has_unspaced: bool
    same: dict[tuple[str, ...], float]
    """For two systems, the percentage of cases that get the same tokens."""
    systems: list[str]
    disputes: list[Dispute]
    """The most frequent disagreements."""
    stands_for: dict[str, list[str]]
    """For some of `systems`, the others that have the same tokens throughout and are left out."""


def agreement(
    words: Sequence[Sequence[str]], segmentations: Mapping[str, Segmented]
) -> SegmenterAgreement | None:
    """Among the segmentations that follow `words`, if there are two that differ."""
    lengths = list(map(len, words))
    aligned: dict[str, Segmented] = {}
    stands_for: dict[str, list[str]] = {}
    for name, own in segmentations.items():
        twin = next((other for other in aligned if aligned[other] == own), None)
        if twin is not None:
            stands_for.setdefault(twin, []).append(name)
        elif list(map(len, own)) == lengths:
            aligned[name] = own
    columns = (map(tuple, chain.from_iterable(own)) for own in aligned.values())
    cases: Counter[Case] = Counter()
    for (word, *tokens), times in Counter(zip(chain(*words), *columns, strict=True)).items():
        for case in _cases(word, tokens):
            cases[case] += times
    if len(aligned) < 2 or not cases:
        return None
    same = dict.fromkeys(product(aligned, repeat=2), 0.0)
    total = cases.total()
    disputes: dict[str, Dispute] = {}
    for (word, splits), times in cases.most_common():
        camps = _camps(dict(zip(aligned, splits, strict=True)))
        for pair in chain.from_iterable(product(camp, repeat=2) for camp in camps.values()):
            same[pair] += 100 * times / total
        if len(camps) > 1 and len(disputes) < _DISPUTED:
            disputes.setdefault(word, Dispute(word, times, camps))
    has_unspaced = any(UNSPACED.search(word) for word, _ in cases)
    return SegmenterAgreement(
        cases=total,
        has_unspaced=has_unspaced,
        same=same,
        systems=list(aligned),
        disputes=list(disputes.values()),
        stands_for=stands_for,
    )


def _cases(word: str, splits: Sequence[WordTokens]) -> Iterator[Case]:
    """A word is one case and punctuation none. In an unspaced run, each two neighbours are one."""
    if UNSPACED.search(word) and all("".join(_bare(split)) == fold(word) for split in splits):
        cuts = [set(accumulate(map(len, _bare(split)))) for split in splits]
        for gap in range(1, len(word)):
            pair = word[gap - 1 : gap + 1]
            yield pair, tuple(tuple(pair) if gap in own else (pair,) for own in cuts)
    elif any(map(str.isalpha, word)):
        yield word, tuple(splits)


def _bare(split: WordTokens) -> WordTokens:
    return tuple(fold(split_marks(token)[1]) for token in split)


def _camps(splits: Mapping[str, WordTokens]) -> dict[WordTokens, list[str]]:
    """The systems by their tokens. Case and the side that carries the plus make no difference."""
    bare = {split: _bare(split) for split in dict.fromkeys(splits.values())}
    shown = {text: split for split, text in reversed(bare.items())}
    camps: dict[WordTokens, list[str]] = {}
    for name, split in splits.items():
        camps.setdefault(shown[bare[split]], []).append(name)
    return camps
