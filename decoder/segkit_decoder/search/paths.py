"""The best distinct translations in a finished search graph.

Paths are followed backwards from the goal. A hypothesis's score is exactly that of its best way
back to the start, so the best unfinished path can be finished at once, and each rival arc that it
passes becomes another unfinished path. Of the paths that reach a hypothesis with the same words
ahead of them, only the first can yield a new translation.
"""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, step, widen
from segkit_decoder.numbering import mix
from segkit_decoder.search.choices import Choices, Streams
from segkit_decoder.search.stacks import NONE, Stacks
from segkit_decoder.sentences import Doubles, Ints, Longs, Records

LINK = np.dtype(
    [
        ("total", np.float64),  # The score of the best whole path that ends this way.
        ("words", np.int64),  # A hash of the words from here to the end.
        ("previous", np.int32),  # The hypothesis that the path has come back to.
        ("span", np.int32),
        ("choice", np.int32),
        ("next", np.int32),
    ]
)

_LINKS_PER_PATH_AND_NODE = 12
_USED, _WAITING = range(2)


class Trail(NamedTuple):
    """Scratch: LINK records, a heap of the unfinished ones, and a hash set of visited states."""

    links: Records
    heap: Ints
    visited: Longs
    sizes: Longs
    """How many links are _USED, and how many are _WAITING in the heap."""


class Paths(NamedTuple):
    """Derivations: path `i` takes steps `offsets[i]` to `offsets[i + 1]`, in target order."""

    sentence: Ints
    score: Doubles
    offsets: Longs
    span: Ints
    option: Ints


def allocate_trail(length: int, n_best: int) -> Trail:
    links = (length + 8) * n_best * _LINKS_PER_PATH_AND_NODE
    visited = np.zeros(2 << links.bit_length(), np.int64)
    return Trail(np.empty(links, LINK), np.empty(links, np.int32), visited, np.zeros(2, np.int64))


@step
def read_paths(
    goal: int,
    sentence: int,
    wanted: int,
    stacks: Stacks,
    choices: Choices,
    streams: Streams,
    trail: Trail,
    paths: Paths,
    count: int,
) -> int:
    """Append up to `wanted` paths to the `count` that `paths` holds. Returns the new count."""
    end, depth = count + wanted, goal // len(stacks.heap) + 1
    root = trail.links[0]
    root.total, root.words, root.previous, root.next = stacks.hypotheses[goal].score, 0, goal, NONE
    trail.heap[0], trail.sizes[_USED], trail.sizes[_WAITING] = 0, 1, 1
    while count < end and trail.sizes[_WAITING] and trail.sizes[_USED] + depth <= len(trail.links):
        index = _pop(trail)
        while _is_first_visit(trail, trail.links[index]):
            if trail.links[index].previous == 0:
                _record(trail.links, index, sentence, choices, paths, count)
                count += 1
                break
            hypothesis = stacks.hypotheses[trail.links[index].previous]
            rival = hypothesis.rivals
            while rival != NONE and trail.sizes[_USED] + 2 * depth <= len(trail.links):
                arc = stacks.arcs[rival]
                _push(trail, _extend(trail, index, hypothesis, arc, choices, streams))
                rival = arc.next
            index = _extend(trail, index, hypothesis, hypothesis, choices, streams)
    _forget_visits(trail)
    return count


@inline
def _extend(
    trail: Trail, index: int, hypothesis: Any, arc: Any, choices: Choices, streams: Streams
) -> int:
    """A new link that goes one arc further back than link `index`."""
    new: int = trail.sizes[_USED]
    trail.sizes[_USED] += 1
    link, words = trail.links[new], trail.links[index].words
    option = choices.records[arc.choice].option
    for position in range(streams.offsets[option + 1] - 1, streams.offsets[option] - 1, -1):
        words = mix(words, widen(streams.tokens[position].word))
    link.total = trail.links[index].total + (arc.score - hypothesis.score)
    link.words, link.previous, link.next = words, arc.previous, index
    link.span, link.choice = arc.span, arc.choice
    return new


@inline
def _visit_slot(trail: Trail, link: Any) -> tuple[int, int]:
    key = mix(link.words, widen(link.previous)) | 1
    return key, (key >> 1) & (len(trail.visited) - 1)


@inline
def _is_first_visit(trail: Trail, link: Any) -> bool:
    key, slot = _visit_slot(trail, link)
    while trail.visited[slot]:
        if trail.visited[slot] == key:
            return False
        slot = (slot + 1) & (len(trail.visited) - 1)
    trail.visited[slot] = key
    return True


@inline
def _forget_visits(trail: Trail) -> None:
    for index in range(trail.sizes[_USED]):
        slot = _visit_slot(trail, trail.links[index])[1]
        while trail.visited[slot]:
            trail.visited[slot] = 0
            slot = (slot + 1) & (len(trail.visited) - 1)


@inline
def _record(
    links: Records, index: int, sentence: int, choices: Choices, paths: Paths, count: int
) -> None:
    paths.sentence[count], paths.score[count] = sentence, links[index].total
    link, used = links[index], paths.offsets[count]
    while link.next != NONE:
        paths.span[used], paths.option[used] = link.span, choices.records[link.choice].option
        link, used = links[link.next], used + 1
    paths.offsets[count + 1] = used


@inline
def _push(trail: Trail, index: int) -> None:
    heap, place, total = trail.heap, trail.sizes[_WAITING], trail.links[index].total
    trail.sizes[_WAITING] += 1
    while place > 0 and trail.links[heap[(place - 1) >> 1]].total < total:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = index


@inline
def _pop(trail: Trail) -> int:
    trail.sizes[_WAITING] -= 1
    links, heap, size = trail.links, trail.heap, trail.sizes[_WAITING]
    best, last, place = heap[0], heap[size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and links[heap[child + 1]].total > links[heap[child]].total:
            child += 1
        if links[heap[child]].total <= links[last].total:
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return widen(best)
