"""Edit distance with and without shifts of word blocks (Snover and others, 2006).

The search for shifts is greedy, so its limits and the way it breaks ties are part of TER's
definition. They are sacrebleu's here, which in turn follows tercom.
"""

import math
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Ints, Longs, Sentences

UNLINKED = -1

_MAX_BLOCK = 10
_MAX_TRAVEL = 50
_MAX_TRIALS = 1000
_BEAM = 25
_FAR = 1 << 29
_CHUNK = 1024
# Rows of scratch space. _LANDING[j] is the number of hypothesis words that are used up with the
# first j reference words; the two rows of errors count the wrong words before each position.
_WORDS, _SHIFTED, _LANDING, _ERRORS, _REFERENCE_ERRORS = range(5)


class Edits(NamedTuple):
    """How hypotheses become their references. `order` and `partner` use the hypotheses' offsets."""

    total: Ints
    """For each hypothesis: its shifts, insertions, deletions and substitutions."""
    order: Ints
    """For each place of the shifted hypothesis, the position that its word came from."""
    partner: Ints
    """For each such place, the reference position that it matches or replaces, or UNLINKED."""


def find_edits(
    hypotheses: Sentences,
    sentence: Ints,
    reference: Sentences,
    *,
    shifts: bool = True,
    threads: int | None = None,
) -> Edits:
    """Edit each hypothesis `i` into row `sentence[i]` of `reference`."""
    tokens, sentence = np.asarray(hypotheses.tokens, np.int32), np.asarray(sentence, np.int32)
    edits = Edits(np.empty_like(sentence), np.empty_like(tokens), np.empty_like(tokens))
    lengths, wanted = hypotheses.lengths, reference.lengths[sentence]

    def edit_chunk(start: int) -> None:
        rows = np.arange(start, min(start + _CHUNK, hypotheses.size))
        height, width = lengths[rows].max() + 1, wanted[rows].max() + 1
        costs, trial = np.empty((2, height, width), np.int32)
        scratch = np.empty((5, max(height, width)), np.int32)
        pairs = (tokens, hypotheses.offsets, sentence, *reference)
        _edit_rows(rows, *pairs, shifts, costs, trial, scratch, *edits)

    map_threads(edit_chunk, range(0, hypotheses.size, _CHUNK), threads)
    return edits


@kernel
def _edit_rows(
    rows: Longs,
    tokens: Ints,
    offsets: Longs,
    sentence: Ints,
    reference_tokens: Ints,
    reference_offsets: Longs,
    shifts: bool,
    costs: Ints,
    trial: Ints,
    scratch: Ints,
    totals: Ints,
    orders: Ints,
    partners: Ints,
) -> None:
    for row in rows:
        first, last, index = offsets[row], offsets[row + 1], sentence[row]
        reference = reference_tokens[reference_offsets[index] : reference_offsets[index + 1]]
        order, partner = orders[first:last], partners[first:last]
        words, shifted = scratch[_WORDS][: last - first], scratch[_SHIFTED][: last - first]
        for place in range(len(words)):
            words[place], order[place] = tokens[first + place], place
        for column in range(len(reference) + 1):
            costs[0, column] = column
        beam = _beam(len(words), len(reference)) if shifts else _FAR
        made, trials, changed = 0, widen(0), widen(0)
        while True:
            totals[row] = made + _fill(words, reference, beam, changed, costs, costs)
            _trace(words, reference, costs, partner, scratch)
            if not shifts:
                break
            start, length, place, trials = _best_shift(
                words, reference, beam, costs, trial, scratch, shifted, trials
            )
            if length == 0 or trials >= _MAX_TRIALS:
                break
            for sequence in (words, order):
                _shift(sequence, start, length, place, shifted)
                for position in range(len(words)):
                    sequence[position] = shifted[position]
            made, changed = made + 1, min(start, place)


@inline
def _beam(length: int, wanted: int) -> int:
    """How far from the diagonal to look: far enough that neighbouring rows overlap."""
    half_slope = wanted / max(length, 1) / 2
    return math.ceil(half_slope + _BEAM) if half_slope > _BEAM else _BEAM


@inline
def _band(row: int, length: int, wanted: int, beam: int) -> tuple[int, int]:
    diagonal = int(row * (wanted / length))
    end = wanted + 1 if row == length else min(wanted + 1, diagonal + beam)
    return max(0, diagonal - beam), end


@step
def _fill(words: Ints, reference: Ints, beam: int, done: int, known: Ints, costs: Ints) -> int:
    """The edit distance. Row `done` of its table comes from `known`; later ones go to `costs`."""
    above = known[done]
    for row in range(done + 1, len(words) + 1):
        first, end = _band(row, len(words), len(reference), beam)
        here, word, left = costs[row], words[row - 1], _FAR
        if first == 0:
            first, left = 1, row
        here[first - 1] = left
        for column in range(np.uint32(first - 1), np.uint32(end - 1)):
            replaced = above[column] + (word != reference[column])
            left = min(min(replaced, above[column + 1] + 1), left + 1)
            here[column + 1] = left
        for column in range(end, _band(row + 1, len(words), len(reference), beam)[1]):
            here[column] = _FAR
        above = here
    return widen(above[len(reference)])


@step
def _trace(words: Ints, reference: Ints, costs: Ints, partner: Ints, scratch: Ints) -> None:
    """Follow the cheapest path back, preferring to pair words, then to drop the hypothesis's."""
    errors, reference_errors = scratch[_ERRORS], scratch[_REFERENCE_ERRORS]
    row, column = len(words), len(reference)
    while row > 0 or column > 0:
        wrong = row == 0 or column == 0 or words[row - 1] != reference[column - 1]
        paired = row > 0 and column > 0 and costs[row - 1, column - 1] + wrong == costs[row, column]
        dropped = not paired and row > 0 and costs[row - 1, column] + 1 == costs[row, column]
        if not dropped:
            scratch[_LANDING, column], reference_errors[column] = row, wrong
            column -= 1
        if paired or dropped:
            partner[row - 1], errors[row] = column if paired else UNLINKED, wrong
            row -= 1
    scratch[_LANDING, 0] = errors[0] = reference_errors[0] = 0
    for row in range(len(words)):
        errors[row + 1] += errors[row]
    for column in range(len(reference)):
        reference_errors[column + 1] += reference_errors[column]


@step
def _best_shift(
    words: Ints,
    reference: Ints,
    beam: int,
    costs: Ints,
    trial: Ints,
    scratch: Ints,
    shifted: Ints,
    trials: int,
) -> tuple[int, int, int, int]:
    """The start, length and new place of the block that saves most, and the trials made so far.

    Ties go to the longest block, then the earliest start and place. Length 0 says that none saves.
    """
    landing = scratch[_LANDING]
    best = (widen(costs[len(words), len(reference)]), -_FAR, 0, 0)
    for start in range(len(words)):
        last_goal = min(len(reference) - 1, start + _MAX_TRAVEL)
        for goal in range(max(0, start - _MAX_TRAVEL), last_goal + 1):
            for length in range(1, _shared_length(words, start, reference, goal) + 1):
                if trials >= _MAX_TRIALS or not _is_misplaced(scratch, start, goal, length):
                    continue
                for column in range(goal, goal + length + 1):
                    before = widen(landing[column])
                    if column == goal or before != landing[column - 1]:
                        place = _new_place(start, length, before, len(words))
                        _shift(words, start, length, place, shifted)
                        cost = _fill(shifted, reference, beam, min(start, place), costs, trial)
                        if (cost, -length, start, before) < best:
                            best = (cost, -length, start, before)
                        trials += 1
    start, length = best[2], 0 if best[1] == -_FAR else -best[1]
    return start, length, _new_place(start, length, best[3], len(words)), trials


@inline
def _shared_length(words: Ints, start: int, reference: Ints, goal: int) -> int:
    longest = min(_MAX_BLOCK, len(words) - start, len(reference) - goal)
    for length in range(longest):
        if words[start + length] != reference[goal + length]:
            return length
    return longest


@inline
def _is_misplaced(scratch: Ints, start: int, goal: int, length: int) -> bool:
    """Whether a block has an error both here and in the reference, and its goal lies outside it."""
    return bool(
        scratch[_ERRORS, start + length] > scratch[_ERRORS, start]
        and scratch[_REFERENCE_ERRORS, goal + length] > scratch[_REFERENCE_ERRORS, goal]
        and not start < scratch[_LANDING, goal + 1] <= start + length
    )


@inline
def _new_place(start: int, length: int, before: int, size: int) -> int:
    """Where a block starts once it is put before word `before`."""
    return before - length if before > start + length else min(before, size - length)


@step
def _shift(words: Ints, start: int, length: int, place: int, shifted: Ints) -> None:
    for position in range(len(words)):
        if place <= position < place + length:
            shifted[position] = words[start + position - place]
        else:
            others = position if position < place else position - length
            shifted[position] = words[others if others < start else others + length]
