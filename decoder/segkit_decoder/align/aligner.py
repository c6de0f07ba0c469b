"""The word aligner: IBM model 1, then HMMs, with both directions trained together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from segkit_decoder.align.cells import Cells, Chunk
from segkit_decoder.align.expectation import Parameters, expect
from segkit_decoder.align.hmm import MOVES, Direction
from segkit_decoder.align.maximization import Estimator, Side, new_side
from segkit_decoder.align.symmetrize import symmetrize
from segkit_decoder.forms import have_forms
from segkit_decoder.numbering import Numbering, number, pair_keys
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import RESERVED, Flags, Floats, Ints, Links, Sentences, offsets_of

Prior = Callable[[Ints, Ints], Floats]
"""Given the source and target words of all pairs that occur together, a count to add to each."""

# Counts are summed over this many shares of the corpus, whatever the number of threads.
_SHARDS = 4
_LEAST_POSTERIOR = 0.02
_MOST_COUNTS = 1e15
_LEAST_KEPT_COUNT = 1e-3


class Posteriors(NamedTuple):
    """All links that are not improbable, sorted by source, then target position."""

    links: Links
    probabilities: Floats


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
    ) -> None:
        pairs = Numbering()
        if learned:
            pairs.add(pair_keys(learned.source_words, learned.target_words))
        self._cells, self._threads = Cells(source, target, pairs), threads
        words = (pairs.keys >> 32).astype(np.int32), pairs.keys.astype(np.int32)
        self._sides = (
            _side(
                source, words[0], source_classes, learned.source_frequencies if learned else None
            ),
            _side(
                target, words[1], target_classes, learned.target_frequencies if learned else None
            ),
        )
        self._estimator = Estimator(*self._sides, threads)
        self._prior = prior(*words) if prior else np.float32(0)
        self._counts = self._no_counts()
        self._counts.pairs[:] += self._prior
        if learned:
            for counts, known in zip(_arrays(self._counts), _arrays(learned.counts()), strict=True):
                counts[: len(known)] += known

    def train(self, model_one_passes: int = 4, hmm_passes: int = 4) -> Self:
        for hmm in [False] * model_one_passes + [True] * hmm_passes:
            self._pass(hmm)
        return self

    def learned(self) -> Learned:
        (source, target), (pairs, *by_word) = self._sides, _arrays(self._counts)
        kept = pairs > _LEAST_KEPT_COUNT
        by_pair = source.words[kept], target.words[kept], pairs[kept]
        return Learned._make([*by_pair, *by_word, source.frequencies, target.frequencies])

    def posteriors(self) -> Posteriors:
        found = self._infer(_LEAST_POSTERIOR)
        probabilities = np.concatenate([chunk.probabilities for chunk in found])
        return Posteriors(_joined([chunk.links for chunk in found]), probabilities)

    def links(self, heuristic: str = "grow-diag-final-and", threshold: float = 0.5) -> Links:
        """In each direction, a word takes its most probable link if that passes `threshold`."""
        chosen = []
        for chunk, (links, values) in zip(self._cells.chunks, self._infer(threshold), strict=True):
            forward = _best(chunk.target, links.target, links, values)
            reverse = _best(chunk.source, links.source, links, values)
            chosen.append(symmetrize(links, forward, reverse, heuristic))
        return _joined(chosen)

    def _infer(self, threshold: float) -> list[Posteriors]:
        model, unused = self._estimator.estimate(self._counts), self._no_counts()

        def probable(chunk: Chunk) -> Posteriors:
            posteriors = expect(chunk, self._cells.numbers(chunk), model, unused, True)
            links, cells = chunk.links(np.flatnonzero(posteriors > threshold))
            return Posteriors(links, posteriors[cells])

        return map_threads(probable, self._cells.chunks, self._threads)

    def _pass(self, hmm: bool) -> None:
        model, chunks = self._estimator.estimate(self._counts), self._cells.chunks
        self._counts = self._no_counts()

        def count(shard: int) -> Parameters:
            counts = self._no_counts() if shard else self._counts
            for chunk in chunks[shard::_SHARDS]:
                expect(chunk, self._cells.numbers(chunk), model, counts, hmm)
            return counts

        for other in map_threads(count, range(min(_SHARDS, len(chunks))), self._threads)[1:]:
            for summed, part in zip(_arrays(self._counts), _arrays(other), strict=True):
                summed += part
        self._counts.pairs[:] += self._prior

    def _no_counts(self) -> Parameters:
        reverse, forward = (
            Direction(np.zeros((size, MOVES), np.float32), np.zeros(size, np.float32))
            for size in (len(side.classes) for side in self._sides)
        )
        return Parameters(np.zeros(len(self._sides[0].words), np.float32), forward, reverse)


def _arrays(counts: Parameters) -> list[Floats]:
    return [counts.pairs, *counts.forward, *counts.reverse]


def _side(text: Sentences, words: Ints, classes: Ints | None, learned: Floats | None) -> Side:
    frequencies = np.bincount(text.tokens) if learned is None else learned
    if classes is None:
        size = max(text.tokens.max(initial=RESERVED) + 1, len(frequencies))
        classes = np.arange(size, dtype=np.int32)
    padded = np.zeros(len(classes), np.float32)
    padded[: len(frequencies)] = frequencies
    return new_side(words, padded, classes)


def _best(side: Sentences, positions: Ints, links: Links, probabilities: Floats) -> Flags:
    """Marks the most probable link of each of a side's words; of equals, the last."""
    token = np.repeat(side.offsets[:-1], np.diff(links.offsets)) + positions
    rank = pair_keys(probabilities.view(np.int32), np.arange(len(token), dtype=np.int32))
    best = np.zeros(len(side.tokens), np.int64)
    np.maximum.at(best, token, rank)
    return np.asarray(rank == best[token])


def _joined(parts: Sequence[Links]) -> Links:
    source, target, offsets = zip(*parts, strict=True)
    counts = np.concatenate([np.diff(part) for part in offsets])
    return Links(np.concatenate(source), np.concatenate(target), offsets_of(counts))
