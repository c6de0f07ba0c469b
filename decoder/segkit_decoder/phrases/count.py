"""Counts phrase pairs chunk by chunk, so that memory follows the distinct pairs alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import Numbering, number, pair_keys
from segkit_decoder.parallel import map_threads, thread_count
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.extract import OCCURRENCE, extract
from segkit_decoder.search.problem import (
    DISCONTINUOUS,
    MONOTONE,
    ORIENTATIONS,
    REORDERING_FEATURES,
    SWAP,
)
from segkit_decoder.sentences import Flags, Ints, Longs, chunks_of

_CHUNK_TOKENS = 50_000
_LONG_PHRASE = 5

_Columns = dict[str, NDArray[Any]]


class PhraseCounts(NamedTuple):
    """A row for each distinct pair. Its places are occurrences with its commonest links."""

    source_id: Ints
    target_id: Ints
    source: Ints
    source_length: NDArray[np.int8]
    target: Ints
    target_length: NDArray[np.int8]
    seen: Ints
    orientations: Ints


def count_phrases(
    bitext: Bitext, barred: Flags, max_length: int, copies: int = 1, threads: int | None = None
) -> PhraseCounts:
    """With `copies`, that many pairs in a row are one pair in several segmentations, and a
    phrase pair that several of them share counts once."""
    starts = bitext.target.sentences.offsets[::copies]
    chunks = [
        range(rows.start * copies, rows.stop * copies) for rows in chunks_of(starts, _CHUNK_TOKENS)
    ]

    def occurrences(pairs: range) -> NDArray[Any]:
        found = extract(bitext, barred, pairs, max_length)
        return found if copies == 1 else _without_repeats(found, bitext, copies)

    tally, wave = _Tally(), thread_count(threads)
    for first in range(0, len(chunks), wave):
        for found in map_threads(occurrences, chunks[first : first + wave], threads):
            tally.add(found)
    return _merge_links(bitext, *tally.finish(), threads)


class _Tally:
    """Counts the pairs apart by the links inside them."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._examples = [np.empty(0, OCCURRENCE)]
        self._counts = np.zeros(0, np.int32)

    def add(self, found: NDArray[Any]) -> None:
        numbers, firsts = self._numbering.add(np.ascontiguousarray(found["code"]))
        self._examples.append(found.take(firsts))
        if (needed := self._numbering.size * REORDERING_FEATURES) > len(self._counts):
            self._counts.resize(needed + needed // 4, refcheck=False)
        rows = numbers.astype(np.int64) * REORDERING_FEATURES
        np.add.at(self._counts, rows + found["backward"], np.int32(1))
        np.add.at(self._counts, rows + ORIENTATIONS + found["forward"], np.int32(1))

    def finish(self) -> tuple[_Columns, Ints]:
        """An occurrence of each, by column, and their orientation counts."""
        counts = self._counts[: self._numbering.size * REORDERING_FEATURES]
        del self._numbering
        names = ("source_code", "target_code", "source", "source_length", "target", "target_length")
        columns = {name: np.concatenate([part[name] for part in self._examples]) for name in names}
        del self._examples
        return columns, counts.reshape(-1, REORDERING_FEATURES)


def _without_repeats(found: NDArray[Any], bitext: Bitext, copies: int) -> NDArray[Any]:
    offsets = bitext.target.sentences.offsets
    sentence = np.searchsorted(offsets, found["target"], "right") - 1
    in_first_copy = found["target"] - offsets[sentence] + offsets[sentence - sentence % copies]
    return found[number(found["source_code"] + in_first_copy * 128 + found["target_length"])[1]]


def _merge_links(
    bitext: Bitext, columns: _Columns, counts: Ints, threads: int | None
) -> PhraseCounts:
    """Sum the rows that differ only in their links into the first of them."""
    source_id, target_id = map_threads(
        lambda name: number(columns.pop(name))[0], ["source_code", "target_code"], threads
    )
    pair, first = number(pair_keys(source_id, target_id))
    seen = counts[:, MONOTONE] + counts[:, SWAP] + counts[:, DISCONTINUOUS]
    later = np.flatnonzero(first[pair] != np.arange(len(pair), dtype=np.int32))
    rivals = _commonest_rows(pair, first, later, seen)
    places = _choose_places(bitext, columns, pair, first, rivals)
    np.add.at(counts, first[pair[later]], counts[later])
    np.add.at(seen, first[pair[later]], seen[later])
    return PhraseCounts(
        source_id[first], target_id[first], seen=seen[first], orientations=counts[first], **places
    )


def _commonest_rows(pair: Ints, first: Ints, later: Longs, seen: Ints) -> Longs:
    """Of each pair with several rows, those that were seen most often."""
    rows: Longs = np.union1d(later, first[pair[later]])
    most = seen[first]
    np.maximum.at(most, pair[later], seen[later])
    return rows[np.equal(seen[rows], most[pair[rows]])]


def _choose_places(
    bitext: Bitext, columns: _Columns, pair: Ints, first: Ints, rivals: Longs
) -> _Columns:
    """Where each pair stands on each side: at its first row, or at the best of its `rivals`."""
    places = {}
    for own, other in (("source", "target"), ("target", "source")):
        links = getattr(bitext, own).first_links(getattr(bitext, other))
        starts, lengths = columns[own][rivals], columns[f"{own}_length"][rivals]
        patterns = _link_patterns(links, starts, lengths, columns[other][rivals])
        ranked = rivals[np.lexsort((*patterns[::-1], pair[rivals]))][::-1]
        pairs, greatest = np.unique(pair[ranked], return_index=True)
        places[own], places[f"{own}_length"] = columns[own][first], columns[f"{own}_length"][first]
        places[own][pairs] = columns[own][ranked[greatest]]
    return places


def _link_patterns(
    links: tuple[Longs, Longs], starts: Ints, lengths: Ints, other_starts: Ints
) -> list[NDArray[np.integer]]:
    """Sort keys, word by word. Of equally common links, Moses takes the greatest in this order."""
    keys: list[NDArray[np.integer]] = []
    for depth in range(lengths.max(initial=0)):
        positions = starts + np.minimum(depth, lengths - 1)
        first, second = (np.maximum(link[positions] - other_starts, -1) for link in links)
        keys.append((first * 256 + second).astype(np.int16))
    return keys


def without_loose_pairs(bitext: Bitext, counts: PhraseCounts) -> PhraseCounts:
    """Drop long pairs that occur once and have an unlinked word at an edge: a quarter of a
    table, which shorter pairs replace at no loss."""
    loose = np.zeros(len(counts.seen), np.bool_)
    for side, start, length in (
        (bitext.source, counts.source, counts.source_length),
        (bitext.target, counts.target, counts.target_length),
    ):
        unlinked = side.link_counts == 0
        loose |= unlinked[start] | unlinked[start + length - 1]
    kept = ~loose | (counts.seen > 1) | (counts.source_length < _LONG_PHRASE)
    return PhraseCounts._make(column[kept] for column in counts)
