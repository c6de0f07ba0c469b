"""Two phrase tables joined on the phrases of a language that they share (triangulation)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import number, pair_keys, row_codes
from segkit_decoder.phrases.levels import as_scores
from segkit_decoder.phrases.ranking import best_rows
from segkit_decoder.phrases.table import Table
from segkit_decoder.search.problem import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from segkit_decoder.sentences import Floats, Ints, Longs, Slices, chunks_of, offsets_of, ranges
from segkit_decoder.trie import ROOT, find_phrases

OPTIONS_KEPT = 40
PROBABILITIES = 4
"""The first columns of a table: each direction's phrase probability and lexical weight."""

_MERIT = np.array([1, 0.5, 3, 0.5])
_OPTIONS_AT_ONCE = 20_000
"""Of the first table. Each meets at most a group of the second, which bounds the memory used."""


class _Joined(NamedTuple):
    """Options of the new table."""

    node: Ints
    second: Longs
    """The row in the second table of the likeliest way over the bridge."""
    features: NDArray[np.float16]
    reordering: NDArray[np.float16]


def join_tables(first: Table, second: Table, bridge_words: Ints) -> Table:
    """`bridge_words` has, for each target word of `first`, its id as a source word of `second`.

    The columns are the four probabilities, each summed over the bridge phrases; the logarithm of
    the number of those; and the further features of the likeliest way, from each table in turn.
    """
    parts = [
        _join_nodes(first, second, bridge_words, nodes.start, nodes.stop)
        for nodes in chunks_of(first.groups, _OPTIONS_AT_ONCE)
    ]
    joined = _Joined(*map(np.concatenate, zip(*parts, strict=True)))
    groups = offsets_of(np.bincount(joined.node, minlength=len(first.trie)))
    targets, units = (_rows(whole, joined.second) for whole in (second.targets, second.units))
    return Table(first.trie, groups, joined.features, joined.reordering, targets, units)


def _rows(whole: Slices, rows: Longs) -> Slices:
    """A table without units has no rows of them."""
    if not len(whole.starts):
        return whole
    return Slices(whole.tokens, whole.starts[rows], whole.lengths[rows])


def _join_nodes(first: Table, second: Table, bridge_words: Ints, start: int, end: int) -> _Joined:
    """The options of the source phrases `start` to `end`, in that order."""
    left, right = _ways(first, second, bridge_words, start, end)
    source = (np.searchsorted(first.groups, left, "right") - 1).astype(np.int32)
    target, _ = number(row_codes(second.targets.select(right)))
    option, examples = number(pair_keys(source, target))

    scores = as_scores(first.features[left, :PROBABILITIES]).astype(np.float64)
    scores += as_scores(second.features[right, :PROBABILITIES])
    sums = np.log([np.bincount(option, np.exp(column)) for column in scores.T]).T
    kept = best_rows(source[examples], sums @ _MERIT, OPTIONS_KEPT)
    likeliest = best_rows(option, scores @ _MERIT, 1)[kept]

    source, left, right = source[likeliest], left[likeliest], right[likeliest]
    further = first.features[left, PROBABILITIES:], second.features[right, PROBABILITIES:]
    features = np.column_stack(
        [sums[kept], np.log(np.bincount(option)[kept]), *map(as_scores, further)]
    )
    reordering = _composed(as_scores(first.reordering[left]), as_scores(second.reordering[right]))
    return _Joined(source, right, features.astype(np.float16), reordering.astype(np.float16))


def _ways(
    first: Table, second: Table, bridge_words: Ints, start: int, end: int
) -> tuple[Longs, Longs]:
    """Each way over the bridge from those source phrases, as its row in each table."""
    own = np.arange(first.groups[start], first.groups[end])
    bridges = first.targets.select(own)
    nodes = find_phrases(second.trie, bridges._replace(tokens=bridge_words[bridges.tokens]))
    own, nodes = own[nodes != ROOT], nodes[nodes != ROOT]
    sizes = second.groups[nodes + 1] - second.groups[nodes]
    return np.repeat(own, sizes), ranges(second.groups[nodes], sizes)


def _composed(first: Floats, second: Floats) -> Floats:
    """Two swaps restore the order, and nothing mends a break."""
    one, two = (
        np.exp(side.reshape(-1, ORIENTATIONS).T, dtype=np.float32) for side in (first, second)
    )
    both = np.empty_like(one)
    both[MONOTONE] = one[MONOTONE] * two[MONOTONE] + one[SWAP] * two[SWAP]
    both[SWAP] = one[MONOTONE] * two[SWAP] + one[SWAP] * two[MONOTONE]
    both[DISCONTINUOUS] = one[DISCONTINUOUS] + (1 - one[DISCONTINUOUS]) * two[DISCONTINUOUS]
    return np.asarray(np.log(both.T).reshape(first.shape), np.float32)
