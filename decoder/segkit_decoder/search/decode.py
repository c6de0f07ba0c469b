"""The search's front door: a batch of lattices and their options in, scored derivations out."""

import math
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel, step, widen
from segkit_decoder.search.beam import JOINED_STATES, SearchModel, Workspace, search_sentence
from segkit_decoder.search.choices import rank_choices, score_streams
from segkit_decoder.search.edges import allocate_agenda
from segkit_decoder.search.joined import JOINED_FEATURES, JoinedWords
from segkit_decoder.search.paths import Paths, Trail, allocate_trail, read_paths
from segkit_decoder.search.problem import (
    WINDOW,
    GroupedWeights,
    Lattices,
    Limits,
    NgramModels,
    Options,
    Spans,
    split_weights,
)
from segkit_decoder.search.sentence import Future, Graph, build_graph
from segkit_decoder.search.stacks import ARC, allocate_stacks
from segkit_decoder.sentences import Doubles, Longs

_ARCS_PER_HYPOTHESIS = 8
_WIDTH = 2.2
_SLACK = 0.7
"""In natural logs of n-gram probability, for each natural log of the beam size."""


class Search(NamedTuple):
    """The settings of a search."""

    beam: int
    """Hypotheses kept for each number of covered nodes."""
    distortion_limit: int
    options_per_span: int
    n_best: int = 1


class Batch:
    """Sentences with their options, ready to be searched under any weights."""

    def __init__(
        self,
        lattices: Lattices,
        spans: Spans,
        options: Options,
        models: NgramModels,
        joined: JoinedWords | None = None,
    ) -> None:
        self.lattices, self.spans, self.options, self.models = lattices, spans, options, models
        self.joined = joined or JoinedWords.none()
        self._streams = score_streams(options, models, self.joined)

    def search(self, vector: Doubles, search: Search) -> Paths:
        """Each sentence's best distinct translations, best first."""
        spans, options = self.spans, self.options
        weights = split_weights(
            vector,
            options.features.shape[1],
            spans.features.shape[1],
            self.models.size,
            bool(self.lattices.word_places.size),
        )
        choices = rank_choices(options, self._streams, weights, search.options_per_span)
        scorer = SearchModel(
            choices, self._streams, self.models, self.joined, weights, _limits(search, weights)
        )
        graph = build_graph(self.lattices, spans, choices, weights)
        lengths = np.diff(self.lattices.offsets) - 1
        longest = int(lengths.max(initial=0))
        space = self._allocate_workspace(longest, search)
        paths = _allocate_paths(len(lengths) * search.n_best, int(lengths.sum()) * search.n_best)
        trail = allocate_trail(longest, search.n_best)
        count = _search_batch(self.lattices.offsets, graph, scorer, space, trail, paths)
        steps = paths.offsets[count]
        return Paths(
            paths.sentence[:count],
            paths.score[:count],
            paths.offsets[: count + 1],
            paths.span[:steps],
            paths.option[:steps],
        )

    def _allocate_workspace(self, length: int, search: Search) -> Workspace:
        arcs = _ARCS_PER_HYPOTHESIS * max(search.beam, search.n_best) if search.n_best > 1 else 0
        longest_span = int((self.spans.end - self.spans.start).max(initial=1))
        states = self.models.size + (len(JOINED_STATES) if self.joined.words.size else 0)
        return Workspace(
            allocate_stacks(length, search.beam, states, arcs),
            allocate_agenda(longest_span, search.beam),
            Future(np.empty((length + 1, WINDOW + 1)), np.empty(length + 1)),
            np.empty(1, ARC),
            arcs,
            np.empty(JOINED_FEATURES),
        )


def _limits(search: Search, weights: GroupedWeights) -> Limits:
    """Thresholds widen with the beam, and scale with the weights so that their size is free."""
    ngram_weight = float(np.abs(weights.ngram).sum() + np.abs(weights.joined[:1]).sum())
    scale = max(ngram_weight, float(np.abs(weights.option).mean()), 1e-9)
    generosity = math.log(search.beam + 1)
    slack_per_weight = _SLACK * generosity
    return Limits(
        width=_WIDTH * generosity * scale,
        slack=slack_per_weight * ngram_weight,
        slack_per_weight=slack_per_weight,
        distortion=search.distortion_limit,
        n_best=search.n_best,
    )


def _allocate_paths(count: int, steps: int) -> Paths:
    return Paths(
        np.empty(count, np.int32),
        np.empty(count),
        np.zeros(count + 1, np.int64),
        np.empty(steps, np.int32),
        np.empty(steps, np.int32),
    )


@kernel
def _search_batch(
    offsets: Longs, graph: Graph, scorer: SearchModel, space: Workspace, trail: Trail, paths: Paths
) -> int:
    """The work is a `step`, to spare it the counting of references."""
    return _search_each(offsets, graph, scorer, space, trail, paths)


@step
def _search_each(
    offsets: Longs, graph: Graph, scorer: SearchModel, space: Workspace, trail: Trail, paths: Paths
) -> int:
    count, wanted = widen(0), scorer.limits.n_best
    for sentence in range(len(offsets) - 1):
        first, end = offsets[sentence], offsets[sentence + 1]
        own = Graph(
            graph.spans,
            graph.first_span[first:],
            graph.place[first:end],
            graph.word_places[first:end],
        )
        goal = search_sentence(own, scorer, space)
        count = read_paths(
            goal,
            sentence,
            wanted,
            space.stacks,
            scorer.choices,
            scorer.streams,
            trail,
            paths,
            count,
        )
    return count
