"""The language model of further text, which a combination may use."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from segkit.combining.text import encode
from segkit.storage.files import save_arrays
from segkit.text.vocabulary import Vocabulary
from segkit.toolkit.saved import load_checked, require
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.checks import is_automaton
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.sentences import Ints

_ORDER = 4
_WORDS = "text-words.json"


class TextModel(NamedTuple):
    vocabulary: Vocabulary
    automaton: Ints

    @classmethod
    def learn(cls, lines: Sequence[str]) -> Self:
        vocabulary = Vocabulary()
        return cls(vocabulary, compile_model(estimate(encode(lines, vocabulary), _ORDER)))

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / _WORDS)
        save_arrays(folder, {"text-model": self.automaton})

    @classmethod
    def load(cls, folder: Path) -> Self:
        [automaton] = load_checked(folder, **{"text-model": "int32 cell"})
        require(is_automaton(automaton), folder)
        return cls(Vocabulary.load(folder / _WORDS), automaton)
