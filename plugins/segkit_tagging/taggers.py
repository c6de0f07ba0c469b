"""The segmenters `crf` and `svm` (Mansour and Ney, sections 4.1 and 4.2)."""

from collections import ChainMap
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import segkit
from segkit_tagging.language import Features, Labelling, Language, Lesson, Settings
from segkit_tagging.trained import PADT_CREDIT, Trained

if TYPE_CHECKING:
    from segkit_tagging.linear import Linear


class Tagger(Trained):
    scheme: str | None = None
    """What to split off. For Arabic: atb (the default), ud, d1, d2 or d3."""
    normalize: bool = False
    """For Arabic: write every alef without hamza, and alef maqsura as ya."""
    features: Features = "best"
    """`paper` trains on the five characters to each side alone. It has no bundled model."""
    lexicon: Path | None = None
    """For Arabic: a folder of Buckwalter tables. For Chinese: a word list to train with."""

    _model: "Linear"

    @cached_property
    def _language(self) -> Language:
        known: ChainMap[str | None, Language] = ChainMap(*self.hooks.segkit_tagging_languages())
        if self.lang not in known:
            given = f"does not know {self.lang!r}" if self.lang else "needs the text's language"
            codes = " or ".join(sorted(map(str, known)))
            raise segkit.SegkitError(f"Segmenter {self.name!r} {given}. Give --lang {codes}.")
        language = known[self.lang]
        if self.scheme not in (None, *language.schemes):
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} has no scheme {self.scheme!r} for {self.lang!r}. "
                f"Choose from {', '.join(language.schemes)}."
            )
        return language

    @cached_property
    def _labelling(self) -> Labelling:
        scheme = self.scheme or self._language.schemes[0]
        return self._language.labelling(
            Settings(self.features, scheme, self.normalize, self.lexicon)
        )

    @property
    def ignores_context(self) -> bool:
        return self._labelling.ignores_context

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return self._labelling.segment(sentences, self._model.predict)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return self._language.join(tokens)

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        self._model = self._train(self._labelling.fit(data.gold, data.seed), data.seed)
        return super().fit(data) | {"features": len(self._model.keys)}

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        raise NotImplementedError

    def bundled_model(self) -> Path | None:
        folder = self._language.models / self.name
        return folder if (folder / self.features).is_dir() else None

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._model.save(folder / self.features)
        self._labelling.save(folder)

    def load(self, folder: Path) -> None:
        from segkit_tagging.linear import Linear

        super().load(folder)
        if not (folder / self.features).is_dir():
            raise segkit.SegkitError(
                f"{folder} was not trained with features={self.features}. Leave that option out."
            )
        self._model = Linear.load(folder / self.features)
        self._labelling.load(folder)


class Crf(Tagger):
    """Tag characters with a conditional random field: Arabic clitics, Chinese words."""

    name = "crf"
    credit = (
        f"{PADT_CREDIT} Chinese model: trained on UD Chinese-GSDSimp (Qi, Yasuoka and others), "
        "CC BY-SA 4.0, with the word list of jieba (Sun Junyi), MIT."
    )

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        from segkit_tagging import training

        paper = list(zip(training.LETTER_WINDOW))
        templates = paper if self.features == "paper" else lesson.templates
        return training.train_crf(
            lesson.rows, lesson.labels, lesson.follows, templates, lesson.penalties
        )


class Svm(Tagger):
    """Tag characters from left to right with a support vector machine: Arabic clitics."""

    name = "svm"
    credit = PADT_CREDIT

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        from segkit_tagging import training

        paper = training.LETTER_WINDOW + training.PREVIOUS_TAGS
        expansion = training.quadratic(paper if self.features == "paper" else lesson.cells)
        return training.train_svm(
            lesson.rows, lesson.labels, lesson.follows, *expansion, cost=0.01, seed=seed
        )
