"""The word aligner: IBM model 1, then HMMs, with both directions trained together."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from segkit_decoder.align.cells import Chunk, cut_by_cells
from segkit_decoder.align.expectation import Parameters
from segkit_decoder.align.hmm import MOVES, Direction
from segkit_decoder.align.maximization import Estimator, Side, new_side
from segkit_decoder.align.pair_table import OTHER_PAIRS, PairTable
from segkit_decoder.align.passes import (
    PassModel,
    Posteriors,
    count_chunks,
    find_links,
    find_posteriors,
    join_links,
    no_counts,
)
from segkit_decoder.forms import have_forms
from segkit_decoder.numbering import Numbering, Tally, number, pair_keys, pairs_of
from segkit_decoder.resources import Resources, Result
from segkit_decoder.sentences import (
    RESERVED,
    UNKNOWN,
    Doubles,
    Floats,
    Ints,
    Links,
    Longs,
    Sentences,
    frequencies_of,
)

Prior = Callable[[Ints, Ints], Floats]
"""Given the source and target words of all pairs that occur together, a count to add to each."""

_Shard = tuple[Sentences, Sentences]
_Classes = tuple[Ints | None, Ints | None]

_CHUNK_CELLS = 1 << 18
_SMALL_CELLS = 1 << 25
"""A text of more cells has too many word pairs to count them all."""
_SHARD_CELLS = 1 << 23
_SHARD_MODEL_ONE_PASSES, _SHARD_HMM_PASSES = 3, 1
_LEAST_SHARES, _MOST_SHARES = 4, 32
"""Counts are summed over so many shares of the text, whatever the number of threads."""
_LEAST_POSTERIOR = 0.02
_MOST_COUNTS = 1e15
_LEAST_KEPT_COUNT = 1e-3


class Learned(NamedTuple):
    """What training leaves: counts by word pair, and by word of each side."""

    source_words: Ints
    target_words: Ints
    pairs: Floats
    target_moves: Floats
    target_unlinked: Floats
    source_moves: Floats
    source_unlinked: Floats
    source_frequencies: Floats
    target_frequencies: Floats

    def counts(self) -> Parameters:
        forward = Direction(self.target_moves, self.target_unlinked)
        return Parameters(self.pairs, forward, Direction(self.source_moves, self.source_unlinked))

    def fits(self, source_size: int, target_size: int) -> bool:
        """Whether arrays from a file are counts over vocabularies of these sizes."""
        sizes = {"source": source_size, "target": target_size, "move": MOVES}
        if not have_forms(self, *_LEARNED_FORMS, **sizes):
            return False
        words_fit = (self.source_words < source_size) & (self.target_words < target_size)
        if not (words_fit.all() and all(((own >= 0) & (own < _MOST_COUNTS)).all() for own in self)):
            return False
        return len(number(pair_keys(self.source_words, self.target_words))[1]) == self.pairs.size


_LEARNED_FORMS = (
    *("int32 pair", "int32 pair", "float32 pair"),
    *("float32 target move", "float32 target", "float32 source move", "float32 source"),
    *("float32 source", "float32 target"),
)


class Aligner:
    """Aligns one parallel text, after `train` or with what was `learned` from another.

    Classes give a small number, such as that of a stem, for each word id. Nothing is random.
    In a large text, only the word pairs that some shard of it finds likely are counted.
    """

    def __init__(
        self,
        source: Sentences,
        target: Sentences,
        *,
        source_classes: Ints | None = None,
        target_classes: Ints | None = None,
        prior: Prior | None = None,
        learned: Learned | None = None,
        threads: int | None = None,
        resources: Resources | None = None,
    ) -> None:
        self._resources = resources or Resources(threads)
        self._chunks = [Chunk(*part) for part in cut_by_cells(source, target, _CHUNK_CELLS)]
        cells = sum(chunk.size for chunk in self._chunks)
        self._shares = min(max(cells // _SMALL_CELLS, _LEAST_SHARES), _MOST_SHARES)
        is_large = cells > _SMALL_CELLS
        shards = list(cut_by_cells(source, target, _SHARD_CELLS)) if is_large else []
        self._is_pruned = len(shards) > 1 and not (prior or learned)
        if self._is_pruned:
            keys, likely = _likely_pairs(shards, (source_classes, target_classes), self._resources)
        else:
            keys = self._all_pairs(learned, keep_numbers=not is_large)
        words = pairs_of(keys)
        seen = (learned.source_frequencies, learned.target_frequencies) if learned else (None, None)
        self._sides = (
            _side(source, words[0], source_classes, seen[0]),
            _side(target, words[1], target_classes, seen[1]),
        )
        self._table = PairTable.of(*words, len(self._sides[0].classes)) if is_large else None
        self._estimator = Estimator(*self._sides, self._resources.threads)
        self._prior = prior(*words) if prior else np.float32(0)
        self._counts = no_counts(len(words[0]), *(len(side.classes) for side in self._sides))
        self._counts.pairs[:] += likely if self._is_pruned else self._prior
        if learned:
            for counts, known in zip(_arrays(self._counts), _arrays(learned.counts()), strict=True):
                counts[: len(known)] += known

    def _all_pairs(self, learned: Learned | None, *, keep_numbers: bool) -> Longs:
        """The key of each word pair that was learned, or that shares a cell."""
        pairs = Numbering()
        if learned:
            pairs.add(pair_keys(learned.source_words, learned.target_words))
        for chunk in self._chunks:
            numbers, _ = pairs.add(chunk.keys())
            chunk.kept_numbers = numbers if keep_numbers else None
        return pairs.keys

    def train(self, model_one_passes: int = 4, hmm_passes: int = 4) -> Self:
        passes = [False] * model_one_passes + [True] * hmm_passes
        if self._is_pruned:  # The shards have made the first passes.
            passes = passes[-max(hmm_passes - _SHARD_HMM_PASSES, 1) :]
        for hmm in passes:
            self._pass(hmm)
        return self

    def learned(self) -> Learned:
        (source, target), (pairs, *by_word) = self._sides, _arrays(self._counts)
        kept = pairs > _LEAST_KEPT_COUNT
        by_pair = source.words[kept], target.words[kept], pairs[kept]
        return Learned._make([*by_pair, *by_word, source.frequencies, target.frequencies])

    def posteriors(self) -> Posteriors:
        found = list(chain.from_iterable(self._infer(find_posteriors, _LEAST_POSTERIOR)))
        probabilities = np.concatenate([chunk.probabilities for chunk in found])
        return Posteriors(join_links([chunk.links for chunk in found]), probabilities)

    def links(self, heuristic: str = "grow-diag-final-and", threshold: float = 0.5) -> Links:
        """In each direction, a word takes its most probable link if that passes `threshold`."""
        return join_links(list(self._infer(partial(find_links, heuristic=heuristic), threshold)))

    def _infer(self, task: Callable[..., Result], threshold: float) -> Iterator[Result]:
        size = math.ceil(len(self._chunks) / self._shares)
        shares = (self._chunks[first : first + size] for first in range(0, len(self._chunks), size))
        return self._resources.map(partial(task, threshold=threshold), self._model(True), shares)

    def _pass(self, hmm: bool) -> None:
        count = min(self._shares, len(self._chunks))
        shares = (self._chunks[first::count] for first in range(count))
        counted = self._resources.map(count_chunks, self._model(hmm), shares)
        self._counts = next(counted)
        for other in counted:
            for summed, part in zip(_arrays(self._counts), _arrays(other), strict=True):
                summed += part
        self._counts.pairs[:] += self._prior
        if self._is_pruned:
            self._counts.pairs[OTHER_PAIRS] = 0

    def _model(self, hmm: bool) -> PassModel:
        return PassModel(self._table, self._estimator.estimate(self._counts), hmm)


def _likely_pairs(
    shards: list[_Shard], classes: _Classes, resources: Resources
) -> tuple[Longs, Doubles]:
    """Each shard is trained alone. Its likely pairs' counts are the start for the whole text."""
    likely = Tally()
    likely.count(pair_keys(*np.full((2, 1), UNKNOWN, np.int32)), 0.0)  # It becomes OTHER_PAIRS.
    for keys, counts in resources.map(_count_alone, classes, shards):
        likely.count(keys, counts)
    order = np.argsort(likely.keys)
    return likely.keys[order], likely.sums[order]


def _count_alone(classes: _Classes, shard: _Shard) -> tuple[Longs, Floats]:
    """The shard's words get numbers of their own, so its tables do not grow with the text."""
    (source, source_words, source_classes), (target, target_words, target_classes) = map(
        _renumbered, shard, classes
    )
    aligner = Aligner(
        source,
        target,
        source_classes=source_classes,
        target_classes=target_classes,
        threads=1,
    )
    learned = aligner.train(_SHARD_MODEL_ONE_PASSES, _SHARD_HMM_PASSES).learned()
    words = source_words[learned.source_words], target_words[learned.target_words]
    return pair_keys(*words), learned.pairs


def _renumbered(text: Sentences, classes: Ints | None) -> tuple[Sentences, Ints, Ints]:
    """The text with dense ids, and for each of them the old id and a dense class."""
    with_reserved = np.concatenate([np.arange(RESERVED), text.tokens])
    numbers, firsts = number(with_reserved)
    words = with_reserved[firsts].astype(np.int32)
    own_classes = words if classes is None else classes[words]
    return text._replace(tokens=numbers[RESERVED:]), words, number(own_classes.astype(np.int64))[0]


def _arrays(counts: Parameters) -> list[Floats]:
    return [counts.pairs, *counts.forward, *counts.reverse]


def _side(text: Sentences, words: Ints, classes: Ints | None, learned: Floats | None) -> Side:
    frequencies = frequencies_of(text.tokens) if learned is None else learned
    if classes is None:
        size = max(text.tokens.max(initial=RESERVED) + 1, len(frequencies))
        classes = np.arange(size, dtype=np.int32)
    padded = np.zeros(len(classes), np.float32)
    padded[: len(frequencies)] = frequencies
    return new_side(words, padded, classes)
