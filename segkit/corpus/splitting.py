"""Splits one corpus into train, dev and test, so that no sentence stands in two of them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from segkit.corpus.overlap import sentence_key
from segkit.errors import SegkitError

_LARGEST_GROUP = 10
"""A larger group of pairs that share sentences stays in train, as it would fill a held-out set."""


def split_pairs(
    source: Sequence[str], target: Sequence[str], dev: int, test: int, seed: int = 0
) -> dict[str, list[int]]:
    """The rows of each part. Sentences that differ only in case, marks or spacing are the same."""
    groups = _groups(source, target)
    free = [
        rows
        for rows in map(groups.__getitem__, np.random.default_rng(seed).permutation(len(groups)))
        if len(rows) <= _LARGEST_GROUP and all(source[row] and target[row] for row in rows)
    ]
    parts: dict[str, list[int]] = {"test": [], "dev": []}
    wanted = {"test": test, "dev": dev}
    for rows in free:
        if room := [name for name in parts if len(parts[name]) + len(rows) <= wanted[name]]:
            parts[room[0]] += rows
    parts["train"] = list(set(range(len(source))).difference(*parts.values()))
    if len(parts["train"]) < dev + test or not (parts["dev"] and parts["test"]):
        raise SegkitError(
            f"{len(source):,} pairs are too few, or too much alike, to give {dev:,} to dev and "
            f"{test:,} to test and keep as many for training. Ask for smaller sets."
        )
    return {name: sorted(rows) for name, rows in parts.items()}


def _groups(source: Sequence[str], target: Sequence[str]) -> list[list[int]]:
    """The rows that are connected by sharing a sentence on either side."""
    rows, first_rows = np.arange(len(source)), []
    for side in (source, target):
        first: dict[str, int] = {}
        keys = (sentence_key(line.split()) for line in side)
        first_rows += [first.setdefault(key, row) for row, key in enumerate(keys)]
    links = coo_array((np.ones(len(first_rows)), (np.tile(rows, 2), first_rows)), (len(rows),) * 2)
    count, labels = connected_components(links, directed=False)
    groups: list[list[int]] = [[] for _ in range(count)]
    for row, label in enumerate(labels.tolist()):
        groups[label].append(row)
    return groups
