"""A trie of phrases in one ascending array: node `n` is `pair_keys(parent, word)` at index `n`."""

import numpy as np

from segkit_decoder.numbering import pair_keys
from segkit_decoder.sentences import Flags, Ints, Longs, Sentences, offsets_of

ROOT = -1


def build_trie(phrases: Sentences) -> tuple[Longs, Ints]:
    """The trie and each phrase's node. Nodes are numbered level by level, so all keys ascend."""
    levels, size, lengths = [np.empty(0, np.int64)], 0, phrases.lengths
    nodes, active = np.full(phrases.size, ROOT, np.int32), np.arange(phrases.size)
    for depth in range(lengths.max(initial=0)):
        active = active[lengths[active] > depth]
        words = phrases.tokens[phrases.offsets[active] + depth]
        keys, inverse = np.unique(pair_keys(nodes[active], words), return_inverse=True)
        nodes[active] = size + inverse
        levels.append(keys)
        size += len(keys)
    return np.concatenate(levels), nodes


def descend(trie: Longs, parents: Ints, words: Ints) -> tuple[Ints, Flags]:
    """The node that each word leads to from its parent, and whether there is one."""
    keys = pair_keys(parents, words)
    nodes = np.searchsorted(trie, keys).astype(np.int32)
    exists = nodes < len(trie)
    exists[exists] = trie[nodes[exists]] == keys[exists]
    return nodes, exists


def find_phrases(trie: Longs, phrases: Sentences) -> Ints:
    """Each phrase's node; ROOT for one that is empty or not in the trie."""
    nodes, active = np.full(phrases.size, ROOT, np.int32), np.arange(phrases.size)
    lengths = phrases.lengths
    for depth in range(lengths.max(initial=0)):
        active = active[lengths[active] > depth]
        words = phrases.tokens[phrases.offsets[active] + depth]
        children, exists = descend(trie, nodes[active], words)
        nodes[active] = np.where(exists, children, ROOT)
        active = active[exists]
    return nodes


def spell_nodes(trie: Longs, nodes: Longs) -> Sentences:
    """The words on the way to each node."""
    rows, words = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    active, current = np.arange(len(nodes)), nodes
    while len(active):
        rows.append(active)
        words.append(trie[current] & 0xFFFFFFFF)
        parents = trie[current] >> 32
        active, current = active[parents != ROOT], parents[parents != ROOT]
    row = np.concatenate(rows[::-1])
    tokens = np.concatenate(words[::-1])[np.argsort(row, kind="stable")].astype(np.int32)
    return Sentences(tokens, offsets_of(np.bincount(row, minlength=len(nodes))))


def level_starts(trie: Longs, levels: int) -> Longs:
    """The first node of each of so many levels, and the end of the last."""
    starts = [0]
    for _ in range(levels):
        starts.append(int(np.searchsorted(trie, starts[-1] << 32)))
    return np.array(starts)
