"""Joins the branches of a table, which were built apart, each for a range of first words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import pair_keys, pairs_of
from segkit_decoder.phrases.table import Table
from segkit_decoder.resources import Resources
from segkit_decoder.runs import Shelf
from segkit_decoder.sentences import Ints, Longs, Slices, from_rows, offsets_of, ranges
from segkit_decoder.trie import ROOT, level_starts


class Branch(NamedTuple):
    """A table without its units and the text that its targets point into."""

    trie: Longs
    groups: NDArray[np.integer]
    features: NDArray[Any]
    reordering: NDArray[Any]
    starts: Ints
    lengths: NDArray[np.int16]

    @classmethod
    def of(cls, table: Table) -> "Branch":
        trie, groups, features, reordering, targets, _ = table
        return cls(trie, groups, features, reordering, targets.starts, targets.lengths)


_BY_OPTION = ("features", "reordering", "starts", "lengths")
_MOST_LEVELS = 128


def join_branches(branches: Iterable[Branch], target_tokens: Ints, resources: Resources) -> Table:
    """The branches come by ascending first words. So each level of the whole trie is that level
    of all branches, one after the other."""
    with Shelf(resources) as shelf:
        stored, nodes, options = [], [], []
        for branch in branches:
            stored.append(dict(zip(Branch._fields, shelf.put_all(branch), strict=True)))
            levels = level_starts(branch.trie, _MOST_LEVELS)
            nodes.append(np.diff(levels))
            options.append(np.diff(branch.groups[levels]))
        node_starts, option_starts = _starts(np.array(nodes)), _starts(np.array(options))
        trie, groups = np.empty(np.sum(nodes), np.int64), np.zeros(np.sum(nodes) + 1, np.int32)
        for own, starts, sizes in zip(stored, node_starts, nodes, strict=True):
            places = ranges(starts, sizes)
            parents, words = pairs_of(shelf.get(own["trie"]))
            trie[places] = pair_keys(np.append(places, ROOT)[parents], words)
            groups[places + 1] = np.diff(shelf.get(own["groups"]))
        trie, groups = resources.parked(trie), resources.parked(np.cumsum(groups, out=groups))
        columns = []
        for name in _BY_OPTION:
            example = shelf.get(stored[0][name])
            column = np.empty((np.sum(options), *example.shape[1:]), example.dtype)
            for own, starts, sizes in zip(stored, option_starts, options, strict=True):
                column[ranges(starts, sizes)] = shelf.get(own[name])
            columns.append(resources.parked(column))
    features, reordering, starts, lengths = columns
    no_units = Slices.of(from_rows([]))
    return Table(
        trie, groups, features, reordering, Slices(target_tokens, starts, lengths), no_units
    )


def _starts(sizes: Longs) -> Longs:
    """By branch and level, where a piece of that size starts in the whole."""
    return offsets_of(sizes.T.ravel())[:-1].reshape(sizes.T.shape).T
