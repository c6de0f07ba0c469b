"""Finds the phrase pairs that are consistent with the links."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.numbering import mix
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.search.problem import DISCONTINUOUS, MONOTONE, SWAP
from segkit_decoder.sentences import Flags, Ints, Links, Sentences

OCCURRENCE = np.dtype(
    [
        ("source_code", np.int64),  # Hash codes of the two phrases,
        ("target_code", np.int64),
        ("links_code", np.int32),  # and of the links between them.
        ("source", np.int32),  # Where the phrases begin among all tokens.
        ("target", np.int32),
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("backward", np.int8),  # Orientations, judged by the links at the pair's corners.
        ("forward", np.int8),
    ]
)

_EXPECTED_PER_TOKEN = 12


class _Grid(NamedTuple):
    """One sentence pair's links. `linked` has a border, whose two corners count as links."""

    linked: Flags
    shape: NDArray[np.int64]
    """For each target position, a hash of its links relative to the first."""
    lowest_source: Ints
    highest_source: Ints
    lowest_target: Ints
    highest_target: Ints


class _Pair(NamedTuple):
    source: Ints
    target: Ints
    barred: Flags
    source_offset: int
    target_offset: int


def extract(bitext: Bitext, barred: Flags, max_length: int) -> NDArray[Any]:
    """OCCURRENCE records, in the order of the text. No phrase holds a `barred` source token."""
    source, target = bitext.source.sentences, bitext.target.sentences
    size = 2 + max(int(side.lengths.max(initial=0)) for side in (source, target))
    grid = _Grid(
        np.empty((size, size), np.bool_), np.empty(size, np.int64), *np.empty((4, size), np.int32)
    )
    capacity = _EXPECTED_PER_TOKEN * len(target.tokens)
    while True:
        found = np.empty(capacity, OCCURRENCE)
        count = _extract(source, target, bitext.links, barred, max_length, grid, found)
        if count <= capacity:
            return found[:count]
        capacity = count


@kernel
def _extract(
    source: Sentences,
    target: Sentences,
    links: Links,
    barred: Flags,
    max_length: int,
    grid: _Grid,
    found: NDArray[Any],
) -> int:
    """Returns how many there are, which may be more than fit into `found`."""
    count = widen(0)
    for index in range(len(source.offsets) - 1):
        source_offset, target_offset = source.offsets[index], target.offsets[index]
        pair = _Pair(
            source.tokens[source_offset : source.offsets[index + 1]],
            target.tokens[target_offset : target.offsets[index + 1]],
            barred[source_offset:],
            source_offset,
            target_offset,
        )
        _draw(grid, links, index, len(pair.source), len(pair.target))
        count = _extract_pair(pair, grid, max_length, found, count)
    return count


@step
def _draw(grid: _Grid, links: Links, index: int, source_length: int, target_length: int) -> None:
    for row in range(source_length + 2):
        grid.lowest_target[row], grid.highest_target[row] = target_length, -1
        for column in range(target_length + 2):
            grid.linked[row, column] = False
    for column in range(target_length):
        grid.lowest_source[column], grid.highest_source[column] = source_length, -1
        grid.shape[column] = 0
    grid.linked[0, 0] = grid.linked[source_length + 1, target_length + 1] = True
    for link in range(links.offsets[index], links.offsets[index + 1]):
        row, column = links.source[link], links.target[link]
        grid.linked[row + 1, column + 1] = True
        grid.lowest_source[column] = min(grid.lowest_source[column], row)
        grid.highest_source[column] = max(grid.highest_source[column], row)
        grid.lowest_target[row] = min(grid.lowest_target[row], column)
        grid.highest_target[row] = max(grid.highest_target[row], column)
    for link in range(links.offsets[index], links.offsets[index + 1]):
        column = links.target[link]
        grid.shape[column] += mix(widen(0), links.source[link] - grid.lowest_source[column])


@step
def _extract_pair(pair: _Pair, grid: _Grid, max_length: int, found: Any, count: int) -> int:
    for first in range(len(pair.target)):
        low, high, target_code = len(pair.source), widen(-1), widen(0)
        for last in range(first, min(first + max_length, len(pair.target))):
            target_code = mix(target_code, widen(pair.target[last]))
            low, high = min(low, grid.lowest_source[last]), max(high, grid.highest_source[last])
            if high < 0 or high - low >= max_length or not _is_closed(grid, low, high, first, last):
                continue
            # The source phrase may take in words without links on either side.
            start = low
            while start >= 0 and high - start < max_length and _may_take(grid, start, low):
                source_code = widen(0)
                for end in range(start, min(start + max_length, len(pair.source))):
                    if pair.barred[end] or (end > high and grid.highest_target[end] >= 0):
                        break
                    source_code = mix(source_code, widen(pair.source[end]))
                    if end >= high:
                        if count < len(found):
                            record = found[count]
                            record.source_code, record.target_code = source_code, target_code
                            _describe(record, pair, grid, start, end, first, last)
                        count += 1
                start -= 1
    return count


@inline
def _is_closed(grid: _Grid, low: int, high: int, first: int, last: int) -> bool:
    for row in range(low, high + 1):
        if grid.lowest_target[row] < first or grid.highest_target[row] > last:
            return False
    return True


@inline
def _may_take(grid: _Grid, start: int, low: int) -> bool:
    return start == low or bool(grid.highest_target[start] < 0)


@inline
def _describe(
    record: Any, pair: _Pair, grid: _Grid, start: int, end: int, first: int, last: int
) -> None:
    record.source, record.source_length = pair.source_offset + start, end - start + 1
    record.target, record.target_length = pair.target_offset + first, last - first + 1
    code = widen(0)
    for column in range(first, last + 1):
        linked = grid.highest_source[column] >= 0
        code = mix(code, grid.shape[column] + grid.lowest_source[column] - start if linked else -1)
    record.links_code = code
    record.backward = _orientation(grid.linked[start, first], grid.linked[end + 2, first])
    record.forward = _orientation(grid.linked[end + 2, last + 2], grid.linked[start, last + 2])


@inline
def _orientation(straight: bool, crossed: bool) -> int:
    if straight == crossed:
        return DISCONTINUOUS
    return MONOTONE if straight else SWAP
