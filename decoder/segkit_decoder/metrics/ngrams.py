"""Clipped n-gram matches, which BLEU, chrF, NIST and PER all rest on.

The references of one sentence go into a trie, kept as a hash table small enough for the
processor's cache. All hypotheses of that sentence are then walked through it.
"""

from collections.abc import Sequence

import numpy as np

from segkit_decoder.kernel import inline, kernel, step
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences, concatenate

_CHUNK = 8192
_ROOT = -1
_EMPTY = -1
# A node's columns: its parent and token; the most occurrences in one reference; where one of
# them starts; the sentence that was last walked through it, and how often that one came by.
_KEY, _LIMIT, _POSITION, _VISITOR, _VISITS = range(5)
_UNWEIGHTED = np.empty((0, 0), np.float32)


def ngram_totals(lengths: Longs, order: int) -> Longs:
    """How many n-grams of each order 1..`order` sentences of these lengths have."""
    return np.asarray(lengths[:, None] - np.arange(order)).clip(0)


def count_matches(
    hypotheses: Sentences,
    sentence: Ints,
    references: Sequence[Sentences],
    order: int,
    threads: int | None,
    weights: Floats = _UNWEIGHTED,
) -> Doubles:
    """For each hypothesis and order, the n-grams found, each as often as one reference has it.

    A match counts 1, or `weights[p, n - 1]` for the n-gram at token `p` of the joined references.
    """
    joined = concatenate(references)
    tokens, sentence = np.asarray(hypotheses.tokens, np.int32), np.asarray(sentence, np.int32)
    sizes = order * sum(reference.lengths for reference in references)
    masks = (4 << np.log2(np.maximum(sizes, 1)).astype(np.int64)) - 1
    by_sentence = np.argsort(sentence, kind="stable")
    matches = np.zeros((hypotheses.size, order))

    def match_chunk(start: int) -> None:
        rows = by_sentence[start : start + _CHUNK]
        nodes = np.empty((masks[sentence[rows]].max() + 1, 5), np.int64)
        _match_rows(
            tokens, hypotheses.offsets, sentence, rows, *joined, weights, masks, nodes, matches
        )

    map_threads(match_chunk, range(0, hypotheses.size, _CHUNK), threads)
    return matches


@kernel
def _match_rows(
    tokens: Ints,
    offsets: Longs,
    sentence: Ints,
    rows: Longs,
    reference_tokens: Ints,
    reference_offsets: Longs,
    weights: Floats,
    masks: Longs,
    nodes: Longs,
    matches: Doubles,
) -> None:
    order, held = matches.shape[1], -1
    for row in rows:
        mask = masks[sentence[row]]
        if sentence[row] != held:
            held = sentence[row]
            for node in range(mask + 1):
                nodes[node, _KEY] = _EMPTY
            for reference in range(held, len(reference_offsets) - 1, len(masks)):
                _add_reference(nodes, mask, reference_tokens, reference_offsets, reference, order)
        _match_hypothesis(nodes, mask, tokens, offsets, row, weights, matches)


@step
def _add_reference(
    nodes: Longs, mask: int, tokens: Ints, offsets: Longs, reference: int, order: int
) -> None:
    end, visitor = offsets[reference + 1], -1 - reference
    for start in range(offsets[reference], end):
        node = _ROOT
        for position in range(start, min(start + order, end)):
            key = _key(node, tokens[position])
            node = _slot(nodes, mask, key)
            if nodes[node, _KEY] == _EMPTY:
                nodes[node, _KEY], nodes[node, _POSITION] = key, start
                nodes[node, _LIMIT], nodes[node, _VISITOR], nodes[node, _VISITS] = 0, visitor, 0
            nodes[node, _LIMIT] = max(nodes[node, _LIMIT], _visit(nodes, node, visitor))


@step
def _match_hypothesis(
    nodes: Longs,
    mask: int,
    tokens: Ints,
    offsets: Longs,
    row: int,
    weights: Floats,
    matches: Doubles,
) -> None:
    end = offsets[row + 1]
    for start in range(offsets[row], end):
        node = _ROOT
        for n in range(min(matches.shape[1], end - start)):
            node = _slot(nodes, mask, _key(node, tokens[start + n]))
            if nodes[node, _KEY] == _EMPTY:
                break
            if _visit(nodes, node, row) <= nodes[node, _LIMIT]:
                matches[row, n] += weights[nodes[node, _POSITION], n] if len(weights) else 1.0


@inline
def _key(parent: int, token: int) -> int:
    return (parent + 1) << 32 | token & 0xFFFFFFFF


@inline
def _slot(nodes: Longs, mask: int, key: int) -> int:
    """Where `key` is, or else the empty slot where it belongs."""
    slot = (key ^ key >> 15) * 0x2545F4914F6CDD1D >> 34 & mask
    while nodes[slot, _KEY] != key and nodes[slot, _KEY] != _EMPTY:
        slot = (slot + 1) & mask
    return slot


@inline
def _visit(nodes: Longs, node: int, visitor: int) -> int:
    """Count one more visit by this sentence, and return how many it has made."""
    visits: int = nodes[node, _VISITS] + 1 if nodes[node, _VISITOR] == visitor else 1
    nodes[node, _VISITOR], nodes[node, _VISITS] = visitor, visits
    return visits
