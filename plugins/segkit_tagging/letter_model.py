"""An n-gram model of words as letters and cuts, where a cut also says how to respell its segment.

It gives the probability of any reading, and finds the likeliest readings of a new word.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pydantic

import segkit
from segkit import toolkit
from segkit.toolkit import Floats, Ints, Longs, load_checked, offsets_of, require
from segkit_tagging.chinese import combining_marks
from segkit_tagging.letter_search import NO_CUT, PATHS, Choices, Paths, best_paths
from segkit_tagging.readings import Reading, Segments
from segkit_tagging.respelling import KEEP, Edit
from segkit_tagging.surface import Segment
from segkit_tagging.text import code_points, find, lay_out_words

_ORDER = 8
_FIRST_CUT = toolkit.END + 1
_EDITS_PER_PLACE = 8
_LETTER_BITS = 21
_VOTING_MARGIN = 3.0
_FOLDS = 10
_WORD_END = " "


class _Symbols(pydantic.BaseModel):
    """The model's tokens are the edits, from _FIRST_CUT on, and then the letters."""

    edits: list[Edit] = pydantic.Field(min_length=1)
    letters: str
    edits_between: dict[str, list[int]]
    """For two letters, the edits that were seen with a cut between them."""


class Verdicts(NamedTuple):
    """What the model says of some words, as features for the taggers."""

    cut_after: Floats
    """For each letter of each word, the probability of a cut after it."""
    votes: list[dict[str, str]]
    """For each word, the morphs of each written segment in the best reading that has it."""


class LetterModel:
    def __init__(self, symbols: _Symbols, automata: Sequence[Ints] = ()) -> None:
        """One automaton reads words from their start, and a second from their end."""
        self._symbols, self._automata = symbols, automata
        self._edit_numbers = {edit: number for number, edit in enumerate(symbols.edits)}

    @classmethod
    def fit(cls, words: Sequence[Segments]) -> Self:
        """From the analyses of folded words."""
        numbers = {KEEP: 0}
        seen: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for segments in words:
            following = [*(segment.written[0] for segment in segments[1:]), _WORD_END]
            for segment, letter in zip(segments, following, strict=True):
                if segment.written != segment.morphs:
                    number = numbers.setdefault(Edit.of(segment), len(numbers))
                    seen[segment.written[-1] + letter][number] += 1
        symbols = _Symbols(
            edits=list(numbers),
            letters="".join(sorted({*"".join(one.written for one in chain(*words))})),
            edits_between={
                place: [number for number, _ in counts.most_common(_EDITS_PER_PLACE)]
                for place, counts in seen.items()
            },
        )
        texts = cls(symbols)._spelled(words)
        return cls(symbols, [toolkit.compile_model(toolkit.estimate(one, _ORDER)) for one in texts])

    def _letter_tokens(self, text: str) -> Ints:
        places = find(code_points(self._symbols.letters), code_points(text))
        first = _FIRST_CUT + len(self._symbols.edits)
        return np.where(places < 0, toolkit.UNKNOWN, first + places).astype(np.int32)

    def _cut_token(self, segment: Segment) -> int:
        if segment.written == segment.morphs:
            return _FIRST_CUT
        return _FIRST_CUT + self._edit_numbers.get(Edit.of(segment), 0)

    def _spelled(self, words: Sequence[Segments]) -> list[toolkit.Sentences]:
        """The words' tokens for each automaton. For the second, the last word comes first."""
        segments = list(chain.from_iterable(words))
        letters = self._letter_tokens("".join(segment.written for segment in segments))
        edges = offsets_of([len(segment.written) for segment in segments])
        tokens = np.insert(letters, edges[1:], list(map(self._cut_token, segments)))
        firsts = offsets_of(list(map(len, words)))
        offsets = edges[firsts] + firsts
        backwards = toolkit.Sentences(tokens[::-1].copy(), len(tokens) - offsets[::-1])
        return [toolkit.Sentences(tokens, offsets), backwards]

    def log_probabilities(self, words: Sequence[Segments]) -> Floats:
        forward, backward = map(toolkit.score_sentences, self._automata, self._spelled(words))
        return ((forward + backward[::-1]) / 2).astype(np.float32)

    @cached_property
    def _choice_table(self) -> tuple[Longs, Longs, Longs]:
        """The keys of pairs of letters; where the choices of each start; and the choices. A pair
        has NO_CUT, the plain cut and its edits. The last entry serves all other pairs."""
        between = self._symbols.edits_between
        pairs = sorted(between)
        rows = [
            [NO_CUT, *(_FIRST_CUT + edit for edit in (0, *between.get(pair, ())))]
            for pair in (*pairs, "")
        ]
        letters = code_points("".join(pairs))
        keys = letters[::2] << _LETTER_BITS | letters[1::2]
        return keys, offsets_of(list(map(len, rows))), np.concatenate(rows)

    def _paths(self, words: Sequence[str]) -> Paths:
        text = lay_out_words(words)
        at = text.positions()
        keys, starts, cuts = self._choice_table
        row = find(keys, text.letters[at] << _LETTER_BITS | text.letters[at + 1]) % (len(keys) + 1)
        is_last = text.letters[at + 1] == ord(_WORD_END)
        ends = np.where(combining_marks(text)[at + 1], starts[row] + 1, starts[row + 1])
        choices = Choices(starts[row] + is_last, ends, cuts)
        letters, offsets = self._letter_tokens("".join(words)), offsets_of(text.ends - text.starts)
        forward, backward = self._automata
        return best_paths(forward, backward, letters, offsets, choices)

    def verdicts(self, words: Sequence[str], *, with_votes: bool) -> Verdicts:
        paths = self._paths(words)
        shares = np.exp(paths.scores - paths.scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        by_letter = shares.repeat(list(map(len, words)) or 0, axis=0)
        votes: list[dict[str, str]] = [{}] * len(words)
        if with_votes:
            votes = [
                dict(chain.from_iterable(reading.segments for reading in reversed(readings)))
                for readings in self._readings(words, paths, _VOTING_MARGIN)
            ]
        return Verdicts(by_letter.sum(axis=1, where=paths.cuts != NO_CUT), votes)

    def readings(self, words: Sequence[str], margin: float) -> list[list[Reading]]:
        """For each word, those whose costs are within `margin` of the lowest, the best first."""
        return self._readings(words, self._paths(words), margin)

    def _readings(self, words: Sequence[str], paths: Paths, margin: float) -> list[list[Reading]]:
        offsets = offsets_of(list(map(len, words)))
        owner = np.repeat(np.arange(len(words)), np.diff(offsets))
        is_kept = paths.scores >= paths.scores.max(axis=1, keepdims=True) - margin
        found: list[list[Reading]] = [[] for _ in words]
        for rank in range(PATHS):
            (at,) = np.nonzero((paths.cuts[:, rank] != NO_CUT) & is_kept[owner, rank])
            ends, scores = at + 1 - offsets[owner[at]], paths.scores[:, rank].tolist()
            segments: list[Segment] = []
            start = 0
            cuts = zip(
                owner[at].tolist(), ends.tolist(), paths.cuts[at, rank].tolist(), strict=True
            )
            for word, end, cut in cuts:
                written, start = words[word][start:end], end
                morphs = cut > _FIRST_CUT and self._symbols.edits[cut - _FIRST_CUT].apply(written)
                segments.append(Segment(written, morphs or written))
                if end == len(words[word]):
                    found[word].append(Reading(tuple(segments), cost=-scores[word]))
                    segments, start = [], 0
        return [sorted(readings, key=attrgetter("cost")) for readings in found]

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, dict(zip(("forward", "backward"), self._automata, strict=True)))
        (folder / "symbols.json").write_text(self._symbols.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        automata = load_checked(folder, forward="int32 cell", backward="int32 other")
        symbols = _Symbols.model_validate_json((folder / "symbols.json").read_bytes())
        require(all(map(toolkit.is_automaton, automata)), folder)
        require(all(len(pair) == 2 for pair in symbols.edits_between), folder)
        return cls(symbols, automata)


def held_out_verdicts(words: Sequence[Segments], *, with_votes: bool) -> Verdicts:
    """For each word, those of a model that has not seen it, as they will be for a new word."""
    written = ["".join(segment.written for segment in word) for word in words]
    folds = np.array([zlib.crc32(word.encode()) % _FOLDS for word in written])
    letter_folds = folds.repeat(list(map(len, written)))
    verdicts = Verdicts(np.zeros(len(letter_folds), np.float32), [{}] * len(words))
    for fold in np.unique(folds):
        others = [words[row] for row in np.flatnonzero(folds != fold).tolist()] or words
        rows = np.flatnonzero(folds == fold).tolist()
        own = LetterModel.fit(others).verdicts(
            [written[row] for row in rows], with_votes=with_votes
        )
        verdicts.cut_after[letter_folds == fold] = own.cut_after
        for row, votes in zip(rows, own.votes, strict=True):
            verdicts.votes[row] = votes
    return verdicts
