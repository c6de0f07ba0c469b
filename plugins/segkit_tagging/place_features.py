"""What the general taggers see of each place in a word where a segment may begin."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

import numpy as np

import segkit
from segkit.toolkit import Floats, Longs, is_sorted, load_checked, require, spread
from segkit_tagging.kernels import hash_table, scrambled, slots_of
from segkit_tagging.linear import DECISION, OWN_COLUMNS
from segkit_tagging.text import MARGIN, LaidOutWords, SpanKeys, Tally, lay_out_words

_NGRAMS = range(1, MARGIN + 1)
_MORPH_LENGTHS = range(1, 11)
_POSTERIOR_STEPS = (0.001, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 0.999)

RIGHT = range(OWN_COLUMNS, OWN_COLUMNS + len(_NGRAMS))
LEFT = range(RIGHT.stop, RIGHT.stop + len(_NGRAMS))
"""The n-grams that start and that end there."""
HEAD, TAIL, HEAD_CUT, TAIL_CUT, HEAD_WORD, TAIL_WORD, STARTING, ENDING, FROM_START, FROM_END = (
    range(LEFT.stop, LEFT.stop + 10)
)
"""All of the word before and after it; how often the gold cuts there; whether those are words;
the longest known segment that starts and that ends there; and the distance to each end."""
POSTERIOR, SUCCESSORS, PREDECESSORS = range(FROM_END + 1, FROM_END + 4)
"""How likely the letter model finds a cut; and how many other words share the head and the tail,
with and without the next letter. Many words that part ways there speak for a cut."""

_PAIRS = [
    *zip(LEFT[:3], RIGHT[:3], strict=True),
    *((LEFT[0], RIGHT[1]), (LEFT[1], RIGHT[0]), (LEFT[0], TAIL), (LEFT[1], TAIL)),
    *((HEAD_CUT, TAIL_CUT), (STARTING, ENDING), (HEAD_WORD, TAIL_CUT), (HEAD_CUT, TAIL_WORD)),
    *((ENDING, FROM_START), (STARTING, FROM_END), (HEAD, TAIL_WORD), (HEAD_WORD, TAIL)),
    *((HEAD, TAIL_CUT), (HEAD_CUT, TAIL), (HEAD, FROM_END), (HEAD, RIGHT[0]), (HEAD, TAIL)),
    *((POSTERIOR, HEAD_CUT), (POSTERIOR, TAIL_CUT), (SUCCESSORS, TAIL), (HEAD, PREDECESSORS)),
]
TEMPLATES = [
    *([(column, 0)] for column in (*RIGHT, *LEFT, HEAD, TAIL, POSTERIOR, SUCCESSORS, PREDECESSORS)),
    *([(first, 0), (second, 0)] for first, second in _PAIRS),
    [(HEAD_CUT, 1), (TAIL_CUT, 1)],
    [(STARTING, 1), (ENDING, 1)],
    [(POSTERIOR, 1)],
    [(POSTERIOR, 0), (POSTERIOR, 1)],
    *([(POSTERIOR, at), (column, at)] for at in (0, 1) for column in (STARTING, ENDING)),
]
# Going from left to right, the SVM's choice is whether the next letter begins a segment.
CELLS = [
    *((column, 1) for column in (*RIGHT[:3], *LEFT[:3], HEAD, TAIL, HEAD_CUT, TAIL_CUT)),
    *((column, 1) for column in (HEAD_WORD, TAIL_WORD, STARTING, ENDING, POSTERIOR, SUCCESSORS)),
    *((DECISION, -1), (POSTERIOR, 2)),
]

_OF_THE_GOLD = ("segments", "words", "heads", "cut-heads", "tails", "cut-tails")
_OF_ALL_WORDS = ("word-heads", "word-tails")


class Tallies:
    """Counts of strings in the gold's words and in all other known words."""

    def __init__(self, tallies: dict[str, Tally]) -> None:
        self._saved = tallies
        self._tallies = {name: _look_up(tally) for name, tally in tallies.items()}

    @classmethod
    def of(cls, gold: LaidOutWords, starts: Longs, lengths: Longs, words: Iterable[str]) -> Self:
        """`starts` and `lengths` are those of the gold's segments. `words` are folded."""
        keys, is_cut = SpanKeys(gold.letters), np.isin(gold.positions(), starts)
        heads, tails = _heads_and_tails(gold, keys)
        known = lay_out_words(sorted({*gold.words, *words}))
        known_keys = SpanKeys(known.letters)
        strings = {
            "segments": keys(starts, starts + lengths),
            "words": known_keys(known.starts, known.ends),
            "heads": heads,
            "cut-heads": heads[is_cut],
            "tails": tails,
            "cut-tails": tails[is_cut],
        }
        strings.update(zip(_OF_ALL_WORDS, _heads_and_tails(known, known_keys), strict=True))
        return cls({name: Tally.of(own) for name, own in strings.items()})

    def columns(self, text: LaidOutWords, own_lengths: Longs | None) -> list[Longs]:
        """Those up to FROM_END, for each letter.

        In training, `own_lengths` has the length of each gold segment at its start. A word's own
        cuts are then taken out of the tallies, so that it looks as a new word will.
        """
        keys, tallies = SpanKeys(text.letters), self._tallies
        word, at = spread(text.starts, text.ends)
        is_training = own_lengths is not None
        own = np.zeros_like(at) if own_lengths is None else own_lengths[at]
        columns = [keys(at, at + length) for length in _NGRAMS]
        columns += [keys(at - length, at) for length in _NGRAMS]
        head, tail = _heads_and_tails(text, keys)
        columns += [head, tail]
        for name, side in (("heads", head), ("tails", tail)):
            seen = tallies[name](side) - int(is_training)
            cut = tallies[f"cut-{name}"](side) - (own > 0)
            columns.append(_grade(cut, seen))
        from_start, from_end = at - text.starts[word], text.ends[word] - at
        columns += [
            np.where(tallies["words"](side) > 0, np.minimum(size, 5), 0)
            for side, size in ((head, from_start), (tail, from_end))
        ]
        starting, ending = np.zeros((2, len(text.letters) + 1), np.int64)
        for length in _MORPH_LENGTHS:
            fits = np.flatnonzero(from_end >= length)
            seen = tallies["segments"](keys(at[fits], at[fits] + length)) - (own[fits] == length)
            known = at[fits[seen > 0]]
            starting[known], ending[known + length] = length, length
        distances = np.minimum(from_start, 10), np.minimum(from_end, 10)
        return [*columns, starting[at], ending[at], *distances]

    def further_columns(self, text: LaidOutWords, cut_after: Floats) -> list[Longs]:
        """Those from POSTERIOR on. `cut_after` holds the letter model's probabilities."""
        keys = SpanKeys(text.letters)
        word, at = spread(text.starts, text.ends)
        itself = self._tallies["words"](keys(text.starts, text.ends))[word]
        heads, tails = (
            np.maximum(self._tallies[name](side) - itself, 0)
            for name, side in zip(_OF_ALL_WORDS, _heads_and_tails(text, keys), strict=True)
        )
        is_last = at + 1 == text.ends[word]
        longer_heads = np.where(is_last, 0, np.roll(heads, -1))
        posterior = np.digitize(np.roll(cut_after, 1), _POSTERIOR_STEPS) + 1
        return [
            np.where(at == text.starts[word], 0, posterior),
            _grade(heads - longer_heads, heads),
            _grade(tails - np.roll(tails, 1), tails),
        ]

    def save(self, folder: Path) -> None:
        for name, tally in self._saved.items():
            segkit.save_arrays(folder / name, tally._asdict())

    @classmethod
    def load(cls, folder: Path, *, with_further: bool) -> Self:
        tallies = {}
        for name in _OF_THE_GOLD + (_OF_ALL_WORDS if with_further else ()):
            arrays = load_checked(folder / name, keys="int64 key", counts="int64 key")
            tallies[name] = Tally(*arrays)
            require(is_sorted(tallies[name].keys), folder)
        return cls(tallies)


def _look_up(tally: Tally) -> Callable[[Longs], Longs]:
    slots, counts = hash_table(scrambled(tally.keys), tally.counts.astype(np.int32))
    return lambda keys: counts[slots_of(scrambled(keys), slots)]


def _heads_and_tails(text: LaidOutWords, keys: SpanKeys) -> tuple[Longs, Longs]:
    """For each letter, the keys of its word before it and from it on."""
    word, at = spread(text.starts, text.ends)
    return keys(text.starts[word], at), keys(at, text.ends[word])


def _grade(cut: Longs, seen: Longs) -> Longs:
    """One number for how often a string was seen, and for the share in which a cut came with it."""
    share = np.digitize(cut / np.maximum(seen, 1), (0.001, 0.2, 0.5, 0.8, 0.999))
    return np.asarray(np.ravel_multi_index((np.digitize(seen, (1, 2, 6)), share), (4, 6)), np.int64)
