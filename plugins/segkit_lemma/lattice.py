"""Sentences as a lattice: each word's candidates in a row, with the features of their places."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

import segkit
from segkit.toolkit import kernel, offsets_of
from segkit_lemma import columns as of
from segkit_lemma import features as node
from segkit_lemma.candidates import fill_candidates
from segkit_lemma.hashing import Array, encode
from segkit_lemma.rules import LOWER, casing_of

BOUNDARY = "\n"
"""The word before and after each sentence. Every treebank table has one analysis for it."""
_CHUNK_ROWS = 8192
_LETTERS, _CAPITALS, _LETTER_FIRST, _DIGIT_FIRST, _MARK_FIRST, _IS_BOUNDARY = 0, 1, 2, 4, 6, 8


class Types(NamedTuple):
    """Word type `i` has the candidates `rows[offsets[i]:offsets[i + 1]]`."""

    rows: Array
    offsets: Array


class Lattice(NamedTuple):
    """Word `i` has the nodes from `offsets[i]` on. Each is one of the types' `candidates`."""

    offsets: Array
    candidates: Array
    rows: Array


def with_boundaries(sentences: Sequence[Sequence[str]]) -> list[str]:
    return [BOUNDARY, *chain.from_iterable((*words, BOUNDARY) for words in sentences)]


def _shape(word: str) -> int:
    """The casing in the lowest bits; above them, what kinds of character the word has."""
    if word.isalpha():
        if word.islower():
            return LOWER
        kind = _CAPITALS if word.isupper() else _LETTERS
    elif word == BOUNDARY:
        kind = _IS_BOUNDARY
    else:
        kind = (
            _LETTER_FIRST
            if word[0].isalpha()
            else _DIGIT_FIRST
            if word[0].isdigit()
            else _MARK_FIRST
        )
    return (kind << of.CASING_BITS) + casing_of(word)


def candidate_chunks(
    known: of.Knowledge, words: Sequence[str], lang: str | None
) -> Iterator[Types]:
    """The candidates of `words`, a few words at a time, so that they stay in the CPU's cache."""
    lowered = encode([segkit.lower(word, lang) for word in words])
    shapes = np.fromiter(map(_shape, words), np.int64, len(words))
    offsets, done = np.zeros(len(words) + 1, np.int64), 0
    while done < len(words):
        rows = np.zeros((_CHUNK_ROWS, of.COLUMNS), np.int64)
        end = fill_candidates(known, lowered, shapes, done, rows, offsets)
        own = offsets[done : end + 1] - offsets[done]
        yield Types(rows[: own[-1]], own)
        done = end


def concatenate(parts: Sequence[Types]) -> Types:
    sizes = np.concatenate([np.diff(part.offsets) for part in parts])
    return Types(np.concatenate([part.rows for part in parts]), offsets_of(sizes))


def build_lattice(types: Types, words: Array, pos_cases: Array) -> Lattice:
    """`words` are type numbers, and the first and last are the boundary."""
    offsets = offsets_of(types.offsets[words + 1] - types.offsets[words])
    rows = np.zeros((offsets[-1], node.NODE_COLUMNS), np.int64)
    lattice = Lattice(offsets, np.empty(offsets[-1], np.int64), rows)
    _fill_nodes(types, words, pos_cases, lattice)
    return lattice


@kernel
def _fill_nodes(types: Types, words: Array, pos_cases: Array, lattice: Lattice) -> None:
    source, rows = types.rows, lattice.rows
    for place in range(len(words)):
        before = types.offsets[words[max(0, place - 1)]]
        after = types.offsets[words[min(len(words) - 1, place + 1)]]
        starts_sentence = words[max(0, place - 1)] == words[0]
        two_before = before if starts_sentence else types.offsets[words[place - 2]]
        for row in range(lattice.offsets[place], lattice.offsets[place + 1]):
            own = types.offsets[words[place]] + row - lattice.offsets[place]
            lattice.candidates[row] = own
            rows[row, node.TAG], rows[row, node.CLASS] = source[own, of.TAG], source[own, of.CLASS]
            rows[row, node.LEMMA] = source[own, of.LEMMA]
            rows[row, node.CASING] = source[own, of.CASING]
            rows[row, node.POS_CASE] = pos_cases[source[own, of.TAG]]
            rows[row, node.WORD] = source[own, of.WORD]
            rows[row, node.SHAPE] = source[own, of.SHAPE]
            rows[row, node.BEFORE] = source[before, of.WORD]
            rows[row, node.AFTER] = source[after, of.WORD]
            rows[row, node.END_BEFORE] = source[before, of.END2]
            rows[row, node.END_AFTER] = source[after, of.END2]
            rows[row, node.SHAPE_BEFORE] = source[before, of.SHAPE]
            rows[row, node.SHAPE_AFTER] = source[after, of.SHAPE]
            rows[row, node.TWO_BEFORE] = source[two_before, of.WORD]


@kernel
def best_nodes(lattice: Lattice, probabilities: Array) -> Array:
    """For each word, the likeliest node of the lemma that is likeliest over all its tags."""
    best = lattice.offsets[:-1].copy()
    for place in range(len(best)):
        first, end, highest = lattice.offsets[place], lattice.offsets[place + 1], -1.0
        for row in range(first, end):
            if probabilities[row] < 0.05 < highest:
                continue
            value = probabilities[row] * 1e-6
            for other in range(first, end):
                if lattice.rows[other, node.LEMMA] == lattice.rows[row, node.LEMMA]:
                    value += probabilities[other]
            if value > highest:
                best[place], highest = row, value
    return best
