"""Whether an array from a file is an automaton: every look-up ends, and inside the array."""

import numpy as np

from segkit_decoder.forms import have_forms
from segkit_decoder.kernel import inline, kernel, widen
from segkit_decoder.lm.automaton import (
    BACKOFF,
    LARGEST_LOG,
    MASK,
    NEXT,
    ROOT,
    SHORTER,
    SLOT_SIZE,
    SLOTS,
    VACANT,
    VALUE,
    WORD,
    find_slot,
)
from segkit_decoder.sentences import UNKNOWN, Floats, Ints, Longs


def is_automaton(model: Ints) -> bool:
    """Whether an n-gram model that was read from disk is safe to query."""
    if not have_forms([model], "int32 cell") or not len(model):
        return False
    states = np.zeros(len(model) // 64 + 1, np.int64)
    return _is_automaton(model, model.view(np.float32), states)


@kernel
def _is_automaton(model: Ints, floats: Floats, states: Longs) -> bool:
    """`states` is a set of bits, in which the first pass marks where records begin."""
    state = 0
    while state < len(model):
        size = model[state + MASK] + 1
        if size < 1 or size & (size - 1) or state + SLOTS + SLOT_SIZE * size > len(model):
            return False
        states[state >> 6] |= 1 << (state & 63)
        state += SLOTS + SLOT_SIZE * size
    state = 0
    while state < len(model):
        if state != ROOT and not _leads_below(
            states, floats, model[state + SHORTER], state, state + BACKOFF
        ):
            return False
        end = state + SLOTS + SLOT_SIZE * (model[state + MASK] + 1)
        for slot in range(state + SLOTS, end, SLOT_SIZE):
            following, score = model[slot + NEXT], slot + VALUE
            if model[slot + WORD] != VACANT and not _leads_below(
                states, floats, following, len(model), score
            ):
                return False
        state = end
    return bool(model[find_slot(model, widen(ROOT), widen(UNKNOWN)) + WORD] == UNKNOWN)


@inline
def _leads_below(states: Longs, floats: Floats, state: int, limit: int, score: int) -> bool:
    """Whether `state` is one below `limit`, and the cell `score` holds a sound logarithm."""
    if state < 0 or state >= limit:
        return False
    return bool(states[state >> 6] >> (state & 63) & 1) and abs(floats[score]) <= LARGEST_LOG
