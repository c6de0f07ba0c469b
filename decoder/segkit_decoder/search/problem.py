"""What the search is given. A translation model only has to fill these arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.sentences import (
    Doubles,
    Floats,
    Ints,
    Longs,
    Sentences,
    offsets_of,
    ranges,
)

MONOTONE, SWAP, DISCONTINUOUS, ORIENTATIONS = range(4)
REORDERING_FEATURES = 2 * ORIENTATIONS

WINDOW = 62
"""How many lattice nodes past the first untranslated one an option may end."""


class Lattices(NamedTuple):
    """Source sentences as graphs.

    Nodes are numbered through the whole batch so that arcs lead upwards; sentence `i` runs from
    node `offsets[i]` to node `offsets[i + 1] - 1`. Arcs are sorted by `start`.
    """

    offsets: Longs
    place: Ints
    """Each node's distance in tokens from the start of its sentence, for distortion."""
    start: Ints
    end: Ints
    token: Ints
    features: Floats
    """A row for each arc, which a path sums."""
    word_places: Ints = np.zeros(0, np.int32)
    """For each node, twice the number of the word that goes on from it, plus one inside a word.
    Without them, there is no feature for scattering a word."""

    @classmethod
    def linear(cls, sentences: Sentences) -> "Lattices":
        """Plain sentences, with one arc for each token."""
        nodes = sentences.lengths + 1
        offsets = offsets_of(nodes)
        place = ranges(np.zeros_like(nodes), nodes).astype(np.int32)
        start = np.delete(np.arange(offsets[-1], dtype=np.int32), offsets[1:] - 1)
        no_features = np.zeros((len(start), 0), np.float32)
        return cls(offsets, place, start, start + 1, sentences.tokens, no_features)


class Spans(NamedTuple):
    """Paths through the lattices that have translations, sorted by `start`."""

    start: Ints
    end: Ints
    group: Ints
    """The group of options that translate the path."""
    features: Floats


class Options(NamedTuple):
    """Translations, in groups: group `g` has rows `groups[g]` to `groups[g + 1]`."""

    groups: Longs
    features: Floats
    reordering: Floats
    """Log probabilities of each orientation towards the previous option, then the next."""
    unknown: NDArray[np.int8]
    """How often it pays UNKNOWN_PENALTY: once, if it stands in for a token without translation."""
    streams: Sentences
    """Row `model * options + option` holds the tokens that the option adds to a model's stream.
    The stream of model 0 is the target words."""


_USUAL_MODELS = 4


class NgramModels(NamedTuple):
    """The automata of all n-gram models. Each is an array of its own, so systems can share it."""

    slots: tuple[Ints, ...]
    """Filled up with empty arrays, because the search is compiled anew for each length."""
    size: int

    @classmethod
    def of(cls, automata: Sequence[Ints]) -> "NgramModels":
        unused = [np.zeros(0, np.int32)] * (_USUAL_MODELS - len(automata))
        return cls((*automata, *unused), len(automata))

    @property
    def automata(self) -> tuple[Ints, ...]:
        return self.slots[: self.size]


class GroupedWeights(NamedTuple):
    """A feature vector's weights, by the part of the search that they apply to."""

    option: Doubles
    span: Doubles
    distortion: float
    reordering: Doubles
    ngram: Doubles
    scatter: float
    joined: Doubles


class Limits(NamedTuple):
    """How much of the search space is explored."""

    width: float
    """How far below the best of its stack a hypothesis may score."""
    slack: float
    """How much context may raise an option's n-gram scores above their estimate."""
    slack_per_weight: float
    """How that slack divides among the models."""
    distortion: int
    n_best: int


UNKNOWN_PENALTY = -100.0
"""Added for each untranslated token, outside the tuned features, as Moses does."""


def split_weights(
    weights: Doubles, option_features: int, span_features: int, models: int, has_scatter: bool
) -> GroupedWeights:
    """Cut a vector in the order of the features that the search returns."""
    cuts = np.cumsum([option_features, span_features, 1, REORDERING_FEATURES, models, has_scatter])
    parts = np.split(np.array(weights, np.float64), cuts)
    option, span, distortion, reordering, ngram, scatter, joined = parts
    return GroupedWeights(
        option, span, float(distortion[0]), reordering, ngram, float(scatter.sum()), joined
    )
