"""Prediction with exported weights. A set of labels is a bit mask throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit.toolkit import Floats, Longs, inline, kernel, step

END_OF_TEMPLATE = 1 << 30
_MULTIPLIER = -0x61C8864680B583EB
_NEVER = -1e30


@inline
def _feature_key(cells: Longs, origin: int, templates: Longs, template: int) -> int:
    """Hash the cells that a template names. Saved models depend on it. No key is 0."""
    key = (template + 1) * _MULTIPLIER
    for part in range(templates.shape[1]):
        shift = templates[template, part]
        if shift == END_OF_TEMPLATE:
            break
        key = (key ^ (key >> 29) ^ cells[origin + shift]) * _MULTIPLIER
    return key | 1


@inline
def _slot(slots: Longs, key: int) -> int:
    """Where the key is in an open-addressing table, or else the empty slot where it belongs."""
    mask = len(slots) - 1
    slot = (key >> 32) & mask
    while slots[slot] != 0 and slots[slot] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _find_slots(keys: Longs, slots: Longs, places: Longs, enter: bool) -> None:
    for index in range(len(keys)):
        places[index] = _slot(slots, keys[index])
        if enter:
            slots[places[index]] = keys[index]


def slots_of(keys: Longs, slots: Longs, *, enter: bool = False) -> Longs:
    places = np.empty_like(keys)
    _find_slots(keys.ravel(), slots, places.ravel(), enter)
    return places


def hash_table(keys: Longs, values: NDArray[Any]) -> tuple[Longs, NDArray[Any]]:
    """The slots, and the value for each. An empty slot, where an unknown key leads, has zeros."""
    slots = np.zeros(2 << len(keys).bit_length(), np.int64)
    by_slot = np.zeros((len(slots), *values.shape[1:]), values.dtype)
    by_slot[slots_of(keys, slots, enter=True)] = values
    return slots, by_slot


def scrambled(keys: Longs) -> Longs:
    """Any keys in the form that the table needs: well spread, and never 0."""
    return keys * _MULTIPLIER | 1


@kernel
def fill_feature_keys(cells: Longs, origins: Longs, templates: Longs, keys: Longs) -> None:
    for row in range(len(origins)):
        for template in range(len(templates)):
            keys[row, template] = _feature_key(cells, origins[row], templates, template)


@step
def _best_label(scores: Floats, position: int, options: int) -> int:
    best = -1
    for label in range(scores.shape[1]):
        if options >> label & 1 and (best < 0 or scores[position, label] > scores[position, best]):
            best = label
    return best


@kernel
def decide_greedily(
    cells: Longs,
    allowed: Longs,
    starts: Longs,
    ends: Longs,
    follows: Longs,
    templates: Longs,
    slots: Longs,
    weights: Floats,
    scores: Floats,
) -> None:
    """Label each sequence from left to right, scoring only the positions that leave a choice.

    A decision goes into the first cell of its row, plus one, where later features can read it.
    """
    width = len(cells) // max(len(allowed), 1)
    for sequence in range(len(starts)):
        label = len(follows) - 1
        for position in range(starts[sequence], ends[sequence]):
            options = allowed[position] & follows[label]
            if options & (options - 1):
                for template in range(len(templates)):
                    slot = _slot(slots, _feature_key(cells, position * width, templates, template))
                    if slots[slot] != 0:
                        for candidate in range(weights.shape[1]):
                            scores[position, candidate] += weights[slot, candidate]
            label = _best_label(scores, position, options)
            cells[position * width] = label + 1


@kernel
def viterbi(
    scores: Floats, allowed: Longs, starts: Longs, ends: Longs, transitions: Floats, labels: Longs
) -> None:
    """The best labels of each sequence. `scores` becomes the scores of the best paths."""
    for sequence in range(len(starts)):
        for position in range(starts[sequence] + 1, ends[sequence]):
            for label in range(len(transitions)):
                if allowed[position] >> label & 1:
                    before = _best_before(scores, allowed, position, transitions, label)
                    scores[position, label] += (
                        scores[position - 1, before] + transitions[before, label]
                    )
        last = ends[sequence] - 1
        labels[last] = _best_label(scores, last, allowed[last])
        for position in range(last, starts[sequence], -1):
            label = labels[position]
            labels[position - 1] = _best_before(scores, allowed, position, transitions, label)


@step
def _best_before(
    scores: Floats, allowed: Longs, position: int, transitions: Floats, label: int
) -> int:
    best, best_score = 0, _NEVER
    for before in range(len(transitions)):
        score = scores[position - 1, before] + transitions[before, label]
        if allowed[position - 1] >> before & 1 and score > best_score:
            best, best_score = before, score
    return best
