"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), as lmplz does it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.counting import Counts, as_unigrams, count_ngrams
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.numbering import Numbering, extended, number
from segkit_decoder.resources import Resources
from segkit_decoder.runs import Shelf
from segkit_decoder.sentences import (
    START,
    Doubles,
    Flags,
    Floats,
    Ints,
    Longs,
    Sentences,
    frequencies_of,
)

# For counts of 0, 1, 2 and more, where the text is too small or too regular to estimate them.
_FIXED_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


class _CountedText(NamedTuple):
    words: Ints
    """Of the unigrams."""
    unigram_counts: Longs
    """Adjusted, as `Counts.adjusted` is."""
    counts_of_counts: Longs
    """A row for each length from 2 up."""
    buckets: list[list[list[int]]]
    """By bucket and length, the numbers under which the arrays of its `Counts` are shelved."""


class _Smoothing(NamedTuple):
    """What all buckets share. The lists start at the bigrams."""

    unigrams: Doubles
    discounts: list[Doubles]
    pruned: list[int]


class _Estimates(NamedTuple):
    """A bucket's n-grams of one length. Their contexts lie in other buckets, and are found by
    their hash codes."""

    code: Longs
    context_code: Longs
    unigram: Ints
    """That of the last word."""
    log_probability: Floats
    context_backoff: Floats


def learn_model(
    sentences: Sentences, order: int, pruned: Sequence[int], resources: Resources
) -> Ints:
    """The automaton of what `estimate` gives."""
    return resources.parked(compile_model(estimate(sentences, order, pruned, resources)))


def estimate(
    sentences: Sentences,
    order: int,
    pruned: Sequence[int] = (0,),
    resources: Resources | None = None,
) -> Ngrams:
    """The model of `sentences`, with n-grams of up to `order` tokens.

    For each length from 2 up, `pruned` gives the highest count at which an n-gram is left out.
    The counts must not fall, and the last one holds for all further lengths.
    """
    resources = resources or Resources(threads=1)
    with Shelf(resources) as estimated:
        with Shelf(resources) as counted:
            text = _count(sentences, order, counted, resources)
            smoothing = _Smoothing(
                _unigram_probabilities(text.unigram_counts),
                list(map(discounts, text.counts_of_counts)),
                [pruned[min(index, len(pruned) - 1)] for index in range(order - 1)],
            )
            buckets = (
                [Counts._make(map(counted.get, numbers)) for numbers in bucket]
                for bucket in text.buckets
            )
            by_bucket = [
                [estimated.put_all(estimates) for estimates in orders]
                for orders in resources.map(_estimate_bucket, smoothing, buckets)
            ]
        by_length = (
            (_Estimates._make(map(estimated.get, numbers)) for numbers in parts)
            for parts in zip(*by_bucket, strict=True)
        )
        return _as_table(text.words, smoothing.unigrams, by_length)


def _count(sentences: Sentences, order: int, shelf: Shelf, resources: Resources) -> _CountedText:
    text, words = as_unigrams(sentences)
    frequencies = frequencies_of(text, len(words))
    by_length = np.zeros((order - 1, 5), np.int64)
    if order == 1:
        return _CountedText(words, frequencies, by_length, [])
    words_before, buckets = np.zeros(len(words), np.int64), []
    for orders in count_ngrams(text, frequencies, order, resources):
        np.add.at(words_before, orders[0].suffix, 1)
        by_length += [counts_of_counts(counts.adjusted) for counts in orders]
        buckets.append([shelf.put_all(counts) for counts in orders])
    return _CountedText(words, words_before, by_length, buckets)


def counts_of_counts(counts: Ints | Longs) -> Longs:
    """How many items were seen 0 to 4 times."""
    return np.bincount(np.minimum(counts, 5), minlength=5)[:5]


def discounts(seen: Longs) -> Doubles:
    """What is taken from counts of 0, 1, 2 and more, given the counts of counts (Chen and
    Goodman's equation 26)."""
    if not seen[1:4].all():
        return _FIXED_DISCOUNTS
    times = np.arange(1, 4)
    amounts = times - (times + 1) * seen[1] / (seen[1] + 2 * seen[2]) * seen[2:] / seen[1:4]
    return np.concatenate(([0.0], amounts)) if (amounts > 0).all() else _FIXED_DISCOUNTS


def _unigram_probabilities(counts: Longs) -> Doubles:
    counts[START] = 0
    uniform = np.full(len(counts), 1 / (len(counts) - 1))  # Over all words but START.
    contexts, kept = np.zeros(len(counts), np.int32), np.ones(len(counts), bool)
    amounts = discounts(counts_of_counts(counts))
    probabilities, _ = _interpolate(counts, contexts, uniform, amounts, kept)
    probabilities[START] = 1
    return probabilities


def _estimate_bucket(smoothing: _Smoothing, orders: list[Counts]) -> list[_Estimates]:
    """Each length starts from what is known of its suffixes. Hash codes grow to the left."""
    unigram, shorter = orders[0].suffix, smoothing.unigrams
    context_code = np.zeros(len(unigram), np.int64)
    code, found = extended(context_code, unigram), list[_Estimates]()
    for counts, amounts, pruned in zip(orders, smoothing.discounts, smoothing.pruned, strict=True):
        if found:
            unigram, code = unigram[counts.suffix], code[counts.suffix]
            context_code = context_code[counts.suffix]
        code = extended(code, counts.first_word)
        context_code = extended(context_code, counts.first_word)
        contexts, kept = number(context_code)[0], counts.seen > pruned
        shorter, backoffs = _interpolate(
            counts.adjusted, contexts, shorter[counts.suffix], amounts, kept
        )
        logs = (np.log(values[kept].astype(np.float32)) for values in (shorter, backoffs))
        found.append(_Estimates(code[kept], context_code[kept], unigram[kept], *logs))
    return found


def _interpolate(
    counts: Ints | Longs, contexts: Ints, shorter: Doubles, amounts: Doubles, kept: Flags
) -> tuple[Doubles, Doubles]:
    """Each n-gram's probability, and the back-off weight of its context. An n-gram that is not
    `kept` gives its whole count to the back-off weight."""
    discount = np.where(kept, amounts[np.minimum(counts, 3)], counts)
    totals, spared = np.bincount(contexts, counts), np.bincount(contexts, discount)
    unused = totals == 0
    totals[unused] = spared[unused] = 1
    backoffs = (spared / totals)[contexts]
    return (counts - discount) / totals[contexts] + backoffs * shorter, backoffs


def _as_table(words: Ints, unigrams: Doubles, by_length: Iterable[Iterable[_Estimates]]) -> Ngrams:
    """Join the buckets, and find each n-gram's context among the n-grams of the length below."""
    contexts, last_words = [np.full(len(words), NO_CONTEXT, np.int32)], [words]
    log_probabilities, log_backoffs = [np.log(unigrams.astype(np.float32))], []
    codes, start = [extended(np.zeros(len(words), np.int64), np.arange(len(words)))], 0
    for parts in by_length:
        shorter = Numbering(sum(map(len, codes)))
        while codes:
            shorter.add(codes.pop(0))
        log_backoffs.append(np.zeros(shorter.size, np.float32))
        for part in parts:
            rows = shorter.find(part.context_code, NO_CONTEXT)
            log_backoffs[-1][rows] = part.context_backoff
            contexts.append(start + rows)
            last_words.append(words[part.unigram])
            log_probabilities.append(part.log_probability)
            codes.append(part.code)
        start += shorter.size
    log_backoffs.append(np.zeros(sum(map(len, codes)), np.float32))
    return Ngrams._make(map(_joined, (contexts, last_words, log_probabilities, log_backoffs)))


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """Empties the list, to free its memory."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole
