"""What a segmenter is: the classes that plugins extend, and the data that they learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import pydantic

from segkit.segmentation.arguments import guard_methods
from segkit.segmentation.marks import join_marked

DataKind = Literal["text", "gold", "translation"]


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


class ScoredPieces(NamedTuple):
    """A subword vocabulary with scores. Pieces are folded, and a word's first starts with ▁."""

    algorithm: Literal["bpe", "unigram"]
    scores: Mapping[str, float]


@dataclass(frozen=True)
class TrainingData:
    """What `fit` may learn from: tokenized raw text, gold annotation or both.

    Of a text of more than 16 MB, it holds a seeded sample of that size.
    """

    text: Sequence[Sequence[str]] = ()
    gold: Sequence[Sequence[GoldWord]] = ()
    seed: int = 0
    translation: Sequence[Sequence[str]] = ()
    """For each sentence of `text`, the lower-cased words of its translation, if `learns_from` asks
    for it."""


class Segmenter(pydantic.BaseModel):
    """Turns each word of a sentence into tokens. Annotated attributes are its options.

    What it learns or loads belongs in attributes whose names start with an underscore.
    """

    model_config = pydantic.ConfigDict(extra="forbid", defer_build=True)

    name: ClassVar[str]
    """What users call it. Two segmenters may not share a name."""
    languages: ClassVar[tuple[str, ...]] = ()
    """The language codes that it serves; empty for any."""
    credit: ClassVar[str] = ""
    """The makers and licence of the data behind a bundled model."""
    learns_from: ClassVar[tuple[DataKind, ...]] = ("text",)
    """What `fit` can use: any of "text", "gold" and "translation". Without a model, it needs the
    first that is listed."""
    reversible: ClassVar[bool] = True
    """Whether `join` gives the words back. If not, it is refused on the target side."""
    word_aligned: ClassVar[bool] = True
    """Whether `segment` returns one list of tokens for each word. If not, it may return any number
    of lists, and `accuracy` and lattices refuse it."""
    fit_options: ClassVar[tuple[str, ...]] = ()
    """Options that only `fit` reads, and which a fitted folder therefore refuses to change."""
    program_options: ClassVar[tuple[str, ...]] = ()
    """Options that name a program to run. They are never taken from a saved folder."""
    requires: ClassVar[tuple[str, ...]] = ()
    """Optional packages that it imports. If one is missing, segkit says so before any work. Each
    must be installed by the name that it is imported by."""
    example_options: ClassVar[Mapping[str, Any]] = {}
    """Values that `segkit plugins check` uses for options without a default."""

    lang: str | None = pydantic.Field(None, exclude=True)
    """The text's language, which the framework sets."""
    threads: int | None = pydantic.Field(None, exclude=True)
    """How many threads it may use, which the framework sets; None for all cores."""
    base_folder: Path = pydantic.Field(Path(), exclude=True)
    """The folder where the user's relative paths start, which the framework sets. An option of type
    `Path` is resolved from it."""

    _hooks: Any = None

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        guard_methods(cls)

    @property
    def hooks(self) -> Any:
        """pluggy's relay, to call the hooks that a plugin added with `segkit_hookspecs`."""
        return self._hooks

    @property
    def ignores_context(self) -> bool:
        """Whether results can be cached by word. `segment` then gets new words as one sentence."""
        return False

    @property
    def reads_raw_lines(self) -> bool:
        """Whether its words are simply split at spaces, instead of tokenized and normalized."""
        return False

    @property
    def respells(self) -> bool:
        """Whether the model that it has now changes letters in a way that `join` cannot undo."""
        return False

    @property
    def has_spelling_rules(self) -> bool:
        """Whether `join` does more than follow the plus marks, with the model that it has now."""
        return type(self).join is not Segmenter.join

    @property
    def needs_model(self) -> bool:
        """Whether a segmenter that can learn must be trained before use, with these options."""
        return True

    def usable_data(self) -> tuple[DataKind, ...]:
        """The part of `learns_from` that it can use with these options and this language."""
        return self.learns_from

    def worth_trying(self) -> list[dict[str, Any]]:
        """The sets of options that `segkit auto` should try in this language, the best first.

        The default is `[{}]`, which tries its default options. Return `[]` to be left out.
        """
        return [{}]

    def keep_spelling(self) -> None:
        """Called if it `respells` on a target side. It may change its options to stop that."""

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        """For each sentence, for each word, its tokens."""
        raise NotImplementedError("a Segmenter must define segment()")

    def join(self, tokens: Sequence[str]) -> list[str]:
        """Join one sentence's tokens into words. The default follows the plus marks.

        The tokens may come from a translation, and so be in lower case and in any order.
        """
        return join_marked(tokens)

    def join_all(self, sentences: Sequence[Sequence[str]]) -> list[list[str]] | None:
        """`join` for many sentences at once, where a call for each would be too slow."""
        return None

    def scored_pieces(self) -> "ScoredPieces | None":
        """Its vocabulary, if it is a subword model that `segkit export` can write exactly."""
        return None

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]] | None:
        """For each sentence, a tag for each word, if it has any to offer."""
        return None

    def analyze(self, sentences: Sequence[Sequence[str]]) -> list[list[GoldWord]] | None:
        """Each word with its parts, their lemmas and their tags, if it has any to offer."""
        return None

    def knows(self, words: Sequence[str]) -> list[bool] | None:
        """Whether its gold data had each word, if it can tell: `accuracy` scores the rest apart."""
        return None

    def bundled_model(self) -> Path | None:
        """The folder of its model for `self.lang`. It is loaded by default, even before `fit`."""
        return None

    def fit(self, data: TrainingData) -> Mapping[str, Any] | None:
        """Learn from `data`, and optionally return figures for the report, as JSON values."""
        return None

    def save(self, folder: Path) -> None:
        """Write its model into the existing `folder`, whether that was fitted or only loaded."""

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""


guard_methods(Segmenter)


class WordSegmenter(Segmenter):
    """A segmenter that ignores context, and so is asked once for each word type."""

    @property
    def ignores_context(self) -> bool:
        return True

    def segment_word(self, word: str) -> list[str]:
        """The word's tokens. Define `segment` instead to get all new words as one sentence."""
        if type(self).segment is WordSegmenter.segment:
            raise NotImplementedError("a WordSegmenter must define segment_word()")
        return self.segment([[word]])[0][0]

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return [[self.segment_word(word) for word in sentence] for sentence in sentences]
