"""The table of translation options, and looking a lattice up in it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import pair_keys
from segkit_decoder.phrases.ranking import best_rows
from segkit_decoder.search.problem import WINDOW, Lattices, Spans
from segkit_decoder.sentences import Floats, Longs, Sentences, Slices, offsets_of, ranges
from segkit_decoder.trie import ROOT, build_trie, descend, spell_nodes


class Table(NamedTuple):
    """Options grouped by their source phrase, which is a node of a trie."""

    trie: Longs
    """Each node's `pair_keys(parent, word)`, ascending; the root is -1."""
    groups: NDArray[np.integer]
    """Node `n` has the options `groups[n]` to `groups[n + 1]`."""
    features: NDArray[Any]
    """Floats, or bytes that stand for them. `as_scores` reads both."""
    reordering: NDArray[Any]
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
    trie, nodes = build_trie(sources)
    node_of = nodes[source_of]
    sizes = np.bincount(node_of, minlength=len(trie))
    is_kept = sizes[node_of] <= limit
    crowded = np.flatnonzero(~is_kept)
    is_kept[crowded[best_rows(node_of[crowded], merit[crowded], limit)]] = True
    kept = np.arange(len(node_of), dtype=np.int32)[is_kept]
    order = np.sort(pair_keys(node_of[kept], kept)) & 0xFFFFFFFF
    return Index(trie, offsets_of(np.minimum(sizes, limit)), order)


def source_phrases(table: Table, nodes: Longs) -> Sentences:
    return spell_nodes(table.trie, nodes)


def look_up(table: Table, lattices: Lattices) -> tuple[Spans, Longs]:
    """The paths that have options, unsorted, with trie nodes as their groups; and the arcs that
    have no option of their own. All paths of one length are followed at once."""
    first_arc = np.searchsorted(lattices.start, np.arange(len(lattices.place) + 1))
    arcs = np.arange(len(lattices.start))
    root = np.full(len(arcs), ROOT, np.int32)
    paths = Spans(lattices.start, lattices.start, root, np.zeros_like(lattices.features))
    found: list[Spans] = []
    while not found or len(arcs):
        nodes, exists = descend(table.trie, paths.group, lattices.token[arcs])
        exists &= lattices.end[arcs] - paths.start <= WINDOW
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


def translatable_tokens(table: Table) -> Longs:
    """Those that have an option of their own."""
    firsts = int(np.searchsorted(table.trie, 0))
    return table.trie[:firsts][np.diff(table.groups[: firsts + 1]) > 0] & 0xFFFFFFFF
