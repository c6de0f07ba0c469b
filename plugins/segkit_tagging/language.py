"""What a language gives to the taggers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import segkit

if TYPE_CHECKING:
    from segkit.toolkit import Longs
    from segkit_tagging.linear import Cell, Rows, Template

Features = Literal["best", "paper"]
Analyzed = list[list[segkit.GoldWord]]


class Settings(NamedTuple):
    """The segmenter's options, as they concern the language."""

    features: Features
    scheme: str
    normalize: bool
    lexicon: Path | None
    lang: str | None = None
    respell: bool = True
    rules: Path | None = None
    transducer: Path | None = None
    known_words: Callable[[], Iterable[str]] = list


class Lesson(NamedTuple):
    """What a tagger trains on. The first of the language's own columns holds the letters."""

    rows: "Rows"
    labels: "Longs"
    follows: "Longs"
    """For each label, and last for the start, a bit for each label that may come next."""
    templates: Sequence["Template"]
    """The CRF's best features."""
    penalties: tuple[float, float]
    """The CRF's L1 and L2 penalties."""
    cells: Sequence["Cell"]
    """The SVM's best features, which its kernel pairs."""
    cost: float = 0.01
    """The SVM's cost of an error."""


class Labelling(Protocol):
    """Turns words into rows, and their labels into tokens. It may learn things of its own."""

    ignores_context: bool
    """If so, each distinct word is tagged once."""

    def fit(self, gold: Sequence[Sequence[segkit.GoldWord]], seed: int) -> Lesson: ...

    def segment(
        self, sentences: Sequence[Sequence[str]], predict: Callable[["Rows"], "Longs"]
    ) -> list[list[list[str]]]: ...

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...


class Method:
    """Does the work of a segmenter in one language. Its names are those of `segkit.Segmenter`."""

    @property
    def ignores_context(self) -> bool:
        return False

    @property
    def respells(self) -> bool:
        return False

    @property
    def has_spelling_rules(self) -> bool:
        return True

    def keep_spelling(self) -> None:
        """Only a method that respells is asked to."""

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        raise NotImplementedError

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        raise NotImplementedError

    def analyze(self, sentences: Sequence[Sequence[str]]) -> Analyzed | None:
        return None

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]] | None:
        analyzed = self.analyze(sentences)
        if analyzed is None:
            return None
        return [
            [
                "+".join(part.upos or part.xpos for part in word.parts if part.upos or part.xpos)
                or "X"
                for word in words
            ]
            for words in analyzed
        ]

    def join(self, tokens: Sequence[str]) -> list[str]:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        raise NotImplementedError

    def load(self, folder: Path) -> None:
        raise NotImplementedError


def _any_gold(gold: Sequence[Sequence[segkit.GoldWord]]) -> bool:
    return True


class Language(NamedTuple):
    labelling: Callable[[Settings], Labelling]
    """Called on first use, so it is the place for slow imports."""
    join: Callable[[Sequence[str]], list[str]]
    """From the tokens of a sentence to its words."""
    models: Path
    """Holds a folder for each tagger that has a bundled model, by the tagger's name."""
    schemes: tuple[str, ...]
    """The default comes first."""
    methods: Mapping[str, Callable[[Settings], Method]] = {}
    """Its own `fst` or `hmm`, by that name."""
    fits: Callable[[Sequence[Sequence[segkit.GoldWord]]], bool] = _any_gold
    """Whether its grammar allows this gold. If not, the gold is learned without the grammar."""
    known_words: Callable[[], Iterable[str]] = list
    """Stems or words, which then still serve as features."""
    promising_schemes: tuple[str, ...] = ()
    """Those that `segkit auto` tries beside the default one."""


@segkit.hookspec
def segkit_tagging_languages() -> Mapping[str, Language]:
    """The languages that this plugin teaches to `crf`, `svm`, `fst` and `hmm`, by their codes."""
    raise NotImplementedError
