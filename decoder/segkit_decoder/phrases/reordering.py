"""Lexicalized reordering: each pair's log probability of each orientation."""

import numpy as np

from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.phrases.statistics import EdgePriors, edge_words
from segkit_decoder.search.problem import ORIENTATIONS
from segkit_decoder.sentences import Floats

_ORIENTATION_PRIOR = 0.5
_EDGE_WORD_PRIOR = 4.0


def standard_reordering(counts: PhraseCounts) -> Floats:
    totals = counts.seen[:, None] + ORIENTATIONS * _ORIENTATION_PRIOR
    return np.log((counts.orientations + _ORIENTATION_PRIOR) / totals, dtype=np.float32)


def smoothed_reordering(bitext: Bitext, counts: PhraseCounts, priors: EdgePriors) -> Floats:
    """Most pairs occur once, so their counts lean on those of the two words at that edge."""
    smoothed = counts.orientations.astype(np.float32)
    weight = np.float32(_EDGE_WORD_PRIOR / len(priors))
    for (firsts, lasts), shares in zip(edge_words(bitext, counts), priors, strict=True):
        smoothed[:, :ORIENTATIONS] += weight * shares.take(firsts, axis=0)[:, :ORIENTATIONS]
        smoothed[:, ORIENTATIONS:] += weight * shares.take(lasts, axis=0)[:, ORIENTATIONS:]
    smoothed /= counts.seen[:, None].astype(np.float32) + _EDGE_WORD_PRIOR
    return np.log(smoothed)
