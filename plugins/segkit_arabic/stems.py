"""The stems seen in training, and what they and the analyzer say for a candidate split."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

import segkit
from segkit.toolkit import Longs, is_sorted, load_checked, require
from segkit_arabic.tables import Pos
from segkit_arabic.treebank import Treebank
from segkit_arabic.words import Words
from segkit_tagging.text import Tally

GRADES = 4


class Stems(NamedTuple):
    keys: Longs
    counts: Longs
    """In how many different words each stem was seen."""

    @classmethod
    def of(cls, treebank: Treebank) -> Self:
        commonest, counts = treebank.commonest()
        stems = treebank.words.candidates.stem[commonest[counts > 0]]
        return cls(*np.unique(stems, return_counts=True))

    def seen(self, stems: Longs) -> Longs:
        return Tally(self.keys, self.counts)(stems)

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, {"stems": self.keys, "stem_counts": self.counts.astype("i4")})

    @classmethod
    def load(cls, folder: Path) -> Self:
        keys, counts = load_checked(folder, stems="int64 stem", stem_counts="int32 stem")
        require(is_sorted(keys), folder)
        return cls(keys, counts)


class Evidence(NamedTuple):
    """For each candidate, two grades below GRADES."""

    seen: Longs
    """How well its stem is attested."""
    analyzed: Longs


def evidence(words: Words, stems: Stems, own: Longs | None = None) -> Evidence:
    """`own` is each word's true candidate during training. A word is no evidence for itself then,
    so that it looks to the learner as a new word will."""
    candidates, analyses = words.candidates, words.analyses
    seen = stems.seen(candidates.stem)
    if own is not None:
        seen = np.maximum(seen - (candidates.stem == candidates.stem[own][candidates.word]), 0)
    quality = np.where(analyses.trait("pos") == Pos.NAME, 2, 3)
    analyzed = np.zeros(len(seen), np.int64)
    np.maximum.at(analyzed, analyses.candidate, np.where(analyses.respelled, 1, quality))
    return Evidence(np.digitize(seen, (1, 2, 5)), analyzed)
