"""A first-order conditional random field over each word's candidates, with hashed features.

A template is three columns; their values in a row, hashed, are the index of one weight.
"""

import numpy as np

from segkit.toolkit import inline, kernel
from segkit_lemma.hashing import Array

WEIGHT_BITS = 19


@inline
def _index(rows: Array, row: int, templates: Array, template: int) -> int:
    mixed = (
        rows[row, templates[template, 0]] * 0x2545F4914F6CDD1D
        + rows[row, templates[template, 1]] * 0x1B03738712FAD5C9
        + rows[row, templates[template, 2]] * 0x5851F42D4C957F2D
        + templates[template, 3]
    )
    return np.uint64(mixed) >> np.uint64(64 - WEIGHT_BITS)  # type: ignore[return-value]


@kernel
def score_rows(rows: Array, templates: Array, weights: Array) -> Array:
    scores = np.empty(len(rows), np.float64)
    for row in range(len(rows)):
        total = 0.0
        for template in range(len(templates)):
            total += weights[_index(rows, row, templates, template)]
        scores[row] = total
    return scores


@kernel
def add_gradient(rows: Array, templates: Array, slopes: Array, gradient: Array) -> None:
    """The transpose of `score_rows`."""
    for row in range(len(rows)):
        if abs(slopes[row]) > 1e-4:
            for template in range(len(templates)):
                gradient[_index(rows, row, templates, template)] += slopes[row]


def make_templates(salt: int, *templates: tuple[int, ...]) -> Array:
    """Pad each template with column 0, and give it a number of its own to hash."""
    padded = np.array([(*template, 0, 0)[:3] for template in templates], np.int64)
    numbers = (np.arange(len(padded)) + 100 * salt + 1) * 0x3C6EF372FE94F82B
    return np.column_stack([padded, numbers])


@inline
def _normalize(values: Array, first: int, end: int) -> float:
    total = 0.0
    for node in range(first, end):
        total += values[node]
    for node in range(first, end):
        values[node] /= total
    return total


@kernel
def marginals(
    offsets: Array, states: Array, potentials: Array, transitions: Array, expected: Array
) -> Array:
    """The probability of each node, by scaled forward and backward passes.

    Word `i` has the nodes from `offsets[i]` to `offsets[i + 1]`. Sentences lie end to end, with a
    word of one node around each. Unless `expected` is empty, it gains the expected transitions.
    """
    words = len(offsets) - 1
    forward, backward = np.empty(len(states), np.float64), np.empty(len(states), np.float64)
    scales = np.empty(words, np.float64)
    forward[0] = backward[-1] = 1.0
    for word in range(1, words):
        for node in range(offsets[word], offsets[word + 1]):
            total = 0.0
            for before in range(offsets[word - 1], offsets[word]):
                total += forward[before] * transitions[states[before], states[node]]
            forward[node] = total * potentials[node]
        scales[word] = _normalize(forward, offsets[word], offsets[word + 1])
    for word in range(words - 1, 0, -1):
        for before in range(offsets[word - 1], offsets[word]):
            total = 0.0
            for node in range(offsets[word], offsets[word + 1]):
                onward = transitions[states[before], states[node]] * potentials[node]
                onward *= backward[node] / scales[word]
                total += onward
                if len(expected):
                    expected[states[before], states[node]] += forward[before] * onward
            backward[before] = total if offsets[word] - offsets[word - 1] > 1 else 1.0
    for node in range(len(states)):
        forward[node] *= backward[node]
    return forward
