"""Learns where to cut words from what they are translated as (after Chung and Gildea, 2009).

Each piece of a word comes from one of the words that translate it, or from none. So a cut is cheap
where an affix has a translation of its own. The counts that judge a word leave its own share out,
so a piece must earn its place in other words. Training is by expectation maximization.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from segkit.toolkit import (
    Aligner,
    Flags,
    Longs,
    Sentences,
    Vocabulary,
    number,
    places_in_groups,
    spread,
)
from segkit_subword.cuts import STEM, Cuts

_PASSES = 6
_MOST_TRANSLATIONS = 5
_NEW_STEM = 0.05
"""Times the probability of its letters, for a stem that no other word has."""
_NEIGHBOURS = {-2: 0.35, -1: 0.7, 1: 0.7}
"""By its distance from a linked word, how far a word without a link shares that link."""
_SMOOTHING = 2.0
_FIRST_POSTERIOR = 0.2
_LEAST_COUNT = 0.3
_STEM_LETTERS = 4


class Pieces(NamedTuple):
    """How probable each piece is without a translation."""

    keys: Longs
    """Sorted."""
    shares: Any
    translated: Any
    """The share of a piece's occurrences that come from a word of the translation."""
    alphabet: Any
    letter_shares: Any

    def spelling(self, cuts: Cuts) -> Any:
        """For each arc, the probability of a new piece with its letters."""
        place = np.searchsorted(self.alphabet, cuts.letters).clip(max=len(self.alphabet) - 1)
        is_known = self.alphabet[place] == cuts.letters
        logs = np.log(np.where(is_known, self.letter_shares[place], self.letter_shares.min()))
        sums = np.concatenate(([0], np.cumsum(logs)))
        return _NEW_STEM * np.exp(sums[cuts.end] - sums[cuts.start]) * (cuts.role == STEM)

    def probabilities(self, cuts: Cuts, affix_bonus: float) -> Any:
        """For the arcs of words that have no translation."""
        alone = self.find(cuts, self.shares) + self.spelling(cuts)
        return alone * np.where(cuts.role == STEM, 1, affix_bonus)

    def find(self, cuts: Cuts, values: Any) -> Any:
        """For each arc, its piece's value, or 0."""
        place = np.searchsorted(self.keys, cuts.key).clip(max=len(self.keys) - 1)
        return np.where(self.keys[place] == cuts.key, values[place], 0)


def translations_of(
    text: Sentences, other: Sentences, classes: Sequence[Any], threads: int | None
) -> Any:
    """[word, word of the other side]: how often they are linked.

    A word without any link, such as an article, goes to its neighbours' partners.
    """
    aligner = Aligner(
        text, other, source_classes=classes[0], target_classes=classes[1], threads=threads
    )
    links, probabilities = aligner.train(model_one_passes=3, hmm_passes=2).posteriors()
    pair = np.repeat(np.arange(text.size), np.diff(links.offsets))
    words, places = (
        text.tokens[text.offsets[pair] + links.source],
        other.offsets[pair] + links.target,
    )
    unlinked = 1 - np.bincount(places, probabilities, len(other.tokens)).clip(max=1)
    entries = [(words, other.tokens[places], probabilities)]
    for step, share in _NEIGHBOURS.items():
        near = places + step
        inside = (near >= other.offsets[pair]) & (near < other.offsets[pair + 1])
        strength = share * probabilities[inside] * unlinked[near[inside]]
        entries.append((words[inside], other.tokens[near[inside]], strength))
    rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
    return sparse.csr_array((values, (rows, columns)), (len(classes[0]), len(classes[1])))


def beginnings(vocabulary: Vocabulary) -> Any:
    """For each word, a number that it shares with those that begin alike."""
    return (
        Vocabulary()
        .encode([[word[:_STEM_LETTERS] for word in vocabulary.tokens]], grow=True)
        .tokens
    )


def learn_cuts(
    cuts: Cuts, counts: Longs, translations: Any, frequent: int, affix_bonus: float
) -> tuple[Cuts, Pieces]:
    """The chosen arcs. `counts` and the rows of `translations` are for the words of `cuts`.

    A word counts by the log of its frequency. A `frequent` one leaves only one occurrence out, so
    it can vouch for itself and stay whole.
    """
    piece = number(cuts.key)[0]
    cuts = cuts.select((np.bincount(piece)[piece] > 1) | (cuts.role == STEM))
    piece, examples = number(cuts.key)
    alphabet, letter_counts = np.unique(cuts.letters, return_counts=True)
    none = np.zeros(0, np.int64)
    pieces = Pieces(none, none, none, alphabet, letter_counts / len(cuts.letters))
    spelling, bonus = pieces.spelling(cuts), np.where(cuts.role == STEM, 1, affix_bonus)
    weight = (1 + np.log(counts))[cuts.word]
    left_out = np.where(counts[cuts.word] < frequent, 1, 1 / weight)
    has_support = (np.bincount(piece)[piece] > 1) | (left_out < 1)
    arc, source, strength = _sources(cuts, has_support, translations)
    pair = number(piece[arc].astype(np.int64) << 32 | source)[0]
    expected = _FIRST_POSTERIOR * weight
    from_source = expected[arc] * strength
    for _ in range(_PASSES):
        alone = _others(piece, expected, left_out) / expected.sum() + spelling
        given = strength * _others(pair, from_source, left_out[arc])
        given /= np.bincount(source, from_source)[source] + _SMOOTHING
        probabilities = np.bincount(arc, given, len(piece)) + alone
        expected = weight * cuts.posteriors(bonus * probabilities)
        from_source = expected[arc] * given / (probabilities[arc] + np.finfo(float).tiny)
    piece_counts = np.bincount(piece, expected)
    kept = np.flatnonzero(piece_counts > _LEAST_COUNT)
    kept = kept[np.argsort(cuts.key[examples[kept]])]
    pieces = pieces._replace(
        keys=cuts.key[examples[kept]],
        shares=piece_counts[kept] / expected.sum(),
        translated=np.bincount(piece[arc], from_source, len(examples))[kept] / piece_counts[kept],
    )
    return cuts.select(cuts.best(bonus * probabilities)), pieces


def _others(groups: Any, counts: Any, left_out: Any) -> Any:
    """For each count, its group's total without the share of it that is left out."""
    return np.maximum(np.bincount(groups, counts)[groups] - left_out * counts, 0)


def _sources(cuts: Cuts, wanted: Flags, translations: Any) -> tuple[Longs, Longs, Any]:
    """For the wanted arcs, each likely translation of their word, with its share."""
    linked = translations.tocoo()
    order = np.lexsort((-linked.data, linked.row))
    order = order[places_in_groups(linked.row[order]) < _MOST_TRANSLATIONS]
    word, source, strength = linked.row[order], linked.col[order], linked.data[order]
    strength = strength / (np.bincount(word, strength)[word] + 0.1)
    bounds, arcs = (
        np.searchsorted(word, np.arange(translations.shape[0] + 1)),
        np.flatnonzero(wanted),
    )
    owner, entry = spread(bounds[cuts.word[arcs]], bounds[cuts.word[arcs] + 1])
    return arcs[owner], source[entry].astype(np.int64), strength[entry]
