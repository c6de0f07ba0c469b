"""Word translation probabilities as EM leaves them, and IBM model 1 scores from them."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.align.aligner import Learned
from segkit_decoder.numbering import pair_keys
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences, ranges

FLOOR = 1e-7
"""The probability of a pair that was never seen."""

_CELLS_AT_ONCE = 1 << 21


class Glossary(NamedTuple):
    """p(word | given) in one direction."""

    keys: Longs
    """`pair_keys(given, word)`, ascending."""
    probabilities: Floats
    from_nothing: Floats
    """By word, its probability given the empty word."""

    def look_up(self, given: Ints, words: Ints) -> Floats:
        keys = pair_keys(given, words)
        if not len(self.keys):
            return np.full(len(keys), FLOOR, np.float32)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        found = np.where(self.keys[places] == keys, self.probabilities[places], 0)
        return np.maximum(found, FLOOR, dtype=np.float32)

    def model_one(self, given: Sentences, emitted: Sentences) -> Doubles:
        """The log probability of each emitted row under IBM model 1, without a length term."""
        row = np.repeat(np.arange(emitted.size), emitted.lengths)
        widths, sums = given.lengths[row], self.from_nothing[emitted.tokens].astype(np.float64)
        step = max(_CELLS_AT_ONCE // int(widths.max(initial=1)), 1)
        for first in range(0, len(row), step):
            part = slice(first, first + step)
            token = np.repeat(np.arange(len(row[part])), widths[part])
            others = given.tokens[ranges(given.offsets[row[part]], widths[part])]
            found = self.look_up(others, emitted.tokens[part][token])
            sums[part] += np.bincount(token, found, len(row[part]))
        return np.bincount(row, np.log(sums / (widths + 1)), emitted.size).astype(np.float64)


class WordTranslations(NamedTuple):
    forward: Glossary
    """Target words given source words."""
    backward: Glossary

    @classmethod
    def of(cls, learned: Learned) -> "WordTranslations":
        source, target = learned.source_words, learned.target_words
        return cls(
            _glossary(source, target, learned.pairs, learned.target_unlinked),
            _glossary(target, source, learned.pairs, learned.source_unlinked),
        )


def _glossary(given: Ints, words: Ints, counts: Floats, unlinked: Floats) -> Glossary:
    keys = pair_keys(given, words)
    order = np.argsort(keys)
    probabilities = (counts / np.bincount(given, counts)[given]).astype(np.float32)
    from_nothing = np.maximum(unlinked / max(unlinked.sum(dtype=np.float64), 1), FLOOR)
    return Glossary(keys[order], probabilities[order], from_nothing.astype(np.float32))
