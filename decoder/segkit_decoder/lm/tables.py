"""The way back from an automaton to the table of its n-grams."""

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
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.sentences import Ints, ranges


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
