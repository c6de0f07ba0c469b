"""A trigram HMM over a sentence, which chooses among the readings of its words.

A reading passes through two states, named for how it starts and how it ends.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Self

import numpy as np
import pydantic

import segkit
from segkit import toolkit
from segkit.toolkit import Floats, Ints, Longs, cut_rows, load_checked, offsets_of, require
from segkit_tagging.hmm_search import MOST_READINGS, best_readings
from segkit_tagging.readings import Reading
from segkit_tagging.text import batch_of

_FREQUENT = 10
"""A morph that the training text has so often gets states of its own."""
_CONTEXT_WEIGHT = 0.5
_LEAST_MEAN_LENGTH, _LONG_MORPH = 2, 3
_MOST_TYPES = 200_000
_FOLDER = "sentences"
_NAMES = pydantic.TypeAdapter(list[str])

Analyze = Callable[[list[str]], list[list[Reading]]]
"""From words to the readings of each, the likeliest first."""


def has_sentences(text: Sequence[Sequence[object]]) -> bool:
    return any(text) and sum(map(len, text)) >= _LEAST_MEAN_LENGTH * len(text)


_Names = tuple[str, str]
"""A state's exact name, and a rougher one."""


def _state_names(reading: Reading) -> tuple[_Names, _Names]:
    if reading.tag:
        return (f"< {reading.tag} !",) * 2, (f"> {reading.tag} !",) * 2
    *prefixes, last = " ".join([segment.morphs for segment in reading.segments]).lower().split()
    first, is_cut = prefixes[0] if prefixes else last, bool(prefixes)
    exact, short = " ".join(prefixes[:2]) or last, first if len(first) < _LONG_MORPH else ""
    return (f"< {exact} {is_cut}", f"< {short} {is_cut} ?"), (f"> {last}", f"> {last[-2:]} ?")


class _Lattice:
    """The readings of the words so far. Word `i` has those from `firsts[i]` to the next."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.readings: list[Reading] = []
        self.tokens: dict[int, list[str]] = {}
        """Of the readings that have won."""
        self.firsts: Longs = np.zeros(1, np.int64)
        self.states: Longs = np.zeros((0, 2), np.int64)
        self.emissions: Floats = np.zeros(0, np.float32)


class SentenceModel:
    def __init__(self, states: list[str], in_context: Ints, alone: Ints) -> None:
        """`alone` gives the probability of a word's states wherever the word stands."""
        self._numbers = dict(zip(states, count(toolkit.END + 1)))
        self._in_context, self._alone = in_context, alone
        self._lattice = _Lattice()

    @classmethod
    def fit(cls, sentences: Sequence[Sequence[Reading]]) -> Self:
        readings = Counter(chain.from_iterable(sentences))
        seen: Counter[tuple[str, str]] = Counter()
        for reading, times in readings.items():
            for names in _state_names(reading):
                seen[names] += times
        states = {exact if times >= _FREQUENT else rough for (exact, rough), times in seen.items()}
        untrained = np.zeros(0, np.int32)
        model = cls(sorted(states), untrained, untrained)
        states_of = dict(zip(readings, map(model._states, readings), strict=True))
        tokens = np.array([states_of[one] for one in chain(*sentences)], np.int32).ravel()
        by_sentence = toolkit.Sentences(tokens, 2 * offsets_of(list(map(len, sentences))))
        model._in_context = toolkit.compile_model(toolkit.estimate(by_sentence, 3))
        model._alone = toolkit.compile_model(toolkit.estimate(_by_word(tokens), 3))
        return model

    def _states(self, reading: Reading) -> list[int]:
        numbers = self._numbers
        names = _state_names(reading)
        return [numbers.get(exact) or numbers.get(rough, toolkit.UNKNOWN) for exact, rough in names]

    def choose(self, sentences: Sequence[Sequence[str]], analyze: Analyze) -> list[list[Reading]]:
        """`analyze` is asked once for each word, so it must be the same in all calls."""
        best, offsets = self._best(sentences, analyze)
        return cut_rows(list(map(self._lattice.readings.__getitem__, best)), offsets)

    def segment(
        self,
        sentences: Sequence[Sequence[str]],
        analyze: Analyze,
        tokens_of: Callable[[Reading], list[str]],
    ) -> list[list[list[str]]]:
        best, offsets = self._best(sentences, analyze)
        readings, tokens = self._lattice.readings, self._lattice.tokens
        for number in set(best).difference(tokens):
            tokens[number] = tokens_of(readings[number])
        return cut_rows(list(map(tokens.__getitem__, best)), offsets)

    def forget_words(self) -> None:
        self._lattice = _Lattice()

    def _best(
        self, sentences: Sequence[Sequence[str]], analyze: Analyze
    ) -> tuple[list[int], Longs]:
        if len(self._lattice.numbers) > _MOST_TYPES:
            self.forget_words()
        batch = batch_of(sentences)
        if new := [word for word in batch.types if word not in self._lattice.numbers]:
            self._enter(new, [readings[:MOST_READINGS] for readings in analyze(new)])
        lattice = self._lattice
        numbers = np.array([lattice.numbers[word] for word in batch.types], np.int64)
        batch = batch._replace(tokens=numbers[batch.tokens])
        best = best_readings(
            self._in_context, batch, lattice.firsts, lattice.states, lattice.emissions
        )
        return best.tolist(), batch.offsets

    def _enter(self, words: list[str], by_word: list[list[Reading]]) -> None:
        lattice, readings = self._lattice, list(chain.from_iterable(by_word))
        states = np.array(list(map(self._states, readings)))
        prior = toolkit.score_sentences(self._alone, _by_word(states.astype(np.int32).ravel()))
        emissions = -np.array([reading.cost for reading in readings]) / _CONTEXT_WEIGHT - prior
        ends = len(lattice.readings) + np.cumsum(list(map(len, by_word)))
        lattice.numbers.update(zip(words, count(len(lattice.numbers))))
        lattice.readings += readings
        lattice.firsts = np.append(lattice.firsts, ends)
        lattice.states = np.concatenate([lattice.states, states])
        lattice.emissions = np.append(lattice.emissions, emissions.astype(np.float32))

    def save(self, model_folder: Path) -> None:
        folder = model_folder / _FOLDER
        segkit.save_arrays(folder, {"in_context": self._in_context, "alone": self._alone})
        (folder / "states.json").write_bytes(_NAMES.dump_json(list(self._numbers)))

    @classmethod
    def load(cls, model_folder: Path) -> Self | None:
        folder = model_folder / _FOLDER
        if not folder.is_dir():
            return None
        automata = load_checked(folder, in_context="int32 cell", alone="int32 other")
        require(all(map(toolkit.is_automaton, automata)), folder)
        return cls(_NAMES.validate_json((folder / "states.json").read_bytes()), *automata)


def _by_word(states: Ints) -> toolkit.Sentences:
    return toolkit.Sentences(states, np.arange(0, len(states) + 1, 2))
