"""What a segmenter is: the classes that plugins extend, and the data that they learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import pydantic


class GoldPart(NamedTuple):
    """One syntactic word of a treebank. A column that the file leaves out is empty."""

    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""


class GoldWord(NamedTuple):
    """A word as it is written, with the parts that it consists of."""

    form: str
    parts: tuple[GoldPart, ...]


@dataclass(frozen=True)
class TrainingData:
    """What `fit` may learn from: tokenized raw text, gold annotation or both."""

    text: Sequence[Sequence[str]] = ()
    gold: Sequence[Sequence[GoldWord]] = ()
    seed: int = 0


class Segmenter(pydantic.BaseModel):
    """Turns each word of a sentence into tokens. Annotated attributes are its options."""

    model_config = pydantic.ConfigDict(extra="forbid", use_attribute_docstrings=True)

    name: ClassVar[str]
    languages: ClassVar[tuple[str, ...]] = ()
    """The language codes that it serves; empty for any."""
    credit: ClassVar[str] = ""
    """The makers and licence of the data behind a bundled model."""
    reversible: ClassVar[bool] = True
    """Whether `join` gives the words back."""

    lang: str | None = None
    """The text's language, which the framework sets."""

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        """For each sentence, for each word, its tokens."""
        raise NotImplementedError

    def fit(self, data: TrainingData) -> Mapping[str, Any] | None:
        """Learn from `data`, and optionally return figures for the report."""
        return None

    def save(self, folder: Path) -> None:
        """Write what `fit` learned into the existing `folder`."""

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""


class WordSegmenter(Segmenter):
    """A segmenter that ignores context, and so is asked once for each word type."""

    def segment_word(self, word: str) -> list[str]:
        raise NotImplementedError

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        types = dict.fromkeys(word for sentence in sentences for word in sentence)
        tokens = {word: self.segment_word(word) for word in types}
        return [[tokens[word] for word in sentence] for sentence in sentences]
