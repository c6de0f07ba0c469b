"""Evidence that two lines say the same, in any two languages and without a model.

A sentence and its translation are about equally long (Gale and Church, 1993). If one is a question,
so is the other. They also share spellings: many in one language, and names and numbers across
languages. Evidence is a log likelihood ratio, of "these lines belong together" against "they met
by chance".
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.sentences import Doubles, Flags, Longs

_SIGNATURE_BITS = 11
_SIGNATURE_CHARACTERS = 300
_MULTIPLIERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)
_MAX_LINES_WITH_SPELLING = 10_000
"""In a longer text, lengths alone give ample evidence, and cost next to nothing."""
_OPENING_LINES = 2500
_BLOCK_LINES = 25
_NOTICEABLE_SPREAD = 0.1
_MAX_CORRELATION = 0.97
_DOUBTFUL_LINES = 10
"""On so few, some offset correlates well by chance. The correlation is shrunk accordingly."""
_MAX_SPELLING_LEAD = 4.0
_QUESTION_MARKS = ("?", "؟", "？", "፧")
_MARKED_ALIKE = 0.85
_ODD_LINES = 0.1
"""The share of true pairs that look like chance ones. It bounds what one line can disprove."""
_MOST_FROM_ONE_LINE = 3.0


class Profile:
    """What is compared of each line of a text."""

    def __init__(self, name: str, lines: Sequence[str]) -> None:
        self.name, self.lines = name, lines
        characters = np.fromiter(map(len, lines), np.int64, len(lines))
        self.filled = characters > 0
        logs = np.log(characters + 2.0)
        if self.filled.any():  # One huge line must not dwarf the differences among the others.
            low, high = np.quantile(logs[self.filled], [0.1, 0.9])
            logs = logs.clip(2 * low - high, 2 * high - low)
        present = logs[self.filled] if self.filled.any() else np.zeros(1)
        self.length_spread = float(present.std())
        spread = max(self.length_spread, _NOTICEABLE_SPREAD)
        self.lengths: Doubles = self.filled * (logs - present.mean()) / spread
        """Standard scores of the logarithms, and 0 for a blank line."""

    @cached_property
    def is_new(self) -> Flags:
        """A line that is blank, or has stood earlier in the text, is no further evidence."""
        first_rows = dict(zip(self.lines[::-1], reversed(range(len(self.lines))), strict=True))
        is_new = np.zeros(len(self.lines), np.bool_)
        is_new[list(first_rows.values())] = True
        return is_new & self.filled

    @cached_property
    def opening(self) -> "Profile":
        """Enough lines to judge the whole by."""
        is_short = len(self.lines) <= _OPENING_LINES
        return self if is_short else Profile(self.name, self.lines[:_OPENING_LINES])

    @cached_property
    def questions(self) -> Flags:
        return np.array([line.endswith(_QUESTION_MARKS) for line in self.lines])

    @cached_property
    def signatures(self) -> NDArray[np.uint64]:
        """For each line, a set of bits for its character trigrams."""
        starts = [f" {line[:_SIGNATURE_CHARACTERS]} ".lower() for line in self.lines]
        text = "".join(starts).encode("utf-32-le", "replace")
        points = np.frombuffer(text, np.uint32)
        codes = np.zeros(len(points), np.uint32)
        for place, multiplier in enumerate(_MULTIPLIERS):
            codes = (codes + np.roll(points, -place)) * multiplier
        line = np.repeat(np.arange(len(starts)), list(map(len, starts)))
        inside = line == np.append(line[2:], [-1, -1])
        bits = np.zeros((len(starts), 1 << _SIGNATURE_BITS), np.bool_)
        bits[line[inside], codes[inside] >> (32 - _SIGNATURE_BITS)] = True
        return np.packbits(bits, axis=1).view(np.uint64)

    @cached_property
    def trigram_counts(self) -> Longs:
        return _bit_counts(self.signatures)


def line_evidence(first: Profile, second: Profile, offsets: Sequence[int]) -> Doubles:
    """[offset, line]: the evidence that this line of `first` is line + offset of `second`."""
    size = len(first.lines)
    partners = np.arange(size) + np.array(offsets)[:, None]
    exists = (partners >= 0) & (partners < size)
    partners %= size
    evidence = _length_evidence(first.lengths, second.lengths[partners])
    if size <= _MAX_LINES_WITH_SPELLING:
        evidence += _question_evidence(first.questions, second.questions[partners])
        evidence += _spelling_evidence(spelling_leads(first, second, partners))
    bounded = np.logaddexp(evidence + np.log1p(-_ODD_LINES), np.log(_ODD_LINES))
    counts = exists & first.is_new & second.filled[partners]
    return np.where(counts, np.minimum(bounded, _MOST_FROM_ONE_LINE), 0)


def _length_evidence(first: Doubles, second: Doubles) -> Doubles:
    """Two normal variables that are correlated, against two that are not."""
    distances = (first - second) ** 2
    r = np.clip(1 + _at_the_best_offset(-distances) / 2, 0, _MAX_CORRELATION)
    r *= len(first) / (len(first) + _DOUBTFUL_LINES)
    residuals = (second - r * first) ** 2 / (1 - r**2)
    return np.asarray((second**2 - residuals - np.log(1 - r**2)) / 2)


def _question_evidence(first: Flags, second: Flags) -> Doubles:
    """That two lines agree says the more, the rarer their kind of line is."""
    share = np.where(second, second.mean(), 1 - second.mean())
    return np.asarray(np.log(_MARKED_ALIKE * (first == second) / share + 1 - _MARKED_ALIKE))


def spelling_leads(first: Profile, second: Profile, partners: Longs) -> Doubles:
    """[offset, line]: how much more a line shares with that partner than with its usual one.

    The unit is the standard deviation among chance pairs.
    """
    shared = np.array([_bit_counts(first.signatures & second.signatures[row]) for row in partners])
    own, other = first.trigram_counts, second.trigram_counts[partners]
    by_collision = own * other / (1 << _SIGNATURE_BITS)
    similarity = (shared - by_collision) / np.sqrt(np.maximum(own * other, 1))
    leads = similarity - np.median(similarity, axis=0)
    # Each line's best partner may be its true one, which would inflate the deviation.
    by_chance = np.sort(leads, axis=0)[:-1]
    return np.asarray(leads / (1.5 * by_chance.std() + 0.01))


def _spelling_evidence(leads: Doubles) -> Doubles:
    """A normal variable whose mean is that of true pairs, against one whose mean is 0."""
    mean = np.clip(_at_the_best_offset(leads), 0, _MAX_SPELLING_LEAD)
    return np.asarray(mean * leads - mean**2 / 2)


def _at_the_best_offset(values: Doubles) -> float:
    """The usual value for true pairs, wherever they lie: each block of lines picks its offset."""
    starts = np.arange(0, values.shape[1], _BLOCK_LINES)
    sizes = np.diff(starts, append=values.shape[1])
    means = np.add.reduceat(values, starts, axis=1) / sizes
    return float(np.median(means.max(axis=0)))


def _bit_counts(signatures: NDArray[np.uint64]) -> Longs:
    return np.asarray(np.bitwise_count(signatures).sum(axis=1, dtype=np.uint16), np.int64)
