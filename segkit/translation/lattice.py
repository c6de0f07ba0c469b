"""A sentence as a lattice of its words' graphs (Dyer, Muresan and Resnik, 2008)."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit.text.vocabulary import Vocabulary
from segkit_decoder.search.problem import WINDOW, Lattices
from segkit_decoder.sentences import offsets_of, spread

Variants = tuple[tuple[str, ...], ...]
"""One word's tokens, by segmenter."""

FREE, LAST_RESORT, NEVER = range(3)
"""How many times an arc pays the penalty for an unknown word, if its stand-in is used."""


class Arc(NamedTuple):
    start: int
    end: int
    token: str
    """What is looked up in the table. Nothing is, for an empty one."""
    stand_in: str
    """The target words to write if there is no translation."""
    features: tuple[float, ...]
    penalties: int = LAST_RESORT


class WordGraph(NamedTuple):
    depths: list[int]
    """Of its nodes in order; the next word's first node is its last."""
    width: int
    arcs: list[Arc]
    is_one_word: bool = True
    """If not, as for a run of Japanese, a word may begin at each node."""


class Arcs(NamedTuple):
    """What the search's own arrays do not say of each arc."""

    tokens: list[str]
    stand_ins: list[str]
    penalties: NDArray[np.int8]


def lattices(
    sentences: Sequence[Sequence[int]],
    graphs: Sequence[WordGraph],
    features: int,
    vocabulary: Vocabulary,
) -> tuple[Lattices, Arcs]:
    """Each sentence is a list of indices into `graphs`. Every arc has so many `features`."""
    graphs = [*graphs, WordGraph([0], 0, [])]  # The last node of a sentence.
    words = np.fromiter(chain.from_iterable((*own, len(graphs) - 1) for own in sentences), np.int64)
    first_words = offsets_of([len(own) + 1 for own in sentences])
    graph_nodes = offsets_of([len(graph.depths) for graph in graphs])
    graph_arcs = offsets_of([len(graph.arcs) for graph in graphs])
    first_nodes = offsets_of(np.diff(graph_nodes)[words])

    word, node = spread(graph_nodes[words], graph_nodes[words + 1])
    before = offsets_of(np.array([graph.width for graph in graphs])[words])[:-1]
    before -= np.repeat(before[first_words[:-1]], np.diff(first_words))
    depths = np.fromiter(chain.from_iterable(graph.depths for graph in graphs), np.int64)
    is_one_word = np.array([graph.is_one_word for graph in graphs])[words][word]
    is_inside = is_one_word & (node > graph_nodes[words][word])
    word_places = 2 * np.cumsum(~is_inside) + is_inside

    owner, arc = spread(graph_arcs[words], graph_arcs[words + 1])
    arcs = list(chain.from_iterable(graph.arcs for graph in graphs))
    starts, ends, tokens, stand_ins, values, penalties = list(zip(*arcs, strict=True)) or [()] * 6
    chosen = arc.tolist()
    graph = Lattices(
        first_nodes[first_words],
        (before[word] + depths[node]).astype(np.int32),
        (first_nodes[owner] + np.array(starts, np.int64)[arc]).astype(np.int32),
        (first_nodes[owner] + np.array(ends, np.int64)[arc]).astype(np.int32),
        vocabulary.encode([tokens]).tokens[arc],
        np.array(values, np.float32).reshape(len(arcs), features)[arc],
        word_places.astype(np.int32),
    )
    looked_up, written = (list(map(column.__getitem__, chosen)) for column in (tokens, stand_ins))
    return graph, Arcs(looked_up, written, np.array(penalties, np.int8)[arc])


class Trie(NamedTuple):
    """Of a word's variants. The last tokens of all lead to one node, after the others."""

    paths: list[tuple[str, ...]]
    nodes: dict[tuple[str, ...], int]
    """By the tokens that lead there."""
    width: int

    @classmethod
    def of(cls, variants: Variants) -> "Trie":
        paths = sorted({variant for variant in variants if variant})
        if sum(map(len, paths)) > WINDOW // 2:
            paths = [min(paths, key=len)]  # The search could not jump over so many nodes.
        prefixes = {path[:size] for path in paths for size in range(len(path))}
        ordered = sorted(prefixes, key=lambda prefix: (len(prefix), prefix))
        width = -(-sum(map(len, variants)) // len(variants))
        return cls(paths, {prefix: number for number, prefix in enumerate(ordered)}, width)

    def ends(self, path: tuple[str, ...], place: int) -> tuple[int, int]:
        """The nodes before and after the path's token at that place."""
        is_last = place == len(path) - 1
        end = len(self.nodes) if is_last else self.nodes[path[: place + 1]]
        return self.nodes[path[:place]], end

    def users(self, path: tuple[str, ...], place: int, variants: Variants) -> tuple[float, ...]:
        """The feature Lattice0: the segmenters whose path this token completes."""
        if len(variants) == 1:
            return ()
        completes = place == len(path) - 1 and len(self.paths) > 1
        return tuple(float(completes and variant == path) for variant in variants)

    def graph(self, arcs: Sequence[Arc], *, is_one_word: bool = True) -> WordGraph:
        depths = [min(len(prefix), self.width - 1) for prefix in self.nodes]
        return WordGraph(depths, self.width, sorted(set(arcs)), is_one_word)


def plain_graph(variants: Variants) -> WordGraph:
    """Each token is translated, or else copied."""
    trie = Trie.of(variants)
    arcs = [
        Arc(*trie.ends(path, place), token, token, trie.users(path, place, variants))
        for path in trie.paths
        for place, token in enumerate(path)
    ]
    return trie.graph(arcs)
