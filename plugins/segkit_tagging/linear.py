"""Linear models over feature templates, in the manner of CRF++ and YamCha."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

import segkit
from segkit.toolkit import Floats, Longs, load_checked, ranges, require
from segkit_tagging import kernels

Cell = tuple[int, int]
"""A column, and a distance from the position in focus."""
Template = Sequence[Cell]
"""A feature for each combination of values in these cells."""

DECISION, ALLOWED, OWN_COLUMNS = range(3)
"""The columns of all rows: the labels decided so far, the allowed ones, then a language's own."""
FORBIDDEN = -1e6
"""The weight of a transition that the language does not allow."""


class Rows(NamedTuple):
    """Sequences to label: sequence `i` has the positions `starts[i] .. ends[i]`, at least one.

    Templates must not reach beyond the first or the last row.
    """

    cells: Longs
    """[position, column]"""
    allowed: Longs
    """For each position, a bit for each label that it may take."""
    starts: Longs
    ends: Longs

    def positions(self) -> Longs:
        return ranges(self.starts, self.ends - self.starts)


def make_rows(columns: Sequence[Longs], allowed: Longs, starts: Longs, ends: Longs) -> Rows:
    cells = np.stack([np.zeros_like(allowed), allowed, *columns], axis=1)
    return Rows(cells, allowed, starts, ends)


def any_order(labels: int) -> Longs:
    """The value of `follows` that forbids nothing."""
    return np.full(labels + 1, (1 << labels) - 1)


def compile_templates(templates: Sequence[Template], rows: Rows) -> Longs:
    """Each template as distances in the flattened cells. The first is the bias, and has none."""
    width = rows.cells.shape[1]
    shifts = np.full((len(templates) + 1, max(map(len, templates))), kernels.END_OF_TEMPLATE)
    for shift, template in zip(shifts[1:], templates, strict=True):
        shift[: len(template)] = [distance * width + column for column, distance in template]
    return shifts


def feature_keys(rows: Rows, positions: Longs, templates: Longs) -> Longs:
    """[position, template]"""
    keys = np.empty((len(positions), len(templates)), np.int64)
    kernels.fill_feature_keys(rows.cells.ravel(), positions * rows.cells.shape[1], templates, keys)
    return keys


@dataclass(frozen=True)
class Linear:
    """The weights of an SVM, or with `transitions` those of a linear-chain CRF."""

    templates: Longs
    follows: Longs
    """For each label, and last for the start, the labels that may come next."""
    keys: Longs
    weights: Floats
    """[key, label]"""
    transitions: Floats
    """[label, next label]; empty for an SVM."""

    def predict(self, rows: Rows) -> Longs:
        """The label of each position, and -1 outside the sequences."""
        scores = self.scores(rows)
        labels = rows.cells[:, DECISION] - 1
        if self.transitions.size:
            transitions = self.transitions.astype(np.float32)
            kernels.viterbi(scores, rows.allowed, rows.starts, rows.ends, transitions, labels)
        return labels

    def scores(self, rows: Rows) -> Floats:
        """[position, label] along the greedy path, which is left in the DECISION column."""
        self._check_reach(rows)
        scores = np.zeros((len(rows.allowed), self.weights.shape[1]), np.float32)
        follows = any_order(len(self.transitions)) if self.transitions.size else self.follows
        kernels.decide_greedily(
            rows.cells.ravel(),
            rows.allowed,
            rows.starts,
            rows.ends,
            follows,
            self.templates,
            *self._table,
            scores,
        )
        return scores

    def _check_reach(self, rows: Rows) -> None:
        shifts = self.templates[self.templates != kernels.END_OF_TEMPLATE].tolist()
        if shifts and len(rows.starts):
            width = rows.cells.shape[1]
            first, last = int(rows.starts.min()) * width, int(rows.ends.max() - 1) * width
            if first + min(shifts) < 0 or last + max(shifts) >= rows.cells.size:
                raise segkit.SegkitError("The model's features do not fit. Copy or fit it again.")

    @cached_property
    def _table(self) -> tuple[Longs, Floats]:
        return kernels.hash_table(self.keys, self.weights.astype(np.float32))

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, {name: getattr(self, name) for name in self.__match_args__})

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_checked(
            folder,
            templates="int64 template cell",
            follows="int64 state",
            keys="int64 key",
            weights="float16 key label",
            transitions="float32 tag tag",
        )
        model = cls(*arrays)
        labels = model.weights.shape[1]
        require(0 < labels < 63 and len(model.follows) == labels + 1, folder)
        require(len(model.transitions) in (0, labels), folder)
        return model
