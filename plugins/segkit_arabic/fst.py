"""Splitting by the clitic grammar and a list of stems (El Isbihani and others, 2006)."""

from collections.abc import Sequence

import numpy as np

from segkit.toolkit import Longs
from segkit_arabic.stems import Stems
from segkit_arabic.words import Words
from segkit_tagging.text import batch_of


def choose(words: Words, stems: Stems) -> Longs:
    """For each word, the only way to cut it that leaves a known stem; else the whole word."""
    candidates = words.candidates
    counts = stems.seen(candidates.stem)
    known = np.flatnonzero(counts)
    ways = known[np.diff(candidates.cuts[known], prepend=-1) > 0]
    unambiguous = np.bincount(candidates.word[ways], minlength=len(words.text.starts)) == 1
    return candidates.best(counts * unambiguous[candidates.word])


def with_stems_of_text(stems: Stems, sentences: Sequence[Sequence[str]]) -> Stems:
    """Add the words of raw text that cannot be cut down to a known stem or a commoner word."""
    batch = batch_of(sentences)
    candidates = Words.of(batch.types).candidates
    whole = candidates.stem[candidates.code == 0]
    keys, numbers = np.unique(whole, return_inverse=True)
    frequency = Stems(keys, np.bincount(numbers[batch.tokens])).seen(candidates.stem)
    commoner = frequency > frequency[candidates.code == 0][candidates.word]
    reducible = candidates.word[commoner | (stems.seen(candidates.stem) > 0)]
    keys = np.union1d(stems.keys, np.delete(whole, reducible))
    return Stems(keys, np.maximum(stems.seen(keys), 1))
