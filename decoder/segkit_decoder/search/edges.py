"""Edges: a hypothesis and a span that may follow it, waiting for the stack that they lead to.

An edge knows all that does not depend on the choice of option, so that a stack can try its most
promising edges first and stop long before the last.
"""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, step, widen
from segkit_decoder.search.choices import Choices
from segkit_decoder.search.problem import WINDOW, GroupedWeights, Limits
from segkit_decoder.search.sentence import (
    Future,
    Graph,
    future_of,
    jump,
    orientation_of,
    resumes_word,
)
from segkit_decoder.search.stacks import NONE
from segkit_decoder.sentences import Doubles, Ints, Records

EDGE = np.dtype(
    [
        ("priority", np.float64),  # The estimated priority with the span's best choice.
        ("score", np.float64),  # Without any choice.
        ("future", np.float64),  # The estimate for the source words that remain uncovered.
        ("future_cost", np.float64),  # `future`, and the distortion that is still to come.
        ("coverage", np.int64),
        ("gap", np.int32),
        ("hypothesis", np.int32),
        ("span", np.int32),
        ("orientation", np.int32),
    ]
)

_EDGES_PER_HYPOTHESIS = 64
_BINS = 128


class Agenda(NamedTuple):
    """A ring of EDGE lists: those that lead to stack `k` are in row `k % rows`."""

    edges: Records
    sizes: Ints
    best: Doubles
    order: Ints
    bins: Ints


def allocate_agenda(longest_span: int, beam: int) -> Agenda:
    rows, capacity = 1 << longest_span.bit_length(), beam * _EDGES_PER_HYPOTHESIS
    return Agenda(
        np.empty((rows, capacity), EDGE),
        np.zeros(rows, np.int32),
        np.full(rows, -np.inf),
        np.empty(capacity, np.int32),
        np.empty(_BINS + 1, np.int32),
    )


@inline
def propose_edges(
    agenda: Agenda,
    hypothesis: Any,
    index: int,
    covered: int,
    graph: Graph,
    future: Future,
    choices: Choices,
    weights: GroupedWeights,
    limits: Limits,
) -> None:
    """File an edge for each span that fits an uncovered stretch and the distortion limit."""
    length, gap, coverage = len(graph.place) - 1, widen(hypothesis.gap), hypothesis.coverage
    last_start, last_end = widen(NONE), widen(0)
    if hypothesis.span != NONE:
        last = graph.spans[hypothesis.span]
        last_start, last_end = widen(last.start), widen(last.end)
    left = right = gap
    for start in range(gap, min(length, gap + WINDOW)):
        if start > gap and graph.place[start] - graph.place[gap] >= limits.distortion:
            break
        if coverage >> (start - gap) & 1:
            continue
        if start >= right:
            left, right = start, _stretch_end(coverage, gap, start, length)
        distance = jump(graph, last_end, start)
        if start > gap and distance > limits.distortion:
            continue
        moved = hypothesis.score - weights.distortion * distance
        if start == left and resumes_word(graph, start, last_end):
            moved -= weights.scatter
        others = hypothesis.future - future_of(future, left, right, length)
        others += future.stretch[left, start - left]
        for number in range(graph.first_span[start], graph.first_span[start + 1]):
            span = graph.spans[number]
            end = widen(span.end)
            if end > right or (start > gap and not _can_return(graph, end, gap, limits)):
                continue
            row = (covered + end - start) & (len(agenda.sizes) - 1)
            if agenda.sizes[row] == agenda.edges.shape[1]:
                continue
            edge = agenda.edges[row, agenda.sizes[row]]
            edge.hypothesis, edge.span = index, number
            edge.orientation = orientation_of(span, last_start, last_end)
            edge.score = moved + span.score
            if end == right and resumes_word(graph, end, last_end):
                edge.score -= weights.scatter
            if hypothesis.choice != NONE:
                edge.score += choices.records[hypothesis.choice].forward[edge.orientation]
            edge.future = others + future_of(future, end, right, length)
            _cover(edge, coverage, gap, start, end)
            jumps = _jumps_ahead(graph, edge, end, covered + end - start)
            edge.future_cost = edge.future - max(weights.distortion, 0.0) * jumps
            edge.priority = edge.score + edge.future_cost + span.estimate - span.score
            if edge.priority > agenda.best[row] - limits.width - limits.slack:
                agenda.best[row] = max(agenda.best[row], edge.priority)
                agenda.sizes[row] += 1


@inline
def _stretch_end(coverage: int, gap: int, start: int, length: int) -> int:
    ahead = coverage >> (start - gap)
    if ahead == 0:
        return length
    while not ahead & 1:
        ahead >>= 1
        start += 1
    return start


@inline
def _can_return(graph: Graph, end: int, gap: int, limits: Limits) -> bool:
    return end - gap <= WINDOW and jump(graph, end, gap) <= limits.distortion


@inline
def _cover(edge: Any, coverage: int, gap: int, start: int, end: int) -> None:
    coverage |= ((1 << (end - start)) - 1) << (start - gap)
    while coverage & 1:
        coverage >>= 1
        gap += 1
    edge.coverage, edge.gap = coverage, gap


@inline
def _jumps_ahead(graph: Graph, edge: Any, end: int, covered: int) -> float:
    """The jump to the first gap and those over covered nodes (Moore and Quirk, 2007)."""
    length = len(graph.place) - 1
    if covered == length:
        return 0.0
    skipped: float = (covered - edge.gap) * graph.place[length] / length
    return jump(graph, end, widen(edge.gap)) + skipped


@inline
def swap_start(edge: Any, span: Any) -> int:
    """The span's start if a later span can still end there, and so be a swap; else NONE."""
    offset = span.start - 1 - edge.gap
    return span.start if offset >= 0 and not edge.coverage >> offset & 1 else NONE


@step
def sort_edges(agenda: Agenda, row: int, reach: float) -> int:
    """Order the edges within `reach` of the best by falling priority, roughly. Returns how many."""
    edges, bins, best, scale = agenda.edges[row], agenda.bins, agenda.best[row], _BINS / reach
    for bin_ in range(len(bins)):
        bins[bin_] = 0
    for index in range(agenda.sizes[row]):
        depth = (best - edges[index].priority) * scale
        if depth < _BINS:
            bins[int(depth) + 1] += 1
    for bin_ in range(1, len(bins)):
        bins[bin_] += bins[bin_ - 1]
    for index in range(agenda.sizes[row]):
        depth = (best - edges[index].priority) * scale
        if depth < _BINS:
            agenda.order[bins[int(depth)]] = index
            bins[int(depth)] += 1
    count: int = bins[_BINS]
    return count
