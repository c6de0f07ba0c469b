"""Lattices of a sentence's segmentations (Dyer, Muresan and Resnik, 2008)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from segkit.text.vocabulary import Vocabulary
from segkit_decoder.search.problem import WINDOW, Lattices

Variants = tuple[tuple[str, ...], ...]
"""One word's tokens, by segmenter."""


class _WordGraph(NamedTuple):
    depths: list[int]
    """Of its nodes in order; the next word's first node is its last."""
    width: int
    arcs: list[tuple[int, int, str, tuple[bool, ...]]]
    """Start, end, token, and the segmenters whose path the arc completes."""


def lattices(
    sentences: Sequence[Sequence[Variants]], segmenters: int, vocabulary: Vocabulary
) -> tuple[Lattices, list[str]]:
    """The lattices, with a feature for each segmenter, and the token on each arc."""
    offsets, place, arcs = [0], list[int](), []
    for words in sentences:
        width = 0
        for word in map(_word_graph, words):
            first = len(place)
            place += [width + depth for depth in word.depths]
            arcs += [(first + start, first + end, *rest) for start, end, *rest in word.arcs]
            width += word.width
        place.append(width)
        offsets.append(len(place))
    start, end, tokens, completes = ([arc[column] for arc in arcs] for column in range(4))
    spelled = list(map(str, tokens))
    graph = Lattices(
        np.array(offsets),
        np.array(place, np.int32),
        np.array(start, np.int32),
        np.array(end, np.int32),
        vocabulary.encode([spelled]).tokens,
        np.array(completes, np.float32).reshape(len(arcs), segmenters),
    )
    return graph, spelled


@lru_cache(1 << 16)
def _word_graph(variants: Variants) -> _WordGraph:
    """A trie of the variants, whose last tokens all lead to one node."""
    paths = sorted({variant for variant in variants if variant})
    if sum(map(len, paths)) > WINDOW // 2:
        paths = [min(paths, key=len)]  # The search could not jump over so many nodes.
    prefixes = sorted({path[:size] for path in paths for size in range(len(path))}, key=_by_depth)
    node = {prefix: number for number, prefix in enumerate(prefixes)}
    nobody = (False,) * len(variants)
    arcs = [(node[prefix[:-1]], node[prefix], prefix[-1], nobody) for prefix in prefixes[1:]]
    for path in paths:
        users = tuple(variant == path for variant in variants) if len(paths) > 1 else nobody
        arcs.append((node[path[:-1]], len(prefixes), path[-1], users))
    width = -(-sum(map(len, variants)) // len(variants))
    return _WordGraph([min(len(prefix), width - 1) for prefix in prefixes], width, sorted(arcs))


def _by_depth(prefix: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    return len(prefix), prefix
