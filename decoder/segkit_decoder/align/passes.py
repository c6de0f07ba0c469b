"""The aligner's tasks: one pass over a share of the text, to count or to find links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segkit_decoder.align.cells import Chunk
from segkit_decoder.align.expectation import Parameters, expect
from segkit_decoder.align.hmm import MOVES, Direction
from segkit_decoder.align.pair_table import PairTable
from segkit_decoder.align.symmetrize import symmetrize
from segkit_decoder.numbering import pair_keys
from segkit_decoder.sentences import (
    Flags,
    Floats,
    Ints,
    Links,
    Sentences,
    offsets_of,
)


class Posteriors(NamedTuple):
    """All links that are not improbable, sorted by source, then target position."""

    links: Links
    probabilities: Floats


class PassModel(NamedTuple):
    """What a task needs beside its chunks."""

    table: PairTable | None
    """None if the chunks keep their numbers."""
    probabilities: Parameters
    hmm: bool

    def expect(self, chunk: Chunk, counts: Parameters) -> Floats:
        numbers = self.table.numbers(chunk) if self.table else chunk.kept_numbers
        assert numbers is not None
        return expect(chunk, numbers, self.probabilities, counts, self.hmm)


def count_chunks(model: PassModel, chunks: list[Chunk]) -> Parameters:
    counts = _no_counts_for(model.probabilities)
    for chunk in chunks:
        model.expect(chunk, counts)
    return counts


def find_posteriors(model: PassModel, chunks: list[Chunk], threshold: float) -> list[Posteriors]:
    unused, found = _no_counts_for(model.probabilities), []
    for chunk in chunks:
        posteriors = model.expect(chunk, unused)
        links, cells = chunk.links(np.flatnonzero(posteriors > threshold))
        found.append(Posteriors(links, posteriors[cells]))
    return found


def find_links(model: PassModel, chunks: list[Chunk], threshold: float, heuristic: str) -> Links:
    chosen = []
    for chunk, (links, values) in zip(
        chunks, find_posteriors(model, chunks, threshold), strict=True
    ):
        forward = _best(chunk.target, links.target, links, values)
        reverse = _best(chunk.source, links.source, links, values)
        chosen.append(symmetrize(links, forward, reverse, heuristic))
    return join_links(chosen)


def _no_counts_for(model: Parameters) -> Parameters:
    return no_counts(len(model.pairs), len(model.reverse.unlinked), len(model.forward.unlinked))


def no_counts(pairs: int, source_words: int, target_words: int) -> Parameters:
    forward, reverse = (
        Direction(np.zeros((size, MOVES), np.float32), np.zeros(size, np.float32))
        for size in (target_words, source_words)
    )
    return Parameters(np.zeros(pairs, np.float32), forward, reverse)


def _best(side: Sentences, positions: Ints, links: Links, probabilities: Floats) -> Flags:
    """Marks the most probable link of each of a side's words; of equals, the last."""
    token = np.repeat(side.offsets[:-1], np.diff(links.offsets)) + positions
    rank = pair_keys(probabilities.view(np.int32), np.arange(len(token), dtype=np.int32))
    best = np.zeros(len(side.tokens), np.int64)
    np.maximum.at(best, token, rank)
    return np.asarray(rank == best[token])


def join_links(parts: Sequence[Links]) -> Links:
    source, target, offsets = zip(*parts, strict=True)
    counts = np.concatenate([np.diff(part) for part in offsets])
    return Links(np.concatenate(source), np.concatenate(target), offsets_of(counts))
