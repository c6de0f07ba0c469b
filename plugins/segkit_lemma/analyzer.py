"""Applies a model to a stream of sentences, and does the work on each word type only once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, count, islice, pairwise, repeat
from typing import Generic, TypeVar

import numpy as np

from segkit_lemma import columns as of
from segkit_lemma.crf import marginals, score_rows
from segkit_lemma.hashing import Array
from segkit_lemma.lattice import (
    Types,
    best_nodes,
    build_lattice,
    candidate_chunks,
    with_boundaries,
)
from segkit_lemma.model import LemmaModel
from segkit_lemma.rules import Rule

Result = TypeVar("Result")

_MARGIN = 4.0
"""A candidate that scores this much below its word's best is not tried in context."""
_MOST_TYPES = 200_000
_BATCH_SENTENCES = 512


class Analyzer(Generic[Result]):
    """Gives `render(form, lemma, tag)` for each word. One thread may use it at a time.

    For a multi-word token, it gives `merge` of the results for its parts.
    """

    def __init__(
        self,
        model: LemmaModel,
        render: Callable[[str, str, str], Result],
        merge: Callable[[list[Result]], Result],
    ) -> None:
        self._merge = merge
        self._model, self._render, self._transitions = model, render, model.transitions()
        self._forget()

    def _forget(self) -> None:
        """The arrays have room to spare: the types' candidates end at `offsets[len(numbers)]`."""
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._types = Types(np.empty((0, of.IN_CONTEXT), np.int64), np.zeros(1, np.int64))
        self._scores: Array = np.empty(0)
        self._results: Array = np.empty(0, object)
        self._rendered: Array = np.empty(0, bool)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[Result]]:
        if not self._model.splitter:
            return self._in_batches(sentences)
        split = self._model.splitter.split(sentences)
        parts = self._in_batches([list(chain.from_iterable(words)) for words in split])
        return [
            [
                next(own) if len(word) == 1 else self._merge(list(islice(own, len(word))))
                for word in words
            ]
            for words, own in zip(split, map(iter, parts), strict=True)
        ]

    def _in_batches(self, sentences: Sequence[Sequence[str]]) -> list[list[Result]]:
        starts = range(0, len(sentences), _BATCH_SENTENCES)
        batches = (sentences[start : start + _BATCH_SENTENCES] for start in starts)
        return [results for batch in batches for results in self._analyze(batch)]

    def _analyze(self, sentences: Sequence[Sequence[str]]) -> list[list[Result]]:
        model, words = self._model, with_boundaries(sentences)
        numbers = self._number(words)
        lattice = build_lattice(self._types, numbers, model.pos_cases)
        potentials, states = np.exp(model.node_scores(lattice, self._scores)), model.states(lattice)
        probabilities = marginals(
            lattice.offsets, states, potentials, self._transitions, np.empty((0, 0))
        )
        chosen = lattice.candidates[best_nodes(lattice, probabilities)]
        self._render_new(chosen, words)
        results = self._results[chosen].tolist()
        boundaries = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        return [results[start + 1 : end] for start, end in pairwise(boundaries)]

    def _number(self, words: list[str]) -> Array:
        """Each word's type. New types get those of their candidates that stand a chance."""
        if len(self._numbers) > _MOST_TYPES:
            self._forget()
        done = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, words), np.int64, len(words))
        new = list(islice(reversed(self._numbers), len(self._numbers) - done))[::-1]
        for rows, offsets in candidate_chunks(self._model.known, new, self._model.lang):
            scores = score_rows(rows, self._model.templates, self._model.weights)
            scores -= np.repeat(np.maximum.reduceat(scores, offsets[:-1]), np.diff(offsets))
            kept, end = np.flatnonzero(scores > -_MARGIN), self._types.offsets[done]
            self._types = Types(
                _put(self._types.rows, end, rows[kept, : of.IN_CONTEXT]),
                _put(self._types.offsets, done, end + np.searchsorted(kept, offsets)),
            )
            self._scores = _put(self._scores, end, scores[kept])
            self._rendered = _put(self._rendered, end, np.zeros(len(kept), bool))
            self._results = _put(self._results, end, np.empty(len(kept), object))
            done += len(offsets) - 1
        return numbers

    def _render_new(self, chosen: Array, words: list[str]) -> None:
        places = np.flatnonzero(~self._rendered[chosen])
        new, firsts = np.unique(chosen[places], return_index=True)
        forms = list(map(words.__getitem__, places[firsts].tolist()))
        rules = map(self._model.rules.__getitem__, self._types.rows[new, of.RULE].tolist())
        tags = list(map(self._model.tags.__getitem__, self._types.rows[new, of.TAG].tolist()))
        lemmas = list(map(Rule.apply, rules, forms, repeat(self._model.lang)))
        if self._model.marker:
            lemmas = self._model.marker.with_marks(lemmas, tags)
        results = map(self._render, forms, lemmas, tags)
        self._results[new], self._rendered[new] = np.fromiter(results, object, len(new)), True


def _put(array: Array, start: int, values: Array) -> Array:
    """Write `values` from `start` on, into the array or, if they do not fit, into a larger copy."""
    end = start + len(values)
    if end > len(array):
        array, filled = np.empty((4 * end, *array.shape[1:]), array.dtype), array[:start]
        array[:start] = filled
    array[start:end] = values
    return array
