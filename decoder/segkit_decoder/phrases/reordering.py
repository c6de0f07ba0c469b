"""Lexicalized reordering: each pair's log probability of each orientation, a column at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.search.problem import ORIENTATIONS
from segkit_decoder.sentences import Floats, Ints, Longs

_ORIENTATION_PRIOR = 0.5
_EDGE_WORD_PRIOR = 4.0
_OVERALL_PRIOR = 10.0


def standard_reordering(counts: PhraseCounts) -> Iterator[Floats]:
    totals = counts.seen + ORIENTATIONS * _ORIENTATION_PRIOR
    for own in counts.orientations.T:
        yield np.log((own + _ORIENTATION_PRIOR) / totals, dtype=np.float32)


def smoothed_reordering(bitext: Bitext, counts: PhraseCounts) -> Iterator[Floats]:
    """Most pairs occur once, so their counts lean on those of the two words at that edge."""
    source, target = bitext.source.sentences.tokens, bitext.target.sentences.tokens
    totals = counts.seen.astype(np.float32) + _EDGE_WORD_PRIOR
    for side, columns in enumerate(np.split(counts.orientations.T, 2)):
        words = (
            _edge_words(source, counts.source, counts.source_length, side),
            _edge_words(target, counts.target, counts.target_length, side),
        )
        frequencies = [np.bincount(word, counts.seen) + _OVERALL_PRIOR for word in words]
        for column in columns:
            own, smoothed = column.astype(np.float64), column.astype(np.float32)
            overall = (own.sum() + 1) / (counts.seen.sum() + ORIENTATIONS)
            for word, frequency in zip(words, frequencies, strict=True):
                share = (np.bincount(word, own) + _OVERALL_PRIOR * overall) / frequency
                smoothed += (_EDGE_WORD_PRIOR / len(words) * share).astype(np.float32)[word]
            yield np.log(smoothed / totals)


def _edge_words(tokens: Ints, starts: Ints, lengths: NDArray[np.int8], side: int) -> Longs:
    """Each phrase's first word on side 0, its last on side 1. An empty one takes a neighbour."""
    return tokens.take(starts + side * (lengths - 1), mode="clip").astype(np.int64)
