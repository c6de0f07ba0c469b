"""The word aligner: IBM model 1, then HMMs, with both directions trained together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from segkit_decoder.align.cells import Cells, PairNumbers, pair_keys
from segkit_decoder.align.expectation import Parameters, expect
from segkit_decoder.align.hmm import MOVES, Direction
from segkit_decoder.align.maximization import Estimator, Side
from segkit_decoder.align.symmetrize import symmetrize
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import (
    RESERVED,
    Flags,
    Floats,
    Ints,
    Links,
    Longs,
    Sentences,
    offsets_of,
)

Prior = Callable[[Ints, Ints], Floats]
"""Given the source and target words of all pairs that occur together, a count to add to each."""

_SHARDS = 4
_LEAST_POSTERIOR = 0.02


class Posteriors(NamedTuple):
    """All links that are not improbable, sorted by source, then target position."""

    links: Links
    probabilities: Floats


class Aligner:
    """A model of one parallel text. Classes give a class, such as a stem, for each word id."""

    def __init__(
        self,
        source: Sentences,
        target: Sentences,
        *,
        source_classes: Ints | None = None,
        target_classes: Ints | None = None,
        prior: Prior | None = None,
        threads: int | None = None,
    ) -> None:
        pairs = PairNumbers()
        self._cells, self._threads = Cells(source, target, pairs), threads
        source_words, target_words = pairs.words()
        self._sides = (
            _side(source, source_words, source_classes),
            _side(target, target_words, target_classes),
        )
        self._estimator = Estimator(*self._sides)
        self._prior = prior(source_words, target_words) if prior else np.float32(0)
        self._counts = self._no_counts()
        self._counts.pairs[:, 0] += self._prior

    def train(self, model_one_passes: int = 4, hmm_passes: int = 5) -> "Aligner":
        for hmm in [False] * model_one_passes + [True] * hmm_passes:
            self._pass(hmm)
        return self

    def posteriors(self) -> Posteriors:
        model = self._estimator.estimate(self._counts)
        unused = self._no_counts()

        def probable(chunk: int) -> tuple[Longs, Floats]:
            return _probable(self._cells, chunk, expect(self._cells, chunk, model, unused, True))

        found = map_threads(probable, range(len(self._cells.chunks)), self._threads)
        keys = np.concatenate([np.empty(0, np.int64), *(keys for keys, _ in found)])
        probabilities = np.concatenate([np.empty(0, np.float32), *(values for _, values in found)])
        order = np.argsort(keys, kind="stable")
        source_at, target_at = keys[order] >> 32, keys[order] & 0xFFFFFFFF
        source, target = self._cells.source, self._cells.target
        offsets = np.searchsorted(source_at, source.offsets)
        source_at -= np.repeat(source.offsets[:-1], np.diff(offsets))
        target_at -= np.repeat(target.offsets[:-1], np.diff(offsets))
        links = Links(source_at.astype(np.int32), target_at.astype(np.int32), offsets)
        return Posteriors(links, probabilities[order])

    def links(self, heuristic: str = "grow-diag-final-and", threshold: float = 0.4) -> Links:
        """In each direction, a word takes its most probable link if that passes `threshold`."""
        links, probabilities = self.posteriors()
        forward, reverse = (
            _best(side, positions, links.offsets, probabilities) & (probabilities > threshold)
            for side, positions in (
                (self._cells.target, links.target),
                (self._cells.source, links.source),
            )
        )
        return symmetrize(links, forward, reverse, heuristic)

    def _pass(self, hmm: bool) -> None:
        model = self._estimator.estimate(self._counts)

        def count(shard: int) -> Parameters:
            counts = self._no_counts()
            for chunk in range(shard, len(self._cells.chunks), _SHARDS):
                expect(self._cells, chunk, model, counts, hmm)
            return counts

        total, *others = map_threads(count, range(_SHARDS), self._threads)
        for other in others:
            for summed, part in zip(_arrays(total), _arrays(other), strict=True):
                summed += part
        total.pairs[:, 0] += self._prior
        self._counts = total

    def _no_counts(self) -> Parameters:
        backward, forward = (
            Direction(np.zeros((size, MOVES), np.float32), np.zeros(size, np.float32))
            for size in (len(side.classes) for side in self._sides)
        )
        return Parameters(np.zeros((len(self._sides[0].words), 1), np.float32), forward, backward)


def align(
    source: Sentences,
    target: Sentences,
    *,
    source_classes: Ints | None = None,
    target_classes: Ints | None = None,
    prior: Prior | None = None,
    heuristic: str = "grow-diag-final-and",
    threads: int | None = None,
) -> Links:
    """Train on a parallel text and align it. Nothing is random."""
    classes = {"source_classes": source_classes, "target_classes": target_classes}
    return Aligner(source, target, **classes, prior=prior, threads=threads).train().links(heuristic)


def _arrays(counts: Parameters) -> list[Floats]:
    return [counts.pairs, *counts.forward, *counts.backward]


def _side(text: Sentences, words: Ints, classes: Ints | None) -> Side:
    if classes is None:
        classes = np.arange(text.tokens.max(initial=RESERVED) + 1, dtype=np.int32)
    frequencies = np.bincount(text.tokens, minlength=len(classes)).astype(np.float32)
    return Side(words, frequencies, np.unique(classes, return_inverse=True)[1].astype(np.int32))


def _probable(cells: Cells, chunk: int, posteriors: Floats) -> tuple[Longs, Floats]:
    """A chunk's probable links, as keys of corpus positions. Of overlapping windows, the one
    whose part of the diagonal is nearest speaks for a cell."""
    windows = cells.chunks[chunk]
    found, firsts = np.flatnonzero(posteriors > _LEAST_POSTERIOR), offsets_of(windows.areas)
    window = np.repeat(np.arange(len(windows.pair)), np.diff(np.searchsorted(found, firsts)))
    target_at, source_at = np.divmod(found - firsts[window], windows.source_length[window])
    source_at += windows.source_start[window]
    target_at += windows.target_start[window]
    pair = windows.pair[window]
    progress = sum(
        (at - side.offsets[pair]) / (side.offsets[pair + 1] - side.offsets[pair]) / 2
        for side, at in ((cells.source, source_at), (cells.target, target_at))
    )
    own = np.floor(progress * windows.parts[window]) == windows.part[window]
    return pair_keys(source_at, target_at)[own], posteriors[found[own]]


def _best(side: Sentences, positions: Ints, offsets: Longs, probabilities: Floats) -> Flags:
    """Marks the most probable link of each of a side's words; of equals, the last."""
    token = np.repeat(side.offsets[:-1], np.diff(offsets)) + positions
    rank = pair_keys(probabilities.view(np.int32), np.arange(len(token), dtype=np.int32))
    best = np.zeros(len(side.tokens), np.int64)
    np.maximum.at(best, token, rank)
    return np.asarray(rank == best[token])
