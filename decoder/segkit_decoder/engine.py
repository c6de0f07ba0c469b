"""A table and its n-gram models: all that turns lattices into a batch for the search."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.phrases.levels import as_scores
from segkit_decoder.phrases.table import Table, join_spans, look_up, select_spans
from segkit_decoder.search.decode import Batch
from segkit_decoder.search.joined import JOINED_FEATURES, JoinedWords
from segkit_decoder.search.problem import REORDERING_FEATURES, Lattices, NgramModels, Options, Spans
from segkit_decoder.sentences import (
    UNKNOWN,
    Floats,
    Ints,
    Longs,
    Sentences,
    concatenate,
    offsets_of,
    ranges,
)

Stream = Literal["words", "classes", "units"]


class Engine(NamedTuple):
    """The options' features are the table's, then a word penalty and a phrase penalty."""

    table: Table
    models: NgramModels
    streams: tuple[Stream, ...]
    """What each model reads. The first reads words."""
    classes: Ints
    """The class of each target word."""
    joined: JoinedWords = JoinedWords.none()

    @property
    def feature_count(self) -> int:
        """Without those of the source: the table's, two penalties, word order and the n-grams."""
        n_grams = len(self.streams) + (JOINED_FEATURES if self.joined.words.size else 0)
        return int(self.table.features.shape[1]) + 2 + 1 + REORDERING_FEATURES + n_grams

    def prepare(self, lattices: Lattices, stand_ins: Sentences, unknown: NDArray[np.int8]) -> Batch:
        """`stand_ins` has, for each arc, the target words to use if it has no translation, and
        `unknown` how often that costs the penalty for an unknown word."""
        table = self.table
        spans, arcs = look_up(table, lattices)
        nodes, group = np.unique(spans.group, return_inverse=True)
        sizes = table.groups[nodes + 1] - table.groups[nodes]
        rows = ranges(table.groups[nodes], sizes)
        passed = (len(nodes) + np.arange(len(arcs))).astype(np.int32)
        spans = join_spans(
            [
                spans._replace(group=group.astype(np.int32)),
                Spans(lattices.start[arcs], lattices.end[arcs], passed, lattices.features[arcs]),
            ]
        )
        words = concatenate([table.targets.select(rows), stand_ins.select(arcs)])
        penalties = np.column_stack([-words.lengths, np.ones(words.size)])
        options = Options(
            offsets_of(np.concatenate([sizes, np.ones_like(arcs)])),
            np.hstack([_padded(table.features[rows], len(arcs)), penalties], dtype=np.float32),
            _padded(table.reordering[rows], len(arcs)),
            np.pad(unknown[arcs], (len(rows), 0)),
            concatenate([self._stream(kind, words, rows) for kind in self.streams]),
        )
        spans = select_spans(spans, np.argsort(spans.start, kind="stable"))
        return Batch(lattices, spans, options, self.models, self.joined)

    def _stream(self, kind: Stream, words: Sentences, rows: Longs) -> Sentences:
        if kind == "words":
            return words
        if kind == "classes":
            known = np.where(words.tokens < len(self.classes), words.tokens, UNKNOWN)
            return Sentences(self.classes[known], words.offsets)
        stand_ins = words.select(np.arange(len(rows), words.size))
        unknown = stand_ins._replace(tokens=np.full_like(stand_ins.tokens, UNKNOWN))
        return concatenate([self.table.units.select(rows), unknown])


def _padded(stored: NDArray[Any], rows: int) -> Floats:
    return np.vstack([as_scores(stored), np.zeros((rows, stored.shape[1]), np.float32)])
