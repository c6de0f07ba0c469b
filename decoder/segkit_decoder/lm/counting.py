"""Counts the n-grams of a text in buckets, by their last word but one.

An n-gram shares that word with its suffix, with its extensions to the left and with all n-grams
of the same context. So above the unigrams, Kneser-Ney needs nothing from another bucket but the
discounts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segkit_decoder.numbering import Numbering, number, pair_keys
from segkit_decoder.resources import Resources
from segkit_decoder.runs import Run, SortedRuns, buckets_of_words
from segkit_decoder.sentences import END, START, TOKENS_AT_ONCE, UNKNOWN, Ints, Longs, Sentences


class Counts(NamedTuple):
    """A bucket's n-grams of one length."""

    first_word: Ints
    suffix: Ints
    """The number of the n-gram without its first word, among those of the length below."""
    seen: Ints
    adjusted: Ints
    """Below the highest order, the distinct words before the n-gram, if any can precede."""


def padded(sentences: Sentences) -> Ints:
    """All tokens, with START and END around each sentence."""
    bounds = np.repeat(sentences.offsets, 2)[1:-1]
    return np.insert(sentences.tokens, bounds, np.tile([START, END], sentences.size))


def as_unigrams(sentences: Sentences) -> tuple[Ints, Ints]:
    """The padded text as numbers of unigrams, and each unigram's word."""
    text, words = padded(sentences), Numbering()
    words.add(np.array([UNKNOWN, START, END], np.int64))
    for first in range(0, len(text), TOKENS_AT_ONCE):
        part = text[first : first + TOKENS_AT_ONCE]
        part[:] = words.add(part.astype(np.int64))[0]
    return text, words.keys.astype(np.int32)


def count_ngrams(
    text: Ints, frequencies: Longs, order: int, resources: Resources
) -> Iterator[list[Counts]]:
    """For each bucket, its n-grams from length 2 up."""
    bucket_of = buckets_of_words(frequencies)
    with SortedRuns(np.dtype(np.int32), resources) as ends:
        for first in range(0, max(len(text), 1), TOKENS_AT_ONCE):
            positions = first + np.flatnonzero(text[first : first + TOKENS_AT_ONCE] != START)
            buckets = bucket_of[text[positions - 1]]
            ends.add(Run.sorted(positions.astype(np.int32), buckets, bucket_of[-1] + 1))
        yield from resources.map(_count_bucket, (text, order), ends.buckets())


def _count_bucket(shared: tuple[Ints, int], ends: Ints) -> list[Counts]:
    """Number the n-gram that ends at each position from the shorter one that ends there."""
    text, order = shared
    starts, ending_at, orders = ends, text[ends], list[Counts]()
    for _ in range(1, order):
        starts = starts - 1
        first_word = text[starts]
        numbers, firsts = number(pair_keys(ending_at, first_word))
        seen, suffix = np.bincount(numbers).astype(np.int32), ending_at[firsts]
        if orders:
            extensions = np.bincount(suffix, minlength=len(orders[-1].seen))
            np.copyto(orders[-1].adjusted, extensions, where=extensions > 0)
        orders.append(Counts(first_word[firsts], suffix, seen, seen.copy()))
        goes_on = first_word != START
        starts, ending_at = starts[goes_on], numbers[goes_on]
    return orders
