"""What a language gives to the taggers."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import segkit

if TYPE_CHECKING:
    from segkit.toolkit import Longs
    from segkit_tagging.linear import Cell, Rows, Template

Features = Literal["best", "paper"]


class Settings(NamedTuple):
    """The tagger's options, as they concern the language."""

    features: Features
    scheme: str
    normalize: bool
    lexicon: Path | None
    lang: str | None = None
    respell: bool = True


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


class Language(NamedTuple):
    labelling: Callable[[Settings], Labelling]
    """Called on first use, so it is the place for slow imports."""
    join: Callable[[Sequence[str]], list[str]]
    """From the tokens of a sentence to its words."""
    models: Path
    """Holds a folder for each tagger that has a bundled model, by the tagger's name."""
    schemes: tuple[str, ...]
    """The default comes first."""


@segkit.hookspec
def segkit_tagging_languages() -> Mapping[str, Language]:
    """The languages that this plugin teaches to `crf` and `svm`, by their codes."""
    raise NotImplementedError
