"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), as lmplz does it."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.sentences import END, START, UNKNOWN, Doubles, Ints, Longs, Sentences

# For counts of 0, 1, 2 and more, where the text is too small or too regular to estimate them.
_FIXED_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


class _Order(NamedTuple):
    """The n-grams of one length. `context` and `suffix` number those of the length below."""

    context: Ints
    suffix: Ints
    word: Ints
    seen: Longs


def estimate(sentences: Sentences, order: int) -> Ngrams:
    """The unpruned model of `sentences`, with n-grams of up to `order` tokens."""
    orders = _adjust_counts(_count(sentences, order))
    lower = np.array([1 / (len(orders[0].word) - 1)])  # Uniform over all words but START.
    probabilities, backoffs = [], []
    for ngrams in orders:
        lower, backoff = _interpolate(ngrams, lower)
        probabilities.append(lower)
        backoffs.append(backoff)
    probabilities[0][START] = 1
    starts = np.cumsum([NO_CONTEXT, 1, *(len(ngrams.word) for ngrams in orders)]).tolist()
    return Ngrams(
        np.concatenate([ngrams.context + starts[index] for index, ngrams in enumerate(orders)]),
        np.concatenate([ngrams.word for ngrams in orders]),
        np.log(np.concatenate(probabilities, dtype=np.float32)),
        np.log(np.concatenate([*backoffs[1:], np.ones(len(lower))], dtype=np.float32)),
    )


def discounts(counts: Ints | Longs) -> Doubles:
    """What is taken from counts of 0, 1, 2 and more (Chen and Goodman's equation 26)."""
    seen = np.bincount(np.minimum(counts, 5), minlength=5)[:5]
    if not seen[1:4].all():
        return _FIXED_DISCOUNTS
    times = np.arange(1, 4)
    amounts = times - (times + 1) * seen[1] / (seen[1] + 2 * seen[2]) * seen[2:] / seen[1:4]
    return np.concatenate(([0.0], amounts)) if (amounts > 0).all() else _FIXED_DISCOUNTS


def padded(sentences: Sentences) -> Ints:
    """All tokens, with START and END around each sentence."""
    bounds = np.repeat(sentences.offsets, 2)[1:-1]
    return np.insert(sentences.tokens, bounds, np.tile([START, END], sentences.size))


def _count(sentences: Sentences, order: int) -> list[_Order]:
    """Number the n-gram that ends at each position from the shorter one that ends before it."""
    text = padded(sentences)
    words = np.concatenate(([UNKNOWN, START, END], text))
    numbers, firsts = number(words)
    ending_at, positions = numbers[3:], np.arange(len(text))
    nothing = np.zeros(len(firsts), np.int32)
    counts = np.bincount(ending_at, minlength=len(firsts))
    orders = [_Order(nothing, nothing, words[firsts].astype(np.int32), counts)]
    for length in range(1, order):
        positions = positions[text[positions - length + 1] != START]
        context, word = ending_at[positions - 1], text[positions]
        numbers, firsts = number(pair_keys(context, word))
        suffix = ending_at[positions[firsts]]
        orders.append(_Order(context[firsts], suffix, word[firsts], np.bincount(numbers)))
        ending_at[positions] = numbers
    return orders


def _adjust_counts(orders: list[_Order]) -> list[_Order]:
    """Below the highest order, count the distinct words before an n-gram, if any can precede."""
    for index, longer in enumerate(orders[1:]):
        extensions = np.bincount(longer.suffix, minlength=len(orders[index].word))
        np.copyto(orders[index].seen, extensions, where=extensions > 0)
    orders[0].seen[START] = 0
    return orders


def _interpolate(ngrams: _Order, lower: Doubles) -> tuple[Doubles, Doubles]:
    """The n-grams' probabilities, and the back-off weights of their contexts."""
    discount = discounts(ngrams.seen)[np.minimum(ngrams.seen, 3)]
    totals = np.bincount(ngrams.context, ngrams.seen, len(lower))
    spared = np.bincount(ngrams.context, discount, len(lower))
    unused = totals == 0
    totals[unused] = spared[unused] = 1
    mass = ngrams.seen - discount + spared[ngrams.context] * lower[ngrams.suffix]
    return mass / totals[ngrams.context], spared / totals
