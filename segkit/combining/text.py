"""Finished text to the combiner's arrays.

Unlike the tokenizer, the split loses nothing: a piece keeps its case, its kind of quotation mark
and the space before it. The combiner sees folded pieces, so that it meets `“The` in `"the`.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from segkit.text.memo import Memo
from segkit.text.pieces import JOINED_PIECE
from segkit.text.vocabulary import Vocabulary
from segkit_combination.hypotheses import NO_PARENT, Hypotheses
from segkit_decoder.sentences import Sentences, offsets_of

Outputs = Mapping[str, Sequence[str]]
"""For each system's name, its lines."""
NBest = Mapping[str, Sequence[Sequence[tuple[str, float]]]]
"""For some systems' names, for each line, translations with their model scores, the best first."""

_PLAIN_MARKS = str.maketrans("“”„«»‘’‚–—", '"""""\'\'\'--')
_LEAST_ODDS = 0.05
_LIST_SHARPNESS = 1.0

plain_form = Memo(lambda piece: piece.lstrip().lower().translate(_PLAIN_MARKS)).__getitem__
_split_chunk = Memo(lambda chunk: JOINED_PIECE.findall(" " + chunk)).__getitem__


def split(line: str) -> list[str]:
    """Pieces that join to the line with a space before it."""
    return [piece for chunk in line.split() for piece in _split_chunk(chunk)]


def encode(lines: Sequence[str], vocabulary: Vocabulary) -> Sentences:
    return vocabulary.encode([list(map(plain_form, split(line))) for line in lines], grow=True)


class SplitLine(NamedTuple):
    pieces: list[str]
    words: tuple[str, ...]
    """The pieces, folded."""

    @classmethod
    def of(cls, line: str) -> "SplitLine":
        pieces = split(line)
        return cls(pieces, tuple(map(plain_form, pieces)))


class Vote(NamedTuple):
    """One system's support for one translation."""

    system: int
    text: SplitLine
    share: float
    is_first: bool


def collect_votes(outputs: Outputs, n_best: NBest, lines: Sequence[int]) -> list[list[Vote]]:
    """For each of the lines, the systems' first choices, and then the rest of their lists."""
    scales = {name: _score_scale(lists) for name, lists in n_best.items()}
    votes = []
    for line in lines:
        text_of, line_votes = functools.cache(SplitLine.of), []
        for system, (name, texts) in enumerate(outputs.items()):
            if first := texts[line]:
                entries = n_best[name][line] if name in n_best else ()
                for text, share in _shares(first, entries, scales.get(name, 0)).items():
                    line_votes.append(Vote(system, text_of(text), share, text == first))
        votes.append(sorted(line_votes, key=lambda vote: not vote.is_first))
    return votes


def _score_scale(lists: Sequence[Sequence[tuple[str, float]]]) -> float:
    """Model scores have no natural unit. Here it is the usual lead of a list's best entry."""
    leads = [entries[0][1] - entries[1][1] for entries in lists if len(entries) > 1]
    return _LIST_SHARPNESS / (float(np.mean(leads or [0])) or 1.0)


def _shares(first: str, entries: Sequence[tuple[str, float]], scale: float) -> dict[str, float]:
    """A system's vote, spread over its list by the scores. The unlikely entries are left out."""
    odds = {first: 1.0}
    for text, score in entries:
        odd = math.exp(min(scale * (score - entries[0][1]), 0))
        if odd >= _LEAST_ODDS and text.strip():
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
