"""Words as their lemmas, with the variants of Goldwater and McClosky that Brkić et al. review."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import pydantic

import segkit
from segkit_lemma.base import Lemmatizer
from segkit_lemma.tags import Analysis, Feature, PartOfSpeech, merged, parse_tag, part_of

if TYPE_CHECKING:
    from segkit_lemma.analyzer import Analyzer

_USUAL_FEATURES = ("Case", "Degree", "Gender", "Number", "Person", "Tense", "VerbForm")
_COMMAS = pydantic.BeforeValidator(
    lambda value: value.replace(",", " ").split() if isinstance(value, str) else value
)


class Lemma(Lemmatizer):
    """Replace each word by its lemma, chosen in context."""

    name = "lemma"
    pos: Annotated[tuple[PartOfSpeech, ...], _COMMAS] = ()
    """Lemmatize only these parts of speech, such as NOUN,ADJ."""
    max_frequency: pydantic.NonNegativeInt | None = None
    """Lemmatize only forms that the training text has at most this often."""
    features: Annotated[tuple[Feature, ...], _COMMAS] = ()
    """Grammatical features to keep, such as Number,Person,Tense."""
    attach: Literal["separate", "joined"] = "separate"
    """`separate` puts the features before the lemma as pseudo-tags. `joined` makes one token."""

    _counts: dict[str, int] | None = None

    @cached_property
    def _analyzer(self) -> "Analyzer[list[str]]":
        from segkit_lemma.analyzer import Analyzer

        if self.max_frequency is not None and self._counts is None:
            raise segkit.SegkitError(
                "max_frequency needs counts. Run `segkit fit lemma --text FILE -o DIR` first."
            )
        known = {*_USUAL_FEATURES, *chain.from_iterable(map(parse_tag, self.model().tags))}
        if unknown := set(self.features) - known:
            raise segkit.SegkitError(
                f"The model has no feature {min(unknown)}. Choose from {', '.join(sorted(known))}."
            )
        plain = not self.pos and not self.features and self.max_frequency is None
        render = (lambda _, lemma, __: lemma.split()) if plain else self._tokens
        return Analyzer(self.model(), render, lambda parts: list(chain.from_iterable(parts)))

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return self._analyzer(sentences)

    def _tokens(self, form: str, lemma: str, tag: str) -> list[str]:
        features, limit = parse_tag(tag), self.max_frequency
        frequent = limit is not None and (self._counts or {}).get(form.lower(), 0) > limit
        if frequent or (self.pos and features["POS"] not in self.pos):
            return [form]
        kept = [name for name in self.features if name in features]
        if self.attach == "joined":
            return "_".join([lemma, *(features[name] for name in kept)]).split()
        return [*(f"{name}={features[name]}" for name in kept), *lemma.split()]

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """A multi-word token has the tag of its longest part."""
        return [[merged(parts)[2] for parts in words] for words in self._tagger(sentences)]

    def analyze(self, sentences: Sequence[Sequence[str]]) -> list[list[segkit.GoldWord]]:
        return [
            [
                segkit.GoldWord(word, tuple(map(part_of, parts)))
                for word, parts in zip(*line, strict=True)
            ]
            for line in zip(sentences, self._tagger(sentences), strict=True)
        ]

    @cached_property
    def _tagger(self) -> "Analyzer[list[Analysis]]":
        from segkit_lemma.analyzer import Analyzer

        return Analyzer(self.model(), lambda *word: [word], lambda parts: list(chain(*parts)))

    def fit(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        for stale in ("_analyzer", "_tagger"):
            vars(self).pop(stale, None)
        if data.text:
            self._counts = Counter(map(str.lower, chain.from_iterable(data.text)))
        return self.learn_model(data) if data.gold else {}

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._counts is not None:
            counts = json.dumps(self._counts, ensure_ascii=False)
            (folder / "counts.json").write_text(counts, "utf-8")

    def load(self, folder: Path) -> None:
        super().load(folder)
        if (folder / "counts.json").exists():
            self._counts = json.loads((folder / "counts.json").read_bytes())


class Simplemma(segkit.WordSegmenter):
    """Look lemmas up in simplemma's dictionaries: some fifty languages, without context."""

    name = "simplemma"
    reversible = False
    requires = ("simplemma",)

    def model_post_init(self, _context: object) -> None:
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if self._code not in SUPPORTED_LANGUAGES:
            raise ValueError(f"--lang must be one of hr, {', '.join(sorted(SUPPORTED_LANGUAGES))}")

    @cached_property
    def _code(self) -> str:
        return {"hr": "hbs", "bs": "hbs", "sr": "hbs", "no": "nb"}.get(
            str(self.lang), str(self.lang)
        )

    def segment_word(self, word: str) -> list[str]:
        from simplemma import lemmatize

        return lemmatize(word, self._code).split() or [word]
