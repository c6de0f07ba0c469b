"""METEOR (Banerjee and Lavie, 2005) with its exact and stem stages, and its first parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segkit_decoder.kernel import kernel, step
from segkit_decoder.metrics.metric import Summed, best_statistics, ratio
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences

_RECALL_WEIGHT = 0.9
_MAX_PENALTY = 0.5
_PENALTY_POWER = 3
_LONG_RUN = 4
_FREE = -2


@dataclass
class Meteor:
    references: Sequence[Sentences]
    stems: Ints
    """A number for each word id, equal for words with one stem."""
    sign = 1

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """Matches, chunks and the two lengths, against the reference that scores best."""
        choices = [self._against(hypotheses, one.select(sentence)) for one in self.references]
        return best_statistics(self, choices)

    def _against(self, hypotheses: Sentences, references: Sentences) -> Floats:
        partner = np.full_like(hypotheses.tokens, _FREE)
        taken = np.zeros_like(references.tokens)
        for form in (np.arange(len(self.stems), dtype=np.int32), self.stems):
            words, wanted = form[hypotheses.tokens], form[references.tokens]
            _match_rows(words, hypotheses.offsets, wanted, references.offsets, partner, taken)
        row = np.repeat(np.arange(hypotheses.size), hypotheses.lengths)
        continues = (np.diff(partner) == 1) & (np.diff(row) == 0)
        matches = np.bincount(row[partner != _FREE], minlength=hypotheses.size)
        chunks = matches - np.bincount(row[1:][continues], minlength=hypotheses.size)
        all_match = (matches == hypotheses.lengths) & (matches == references.lengths)
        chunks[all_match & (chunks == 1)] = 0
        columns = (matches, chunks, hypotheses.lengths, references.lengths)
        return np.stack(columns, axis=1, dtype=np.float32)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        matches, chunks, length, wanted = np.moveaxis(summed, -1, 0)
        mean = ratio(matches, _RECALL_WEIGHT * wanted + (1 - _RECALL_WEIGHT) * length)
        return 100 * mean * (1 - _MAX_PENALTY * ratio(chunks, matches) ** _PENALTY_POWER)


@kernel
def _match_rows(
    words: Ints, offsets: Longs, wanted: Ints, wanted_offsets: Longs, partner: Ints, taken: Ints
) -> None:
    """Pair all free words that have an equal. Long runs go first, to make few chunks."""
    for row in range(len(offsets) - 1):
        first, end = offsets[row], offsets[row + 1]
        goals = (wanted_offsets[row], wanted_offsets[row + 1])
        for shortest in range(_LONG_RUN, 0, -1):
            for start in range(first, end):
                expected = partner[start - 1] + 1 if start > first else goals[0]
                length, goal = _longest_run(
                    words, start, end, wanted, goals, expected, partner, taken
                )
                for offset in range(length if length >= shortest else 0):
                    partner[start + offset], taken[goal + offset] = goal + offset, 1


@step
def _longest_run(
    words: Ints,
    start: int,
    end: int,
    wanted: Ints,
    goals: tuple[int, int],
    expected: int,
    partner: Ints,
    taken: Ints,
) -> tuple[int, int]:
    """Its length and place in the reference. Of equal runs, the one nearest to `expected`."""
    longest, place = 0, 0
    for goal in range(goals[0], goals[1] if partner[start] == _FREE else 0):
        length = 0
        while (
            length < min(end - start, goals[1] - goal)
            and words[start + length] == wanted[goal + length]
            and partner[start + length] == _FREE
            and not taken[goal + length]
        ):
            length += 1
        if length > longest or (length == longest and abs(goal - expected) < abs(place - expected)):
            longest, place = length, goal
    return longest, place
