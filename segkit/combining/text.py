"""Finished text to the combiner's votes and arrays."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from segkit.combining.pieces import plain_form, split_lines
from segkit.text.vocabulary import Vocabulary
from segkit_combination.hypotheses import NO_PARENT, Hypotheses
from segkit_decoder.sentences import Sentences, offsets_of

Outputs = Mapping[str, Sequence[str]]
"""For each system's name, its lines."""
Entries = Sequence[tuple[str, float | None]]
"""A line's translations with their model scores, the best first. Samples have no scores."""
NBest = Mapping[str, Sequence[Entries]]
"""For some systems' names, the entries of each line."""

_LEAST_ODDS = 0.05
_LIST_SHARPNESS = 1.0


def encode(lines: Sequence[str], vocabulary: Vocabulary, *, folded: bool = True) -> Sentences:
    split = SplitLine.all_of(lines, folded=folded)
    return vocabulary.encode([line.words for line in split], grow=True)


class SplitLine(NamedTuple):
    pieces: list[str]
    words: tuple[str, ...]
    """The pieces, folded."""

    @classmethod
    def all_of(cls, lines: Sequence[str], *, folded: bool = True) -> list["SplitLine"]:
        """Unless `folded`, the words only lose their spaces."""
        word_of = plain_form if folded else _bare
        return [cls(pieces, tuple(map(word_of, pieces))) for pieces in split_lines(lines)]


def _bare(piece: str) -> str:
    return "".join(piece.split())


class Vote(NamedTuple):
    """One system's support for one translation."""

    system: int
    text: SplitLine
    share: float
    is_first: bool


def collect_votes(
    outputs: Outputs, n_best: NBest, lines: Sequence[int], *, folded: bool = True
) -> list[list[Vote]]:
    """For each of the lines, the systems' first choices, and then the rest of their lists.

    Every sample counts as a first choice.
    """
    scales = {name: _score_scale(lists) for name, lists in n_best.items()}
    cast: list[list[tuple[int, str, float, bool]]] = []
    for line in lines:
        cast.append([])
        for system, (name, texts) in enumerate(outputs.items()):
            if first := texts[line]:
                entries = n_best[name][line] if name in n_best else ()
                for text, share in _shares(first, entries, scales.get(name, 0)).items():
                    cast[-1].append((system, text, share, text == first or entries[0][1] is None))
    distinct = list(dict.fromkeys(text for _, text, _, _ in chain.from_iterable(cast)))
    split = dict(zip(distinct, SplitLine.all_of(distinct, folded=folded), strict=True))
    votes = (
        [Vote(system, split[text], share, is_first) for system, text, share, is_first in own]
        for own in cast
    )
    return [sorted(own, key=lambda vote: not vote.is_first) for own in votes]


def _score_scale(lists: Sequence[Entries]) -> float:
    """Model scores have no natural unit. Here it is the usual lead of a list's best entry."""
    leads = [(own[0][1] or 0) - (own[1][1] or 0) for own in lists if len(own) > 1]
    return _LIST_SHARPNESS / (float(np.mean(leads or [0])) or 1.0)


def _shares(first: str, entries: Entries, scale: float) -> dict[str, float]:
    """A system's vote, spread over its samples by their counts, or over its list by the scores.
    A list's unlikely entries are left out."""
    odds: dict[str, float] = {first: 1.0}
    if entries and entries[0][1] is None:
        odds |= Counter(text for text, _ in entries if text)
    for text, score in entries:
        if score is not None and text.strip():
            odd = math.exp(min(scale * (score - (entries[0][1] or 0)), 0))
            if odd >= _LEAST_ODDS:
                odds.setdefault(text, odd)
    total = sum(odds.values())
    return {text: odd / total for text, odd in odds.items()}


def to_hypotheses(
    votes: Sequence[Sequence[Vote]],
    systems: int,
    vocabulary: Vocabulary,
    skeletons: int | None = None,
) -> Hypotheses:
    """Merge equal translations. A system without a vote votes as the others do on average.

    First choices beyond the first `skeletons` are attached to the very first, as if on its list.
    """
    rows: list[tuple[str, ...]] = []
    parents, counts, cells = [], [], []
    for line_votes in votes:
        known: dict[tuple[str, ...], int] = {}
        heads: dict[int, int] = {}
        for system, (_, words), share, is_first in line_votes:
            row = known.setdefault(words, len(rows))
            head = heads.setdefault(system, row)
            if row == len(rows):
                leader = NO_PARENT if len(known) <= (skeletons or systems) else row + 1 - len(known)
                rows.append(words)
                parents.append(leader if is_first else head)
            cells.append((row, system, share))
        counts.append(len(known))
    table, offsets = np.zeros((len(rows), systems), np.float32), offsets_of(counts)
    row_of, system_of, shares = zip(*cells, strict=True)
    np.add.at(table, (row_of, system_of), shares)
    absent = np.repeat(np.add.reduceat(table, offsets[:-1]) == 0, counts, 0)
    table += np.where(absent, (table.sum(1) / (~absent).sum(1))[:, None], 0)
    encoded = vocabulary.encode(rows, grow=True)
    return Hypotheses(encoded, offsets, table, np.array(parents, np.int32))
