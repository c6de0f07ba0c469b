"""Deterministic transducers that strip affixes from all words of a text at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from segkit.toolkit import Longs
from segkit_tagging.text import LaidOutWords

_BEFORE_ALPHABET, _ALPHABET = 0x620, 44
_DEAD, _START = 0, 1


def letter_numbers(letters: Longs) -> Longs:
    """1 for hamza up to 42 for ya; 0 or 43 for anything else."""
    return np.clip(letters - _BEFORE_ALPHABET, 0, _ALPHABET - 1)


def translated(letters: Longs, table: Mapping[int, int]) -> Longs:
    """As `str.translate`, for a table of Arabic letters."""
    shifts = np.zeros(_ALPHABET, np.int64)
    for letter, replacement in table.items():
        shifts[letter - _BEFORE_ALPHABET] = replacement - letter
    return letters + shifts[letter_numbers(letters)]


class Affixes:
    """Reads a word from one end, and outputs the index of each affix that it has passed."""

    def __init__(self, affixes: Sequence[str], *, from_end: bool = False) -> None:
        self._from_end = from_end
        self._longest = max(map(len, affixes))
        self._moves = np.full((2 + sum(map(len, affixes)), _ALPHABET), _DEAD)
        self._outputs = np.full(len(self._moves), -1)
        states = _START
        for index, affix in enumerate(affixes):
            state = _START
            for letter in reversed(affix) if from_end else affix:
                move = state, ord(letter) - _BEFORE_ALPHABET
                if self._moves[move] == _DEAD:
                    self._moves[move] = states = states + 1
                state = self._moves[move]
            self._outputs[state] = index

    def match(self, text: LaidOutWords) -> Longs:
        """[word, length]: the index of the word's affix of that length, or -1."""
        states = np.full(len(text.starts), _START)
        outputs = [self._outputs[states]]
        for read in range(self._longest):
            positions = text.ends - 1 - read if self._from_end else text.starts + read
            letters = letter_numbers(text.letters.take(positions, mode="clip"))
            states = self._moves[states, letters]
            outputs.append(self._outputs[states])
        return np.stack(outputs, axis=1)


def affix_pairs(text: LaidOutWords, prefixes: Affixes, suffixes: Affixes) -> tuple[Longs, ...]:
    """Each way to strip both and leave a stem: word, stem's start and end, prefix, suffix."""
    front, back = prefixes.match(text), suffixes.match(text)
    word, before = np.nonzero(front >= 0)
    pair, after = np.nonzero(back[word] >= 0)
    word, before = word[pair], before[pair]
    starts, ends = text.starts[word] + before, text.ends[word] - after
    columns = word, starts, ends, front[word, before], back[word, after]
    return tuple(column[starts < ends] for column in columns)
