"""One sentence's lattice as the search sees it: its spans, its jumps and its future scores."""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, step
from segkit_decoder.search.choices import Choices
from segkit_decoder.search.problem import (
    DISCONTINUOUS,
    MONOTONE,
    SWAP,
    WINDOW,
    GroupedWeights,
    Lattices,
    Spans,
)
from segkit_decoder.sentences import Doubles, Ints, Longs, Records

SPAN = np.dtype(
    [
        ("score", np.float64),  # The lattice's own features.
        ("estimate", np.float64),  # With its best choice.
        ("start", np.int32),  # Counted from the sentence's first node.
        ("end", np.int32),
        ("first_choice", np.int32),
        ("end_choice", np.int32),
    ]
)


class Graph(NamedTuple):
    """SPAN records, and for each node its place and the first span that starts at or after it."""

    spans: Records
    first_span: Longs
    place: Ints
    word_places: Ints


class Future(NamedTuple):
    """The best estimate for translating a stretch of nodes on its own; -inf if none can be."""

    stretch: Doubles
    """By start and length, within the window."""
    tail: Doubles
    """By start, up to the end of the sentence."""


def build_graph(
    lattices: Lattices, spans: Spans, choices: Choices, weights: GroupedWeights
) -> Graph:
    origin = np.repeat(lattices.offsets[:-1], np.diff(lattices.offsets))[spans.start]
    records = np.empty(len(spans.start), SPAN)
    records["start"], records["end"] = spans.start - origin, spans.end - origin
    records["first_choice"] = choices.groups[spans.group]
    records["end_choice"] = choices.groups[spans.group + 1]
    records["score"] = (spans.features * weights.span).sum(axis=1)
    records["estimate"] = records["score"] + choices.records["estimate"][records["first_choice"]]
    first_span = np.searchsorted(spans.start, np.arange(len(lattices.place) + 1))
    word_places = lattices.word_places if lattices.word_places.size else 0 * lattices.place
    return Graph(records, first_span, lattices.place, word_places)


@step
def estimate_future(graph: Graph, length: int, future: Future) -> None:
    stretch, tail = future.stretch, future.tail
    for start in range(length, -1, -1):
        tail[start] = 0.0 if start == length else -np.inf
        for width in range(WINDOW + 1):
            stretch[start, width] = -np.inf if width else 0.0
        for index in range(graph.first_span[start], graph.first_span[start + 1]):
            span = graph.spans[index]
            tail[start] = max(tail[start], span.estimate + tail[span.end])
            covered = span.end - start
            for rest in range(min(WINDOW - covered, length - span.end) + 1):
                through = span.estimate + stretch[span.end, rest]
                stretch[start, covered + rest] = max(stretch[start, covered + rest], through)


@inline
def future_of(future: Future, start: int, end: int, length: int) -> float:
    score: float = future.tail[start] if end == length else future.stretch[start, end - start]
    return score


@inline
def orientation_of(span: Any, previous_start: int, previous_end: int) -> int:
    if span.start == previous_end:
        return MONOTONE
    return SWAP if span.end == previous_start else DISCONTINUOUS


@inline
def resumes_word(graph: Graph, seam: int, last_end: int) -> bool:
    """Whether `seam` lies inside a word other than the one in which the last span ended."""
    place: int = graph.word_places[seam]
    return bool(place & 1 and place >> 1 != (graph.word_places[last_end] - 1) >> 1)


@inline
def jump(graph: Graph, origin: int, destination: int) -> int:
    """The distance between two nodes, in tokens."""
    distance: int = graph.place[destination] - graph.place[origin]
    return distance if distance > 0 else -distance
