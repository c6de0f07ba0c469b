"""Runs the search over a batch of lines, in threads, and turns its paths into translations."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from segkit.text.masking import restore_digits
from segkit.text.protected import is_protected
from segkit.translation.kinds import Weights
from segkit.translation.source import Input, with_walls
from segkit.translation.speller import Speller
from segkit.translation.weights import from_vector, to_vector
from segkit_decoder.engine import Engine
from segkit_decoder.parallel import map_threads
from segkit_decoder.search.decode import Batch, Search
from segkit_decoder.search.features import path_features, path_tokens
from segkit_decoder.search.paths import Paths
from segkit_decoder.search.problem import Lattices
from segkit_decoder.sentences import chunks_of

_CHUNK_NODES = 1000


class Phrase(NamedTuple):
    """Source tokens `start` to `end`, exclusive, and the target tokens that they gave."""

    start: int
    end: int
    source: str
    target: str


class Translation(NamedTuple):
    text: str
    score: float
    features: Weights | None = None
    phrases: list[Phrase] | None = None


class Job:
    """Lines that are ready for the search, cut into chunks of sentences."""

    def __init__(
        self,
        given: Input,
        engine: Engine,
        speller: Speller,
        masks_digits: bool,
        drop_unknown: bool,
        wall: int,
    ) -> None:
        self._given, self._engine, self._speller = given, engine, speller
        self._masks_digits = masks_digits
        self._lattices = with_walls(given.lattices, given.arcs.tokens, wall)
        self.vocabulary = speller.vocabulary.copy()
        """The target words, and the source tokens that may be passed through."""
        passed = [
            [] if drop_unknown and not _is_always_copied(token) else token.split()
            for token in given.arcs.stand_ins
        ]
        self._penalties = given.arcs.penalties
        if drop_unknown:  # A word is then dropped only if it has no translation.
            is_copy = np.array(list(map(bool, given.arcs.stand_ins)), bool)
            self._penalties = np.maximum(self._penalties, is_copy)
        self._stand_ins = self.vocabulary.encode(passed, grow=True)
        self.chunks = chunks_of(given.lattices.offsets, _CHUNK_NODES)

    def prepare(self, chunk: range) -> Batch:
        whole = self._lattices
        offsets = whole.offsets[chunk.start : chunk.stop + 1]
        first, end = int(offsets[0]), int(offsets[-1])
        arcs = np.arange(*np.searchsorted(whole.start, [first, end]))
        part = Lattices(
            offsets - first,
            whole.place[first:end],
            whole.start[arcs] - first,
            whole.end[arcs] - first,
            whole.token[arcs],
            whole.features[arcs],
            whole.word_places[first:end],
        )
        return self._engine.prepare(part, self._stand_ins.select(arcs), self._penalties[arcs])

    def translate(
        self, weights: Weights, search: Search, *, explain: bool, threads: int | None
    ) -> list[list[Translation]]:
        vector = to_vector(weights)

        def translate_chunk(chunk: range) -> list[list[Translation]]:
            batch = self.prepare(chunk)
            paths = batch.search(vector, search)
            found = self._finish(batch, paths, chunk)
            if explain:
                features = (from_vector(row, weights) for row in path_features(batch, paths))
                details = zip(found, features, self._phrases(batch, paths, chunk), strict=True)
                found = [
                    one._replace(features=values, phrases=steps) for one, values, steps in details
                ]
            bounds = np.searchsorted(paths.sentence, np.arange(len(chunk) + 1)).tolist()
            return [found[first:end] for first, end in pairwise(bounds)]

        return [
            found for part in map_threads(translate_chunk, self.chunks, threads) for found in part
        ]

    def _finish(self, batch: Batch, paths: Paths, chunk: range) -> list[Translation]:
        lines = (chunk.start + paths.sentence).tolist()
        tokens = self.vocabulary.decode(path_tokens(batch, paths))
        if self._masks_digits:
            tokens = [
                restore_digits(own, self._given.tokens[line], _origins(phrases))
                for own, line, phrases in zip(
                    tokens, lines, self._phrases(batch, paths, chunk), strict=True
                )
            ]
        sources = [self._given.words[line] for line in lines]
        names = [self._given.names[line] for line in lines]
        texts = self._speller.finish_all(tokens, sources, names)
        return list(map(Translation, texts, paths.score.tolist()))

    def _phrases(self, batch: Batch, paths: Paths, chunk: range) -> list[list[Phrase]]:
        """In a lattice, places count tokens only roughly, and the first segmenter spells them."""
        whole, spans = self._given.lattices, batch.spans
        place = whole.place[whole.offsets[chunk.start] :]
        starts, ends = (place[nodes[paths.span]].tolist() for nodes in (spans.start, spans.end))
        targets = self.vocabulary.decode(batch.options.streams.select(paths.option))
        lines = np.repeat(chunk.start + paths.sentence, np.diff(paths.offsets)).tolist()
        phrases = [
            Phrase(start, end, " ".join(self._given.tokens[line][start:end]), " ".join(target))
            for start, end, line, target in zip(starts, ends, lines, targets, strict=True)
        ]
        return [phrases[first:end] for first, end in pairwise(paths.offsets.tolist())]


def _is_always_copied(token: str) -> bool:
    return any(map(str.isdigit, token)) or is_protected(token)


def _origins(phrases: list[Phrase]) -> list[int]:
    return [phrase.start for phrase in phrases for _ in phrase.target.split()]
