"""The way back from an automaton to the table of its n-grams, and parts of such a table."""

from itertools import pairwise

import numpy as np

from segkit_decoder.lm.automaton import (
    BACKOFF,
    MASK,
    NEXT,
    ROOT,
    SLOT_SIZE,
    SLOTS,
    VACANT,
    VALUE,
    WORD,
)
from segkit_decoder.lm.counting import padded
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.numbering import Numbering, pair_keys
from segkit_decoder.sentences import UNKNOWN, Ints, Sentences, ranges


def model_ngrams(model: Ints) -> Ngrams:
    """Walk from ROOT, one length at a time. States of longer n-grams lie further on in the array,
    which tells an n-gram's own state from that of its suffix."""
    floats = model.view(np.float32)
    states, rows, done = np.array([ROOT]), np.array([NO_CONTEXT]), 0
    orders = []
    while len(states):
        sizes = model[states + MASK] + 1
        slots = np.repeat(states + SLOTS, sizes) + SLOT_SIZE * ranges(np.zeros_like(sizes), sizes)
        filled = model[slots + WORD] != VACANT
        slots, contexts = slots[filled], np.repeat(rows, sizes)[filled].astype(np.int32)
        following = model[slots + NEXT]
        is_own = following > states.max()
        backoffs = np.where(is_own, floats[following + BACKOFF], np.float32(0))
        orders.append((contexts, model[slots + WORD], floats[slots + VALUE], backoffs))
        states, rows, done = following[is_own], done + np.flatnonzero(is_own), done + len(slots)
    return Ngrams._make(map(np.concatenate, zip(*orders, strict=True)))


def order_starts(ngrams: Ngrams) -> list[int]:
    """The first row of each length, and the number of rows."""
    starts, highest = [0], np.maximum.accumulate(ngrams.context)
    while starts[-1] < len(highest):
        starts.append(int(np.searchsorted(highest, starts[-1])))
    return starts


def up_to_order(ngrams: Ngrams, order: int) -> Ngrams:
    """Without the longer n-grams. Those of this order are then no context, and cost no back-off."""
    starts = order_starts(ngrams)
    if order >= len(starts) - 1:
        return ngrams
    shortened = Ngrams._make(column[: starts[order]].copy() for column in ngrams)
    shortened.log_backoff[starts[order - 1] :] = 0
    return shortened


def for_text(ngrams: Ngrams, text: Sentences) -> Ngrams:
    """A smaller model that scores `text` as the whole one does. It lacks the n-grams in which two
    words stand side by side that do not in the text."""
    starts, tokens, bigrams = order_starts(ngrams), padded(text), Numbering()
    tokens[~np.isin(tokens, ngrams.word[: starts[1]])] = UNKNOWN
    bigrams.add(pair_keys(tokens[:-1], tokens[1:]))
    is_kept = np.zeros(len(ngrams.word), np.bool_)
    is_kept[: starts[1]] = True
    for first, end in pairwise(starts[1:]):
        rows = first + np.flatnonzero(is_kept[ngrams.context[first:end]])
        last_words = pair_keys(ngrams.word[ngrams.context[rows]], ngrams.word[rows])
        is_kept[rows] = bigrams.find(last_words, -1) >= 0
    rows = np.flatnonzero(is_kept)
    kept = Ngrams._make(column[rows] for column in ngrams)
    kept.context[starts[1] :] = np.searchsorted(rows, kept.context[starts[1] :])
    return kept
