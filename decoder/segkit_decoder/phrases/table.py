"""The table of translation options, and looking a lattice up in it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import pair_keys
from segkit_decoder.search.problem import WINDOW, Lattices, Spans
from segkit_decoder.sentences import Floats, Ints, Longs, Sentences, Slices, offsets_of, ranges

_TRIE_ROOT = -1


class Table(NamedTuple):
    """Options grouped by their source phrase, which is a node of a trie."""

    trie: Longs
    """Each node's `pair_keys(parent, word)`, ascending; the root is -1."""
    groups: Longs
    """Node `n` has the options `groups[n]` to `groups[n + 1]`."""
    features: NDArray[np.floating]
    reordering: NDArray[np.floating]
    targets: Slices
    units: Slices
    """The options' tokens for a bilingual n-gram model; no rows if there is none."""


class Index(NamedTuple):
    """A table's first two fields, and the order into which its options must be put."""

    trie: Longs
    groups: Longs
    order: Longs


def index_options(
    sources: Sentences, source_of: NDArray[np.integer], merit: Floats, limit: int
) -> Index:
    """Group options by their row in `sources`, and keep the `limit` of most merit in each."""
    trie, nodes = _build_trie(sources)
    node_of = nodes[source_of]
    sizes = np.bincount(node_of, minlength=len(trie))
    crowded = np.flatnonzero(sizes[node_of] > limit)
    crowded = crowded[np.lexsort((-merit[crowded], node_of[crowded]))]
    rank = np.arange(len(crowded)) - np.searchsorted(node_of[crowded], node_of[crowded])
    kept = np.delete(np.arange(len(node_of), dtype=np.int32), crowded[rank >= limit])
    order = np.sort(pair_keys(node_of[kept], kept)) & 0xFFFFFFFF
    return Index(trie, offsets_of(np.minimum(sizes, limit)), order)


def _build_trie(phrases: Sentences) -> tuple[Longs, Ints]:
    """Nodes are numbered level by level in the order of their keys, so all keys ascend."""
    levels, size, lengths = [np.empty(0, np.int64)], 0, phrases.lengths
    nodes, active = np.full(phrases.size, _TRIE_ROOT, np.int32), np.arange(phrases.size)
    for depth in range(lengths.max(initial=0)):
        active = active[lengths[active] > depth]
        words = phrases.tokens[phrases.offsets[active] + depth]
        keys, inverse = np.unique(pair_keys(nodes[active], words), return_inverse=True)
        nodes[active] = size + inverse
        levels.append(keys)
        size += len(keys)
    return np.concatenate(levels), nodes


def source_phrases(table: Table, nodes: Longs) -> Sentences:
    """The words on the way to each of the trie's `nodes`."""
    rows, words = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    active, current = np.arange(len(nodes)), nodes
    while len(active):
        rows.append(active)
        words.append(table.trie[current] & 0xFFFFFFFF)
        parents = table.trie[current] >> 32
        active, current = active[parents != _TRIE_ROOT], parents[parents != _TRIE_ROOT]
    row = np.concatenate(rows[::-1])
    tokens = np.concatenate(words[::-1])[np.argsort(row, kind="stable")].astype(np.int32)
    return Sentences(tokens, offsets_of(np.bincount(row, minlength=len(nodes))))


def look_up(table: Table, lattices: Lattices) -> tuple[Spans, Longs]:
    """The paths that have options, unsorted, with trie nodes as their groups; and the arcs that
    have no option of their own. All paths of one length are followed at once."""
    first_arc = np.searchsorted(lattices.start, np.arange(len(lattices.place) + 1))
    arcs = np.arange(len(lattices.start))
    root = np.full(len(arcs), _TRIE_ROOT, np.int32)
    paths = Spans(lattices.start, lattices.start, root, np.zeros_like(lattices.features))
    found: list[Spans] = []
    while not found or len(arcs):
        keys = pair_keys(paths.group, lattices.token[arcs])
        nodes = np.searchsorted(table.trie, keys).astype(np.int32)
        exists = (nodes < len(table.trie)) & (lattices.end[arcs] - paths.start <= WINDOW)
        exists[exists] = table.trie[nodes[exists]] == keys[exists]
        paths = Spans(
            paths.start, lattices.end[arcs], nodes, paths.features + lattices.features[arcs]
        )
        paths = select_spans(paths, np.flatnonzero(exists))
        has_options = table.groups[paths.group + 1] > table.groups[paths.group]
        if not found:
            untranslated = np.delete(arcs, np.flatnonzero(exists)[has_options])
        found.append(select_spans(paths, np.flatnonzero(has_options)))
        onward = first_arc[paths.end + 1] - first_arc[paths.end]
        arcs = ranges(first_arc[paths.end], onward)
        paths = select_spans(paths, np.repeat(np.arange(len(onward)), onward))
    return join_spans(found), untranslated


def select_spans(spans: Spans, rows: Longs) -> Spans:
    return Spans(spans.start[rows], spans.end[rows], spans.group[rows], spans.features[rows])


def join_spans(parts: list[Spans]) -> Spans:
    return Spans(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
