"""Counts phrase pairs chunk by chunk, so that memory follows the distinct pairs alone."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.numbering import Numbering, number, pair_keys
from segkit_decoder.parallel import map_threads, thread_count
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.extract import OCCURRENCE, extract
from segkit_decoder.search.problem import ORIENTATIONS, REORDERING_FEATURES
from segkit_decoder.sentences import Flags, Ints, Longs

_CHUNK_TOKENS = 50_000


class PhraseCounts(NamedTuple):
    """A row for each distinct pair. Its place is an occurrence with its commonest links."""

    source_id: Ints
    target_id: Ints
    source: Ints
    source_length: Ints
    target: Ints
    target_length: Ints
    seen: Longs
    orientations: Ints


def count_phrases(
    bitext: Bitext, barred: Flags, max_length: int, copies: int = 1, threads: int | None = None
) -> PhraseCounts:
    """With `copies`, that many pairs in a row are one pair in several segmentations, and a
    phrase pair that several of them share counts once."""
    starts = bitext.target.sentences.offsets[::copies]
    cuts = np.unique(np.searchsorted(starts, np.arange(0, starts[-1], _CHUNK_TOKENS)))
    chunks = [range(a * copies, b * copies) for a, b in pairwise([*cuts, len(starts) - 1])]

    def occurrences(pairs: range) -> NDArray[Any]:
        found = extract(bitext, barred, pairs, max_length)
        return found if copies == 1 else _without_repeats(found, bitext, copies)

    tally, wave = _Tally(), thread_count(threads)
    for first in range(0, len(chunks), wave):
        for found in map_threads(occurrences, chunks[first : first + wave], threads):
            tally.add(found)
    return _merge_links(*tally.finish(), threads)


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

    def finish(self) -> tuple[dict[str, NDArray[Any]], Ints]:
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
    columns: dict[str, NDArray[Any]], counts: Ints, threads: int | None
) -> PhraseCounts:
    source_id, target_id = map_threads(
        lambda name: number(columns.pop(name))[0], ["source_code", "target_code"], threads
    )
    pair, chosen = number(pair_keys(source_id, target_id))
    seen = counts[:, 0] + counts[:, 1] + counts[:, 2]
    orientations, later = counts[chosen], np.flatnonzero(chosen[pair] != np.arange(len(pair)))
    np.add.at(orientations, pair[later], counts[later])
    commoner = later[seen[later] > seen[chosen[pair[later]]]]
    commoner = commoner[np.lexsort((-seen[commoner], pair[commoner]))]
    pairs, commonest = np.unique(pair[commoner], return_index=True)
    chosen[pairs] = commoner[commonest]
    places = {name: column[chosen].astype(np.int32) for name, column in columns.items()}
    return PhraseCounts(
        source_id[chosen],
        target_id[chosen],
        seen=np.bincount(pair, seen).astype(np.int64),
        orientations=orientations,
        **places,
    )
