"""Hypotheses, in one stack for each number of covered nodes, recombined as they arrive.

Stack `k` owns hypotheses `k * beam` onwards. While it fills, a heap keeps its worst member on
top and a chained hash table finds equal states. A hypothesis keeps every way of reaching it as a
list of arcs, which is the graph that n-best lists are read from.
"""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, step, widen
from segkit_decoder.sentences import Ints, Records

NONE = -1

HYPOTHESIS = np.dtype(
    [
        ("priority", np.float64),  # The score, and an estimate of all that is still to come.
        ("score", np.float64),
        ("future", np.float64),  # The future score of the uncovered stretches.
        ("coverage", np.int64),  # Bit i: node `gap + i` is covered.
        ("key", np.int64),  # A hash of all that later scores depend on.
        ("gap", np.int32),  # The first uncovered node.
        ("previous", np.int32),
        ("span", np.int32),
        ("choice", np.int32),
        ("rivals", np.int32),  # The first ARC that lost against this one.
        ("chain", np.int32),
        ("heap_place", np.int32),
        ("padding", np.int32),
    ]
)

ARC = np.dtype(
    [
        ("score", np.float64),
        ("previous", np.int32),
        ("span", np.int32),
        ("choice", np.int32),
        ("next", np.int32),
    ]
)

FILLING = np.dtype(
    [
        ("threshold", np.float64),  # The priority that a newcomer must beat.
        ("first", np.int64),
        ("size", np.int64),
        ("arcs", np.int64),
        ("arc_limit", np.int64),
    ]
)


class Stacks(NamedTuple):
    hypotheses: Records
    states: Ints
    """By hypothesis and model. The row after the last holds the candidate being scored."""
    arcs: Records
    heap: Ints
    buckets: Ints
    filling: Records
    """One FILLING record, about the stack that is being filled."""


def allocate_stacks(length: int, beam: int, models: int, arcs_per_stack: int) -> Stacks:
    hypotheses = (length + 1) * beam
    return Stacks(
        np.empty(hypotheses, HYPOTHESIS),
        np.empty((hypotheses + 1, models), np.int32),
        np.empty((length + 1) * arcs_per_stack, ARC),
        np.empty(beam, np.int32),
        np.empty(2 << beam.bit_length(), np.int32),
        np.zeros(1, FILLING),
    )


@inline
def open_stack(stacks: Stacks, index: int, arcs_per_stack: int) -> None:
    filling = stacks.filling[0]
    filling.threshold, filling.first, filling.size = -np.inf, index * len(stacks.heap), 0
    filling.arc_limit = (index + 1) * arcs_per_stack
    for bucket in range(len(stacks.buckets)):
        stacks.buckets[bucket] = NONE


@step
def admit(stacks: Stacks, key: int, priority: float, arrival: Any) -> int:
    """Offer a candidate that came by the ARC `arrival`, and whose priority beats the threshold.

    Returns the hypothesis that it now occupies, for the caller to complete, or NONE if an equal
    state has a better score.
    """
    hypotheses, filling = stacks.hypotheses, stacks.filling[0]
    index = widen(stacks.buckets[key & (len(stacks.buckets) - 1)])
    while index != NONE and hypotheses[index].key != key:
        index = widen(hypotheses[index].chain)
    if index == NONE:
        index = _make_room(stacks, key)
    elif arrival.score > hypotheses[index].score:
        _keep_rival(stacks, hypotheses[index], hypotheses[index])
    else:
        _keep_rival(stacks, hypotheses[index], arrival)
        return NONE
    winner = hypotheses[index]
    winner.priority, winner.score = priority, arrival.score
    winner.previous, winner.span, winner.choice = arrival.previous, arrival.span, arrival.choice
    _restore_heap(stacks, index)
    if filling.size == len(stacks.heap):
        filling.threshold = max(filling.threshold, hypotheses[stacks.heap[0]].priority)
    return index


@inline
def _make_room(stacks: Stacks, key: int) -> int:
    """An unused hypothesis, or else the worst, filed under `key`."""
    hypotheses, buckets, filling = stacks.hypotheses, stacks.buckets, stacks.filling[0]
    if filling.size < len(stacks.heap):
        index: int = filling.first + filling.size
        hypotheses[index].heap_place = filling.size
        filling.size += 1
    else:
        index = stacks.heap[0]
        bucket = hypotheses[index].key & (len(buckets) - 1)
        before = buckets[bucket]
        if before == index:
            buckets[bucket] = hypotheses[index].chain
        else:
            while hypotheses[before].chain != index:
                before = hypotheses[before].chain
            hypotheses[before].chain = hypotheses[index].chain
    hypothesis, bucket = hypotheses[index], key & (len(buckets) - 1)
    hypothesis.key, hypothesis.rivals, hypothesis.chain = key, NONE, buckets[bucket]
    buckets[bucket] = index
    return index


@inline
def _keep_rival(stacks: Stacks, owner: Any, loser: Any) -> None:
    filling = stacks.filling[0]
    if filling.arcs < filling.arc_limit:
        arc = stacks.arcs[filling.arcs]
        arc.score, arc.previous = loser.score, loser.previous
        arc.span, arc.choice, arc.next = loser.span, loser.choice, owner.rivals
        owner.rivals = filling.arcs
        filling.arcs += 1


@inline
def _restore_heap(stacks: Stacks, index: int) -> None:
    """Move a hypothesis whose priority has changed up or down to where it belongs."""
    hypotheses, heap, size = stacks.hypotheses, stacks.heap, stacks.filling[0].size
    priority, place = hypotheses[index].priority, widen(hypotheses[index].heap_place)
    while True:
        other = (place - 1) >> 1
        if place == 0 or hypotheses[heap[other]].priority <= priority:
            other = 2 * place + 1
            if other + 1 < size:
                other += hypotheses[heap[other + 1]].priority < hypotheses[heap[other]].priority
            if other >= size or hypotheses[heap[other]].priority >= priority:
                break
        heap[place] = heap[other]
        hypotheses[heap[place]].heap_place = place
        place = other
    heap[place] = index
    hypotheses[index].heap_place = place
