"""Finished text to the combiner's arrays.

Unlike the tokenizer, the split loses nothing: a piece keeps its case, its kind of quotation mark
and the space before it. The combiner sees folded pieces, so that it meets `“The` in `"the`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex

from segkit.text.memo import Memo
from segkit.text.vocabulary import Vocabulary
from segkit_combination.hypotheses import NO_PARENT, Hypotheses
from segkit_decoder.sentences import Doubles, Sentences, from_rows, offsets_of

Outputs = Mapping[str, Sequence[str]]
"""For each system's name, its lines."""
NBest = Mapping[str, Sequence[Sequence[tuple[str, float]]]]
"""For some systems' names, for each line, translations with their model scores, the best first."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
SPACED_WORD = regex.compile(_LETTER, regex.V1)
_PIECE = regex.compile(
    rf" ?(?:{_LETTER}+(?:(?:[-'’/@]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|\.+|-+|\S\p{{M}}*)", regex.V1
)
_PLAIN_MARKS = str.maketrans("“”„«»‘’‚–—", '"""""\'\'\'--')
_FIRST_CHOICE_SHARE = 0.0
_LIST_SHARPNESS = 1.0

fold = Memo(lambda piece: piece.lstrip().lower().translate(_PLAIN_MARKS)).__getitem__
_split_chunk = Memo(lambda chunk: _PIECE.findall(" " + chunk)).__getitem__


def split(line: str) -> list[str]:
    """Pieces that join to the line with a space before it."""
    return [piece for chunk in line.split() for piece in _split_chunk(chunk)]


def encode(lines: Sequence[str], vocabulary: Vocabulary) -> Sentences:
    return vocabulary.encode([list(map(fold, split(line))) for line in lines], grow=True)


def spellings(vocabulary: Vocabulary) -> Sentences:
    return from_rows([map(ord, token) for token in vocabulary.tokens])


class Ballot(NamedTuple):
    """One system's support for one translation."""

    system: int
    pieces: list[str]
    share: float
    is_first: bool


def collect_ballots(outputs: Outputs, n_best: NBest, lines: Sequence[int]) -> list[list[Ballot]]:
    """For each of the lines, the systems' first choices, and then the rest of their lists."""
    ballots: list[list[Ballot]] = [[] for _ in lines]
    for system, (name, texts) in enumerate(outputs.items()):
        lists = n_best.get(name)
        scale = _score_scale(lists) if lists else 0.0
        for cast, line in zip(ballots, lines, strict=True):
            if texts[line]:
                shares = _shares(texts[line], lists[line] if lists else (), scale)
                cast += [
                    Ballot(system, split(text), share, text == texts[line])
                    for text, share in shares.items()
                ]
    return [sorted(cast, key=lambda ballot: not ballot.is_first) for cast in ballots]


def _score_scale(lists: Sequence[Sequence[tuple[str, float]]]) -> float:
    """Model scores have no natural unit. Here it is the usual lead of a list's best entry."""
    leads = [entries[0][1] - entries[1][1] for entries in lists if len(entries) > 1]
    return _LIST_SHARPNESS / (float(np.mean(leads or [0])) or 1.0)


def _shares(first: str, entries: Sequence[tuple[str, float]], scale: float) -> dict[str, float]:
    entries = [entry for entry in entries if entry[0].strip()]
    if not entries:
        return {first: 1.0}
    scores: Doubles = scale * np.array([score for _, score in entries])
    odds = np.exp(scores - scores.max())
    shares = {first: _FIRST_CHOICE_SHARE}
    for (text, _), share in zip(entries, (odds / odds.sum()).tolist(), strict=True):
        shares[text] = shares.get(text, 0.0) + (1 - _FIRST_CHOICE_SHARE) * share
    return shares


def to_hypotheses(
    ballots: Sequence[Sequence[Ballot]], systems: int, vocabulary: Vocabulary
) -> Hypotheses:
    """Merge equal translations. A system without a ballot votes as the others do on average."""
    rows: list[tuple[str, ...]] = []
    parents, counts, cells = [], [], []
    for cast in ballots:
        known: dict[tuple[str, ...], int] = {}
        heads: dict[int, int] = {}
        for system, pieces, share, is_first in cast:
            row = known.setdefault(words := tuple(map(fold, pieces)), len(rows))
            head = heads.setdefault(system, row)
            if row == len(rows):
                rows.append(words)
                parents.append(NO_PARENT if is_first else head)
            cells.append((row, system, share))
        counts.append(len(known))
    votes, offsets = np.zeros((len(rows), systems), np.float32), offsets_of(counts)
    row_of, system_of, shares = zip(*cells, strict=True)
    np.add.at(votes, (row_of, system_of), shares)
    absent = np.repeat(np.add.reduceat(votes, offsets[:-1]) == 0, counts, 0)
    votes += absent * (votes.sum(1) / (~absent).sum(1))[:, None]
    encoded = vocabulary.encode(rows, grow=True)
    return Hypotheses(encoded, offsets, votes, np.array(parents, np.int32))
