"""Confusion networks: one for each skeleton, each a row of slots with competing arcs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import Hypotheses
from segkit_combination.links import Affinities
from segkit_combination.placement import place_words
from segkit_decoder.sentences import Floats, Ints, Longs, offsets_of, ranges

EMPTY = 0
"""The word of an arc that says nothing."""


class Networks(NamedTuple):
    """Network `i` has the slots `slots[i]:slots[i + 1]`, and slot `j` the arcs `arcs[j]:...`."""

    skeleton: Longs
    slots: Longs
    arcs: Longs
    skeleton_word: Ints
    """For each slot."""
    word: Ints
    """For each arc."""
    votes: Floats
    """[arc, system]. In each slot, a system's votes sum to 1."""


def build_networks(hypotheses: Hypotheses, links: Affinities, skeletons: Longs) -> Networks:
    words, sentence = hypotheses.words, hypotheses.sentence[skeletons]
    first_rows, row_counts = hypotheses.offsets[sentence], np.diff(hypotheses.offsets)[sentence]
    counts = np.diff(words.offsets[hypotheses.offsets])[sentence]
    places, sizes = place_words(hypotheses, links, skeletons, counts)
    slots = offsets_of(sizes)
    # One entry for each word of each hypothesis, in each network.
    slot = np.repeat(slots[:-1], counts) + places
    word = words.tokens[ranges(words.offsets[first_rows], counts)]
    rows = ranges(first_rows, row_counts)
    row = np.repeat(rows, words.lengths[rows])
    skeleton_word = np.full(slots[-1], EMPTY, np.int32)
    is_skeleton = row == np.repeat(skeletons, counts)
    skeleton_word[slot[is_skeleton]] = word[is_skeleton]

    has_gap = np.bincount(slot) < np.repeat(row_counts, sizes)
    keys = np.concatenate((slot << 32 | word, np.flatnonzero(has_gap) << 32 | EMPTY))
    keys, arc = np.unique(keys, return_inverse=True)
    entries = np.ones(len(row), np.float32), (arc[: len(row)], row)
    votes = sparse.coo_array(entries, (len(keys), words.size)) @ hypotheses.votes
    arcs = offsets_of(np.bincount(keys >> 32))
    votes[arcs[:-1][has_gap]] = 1 - np.add.reduceat(votes, arcs[:-1])[has_gap]
    return Networks(skeletons, slots, arcs, skeleton_word, keys.astype(np.int32), votes)
