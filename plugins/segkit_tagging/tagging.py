"""The method of `crf` and `svm`: a linear model labels the letters that a labelling lays out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import segkit
from segkit_tagging.language import Features, Language, Lesson, Method, Settings

if TYPE_CHECKING:
    from segkit_tagging.linear import Linear

Train = Callable[[Lesson, int], "Linear"]


class Tagging(Method):
    """With the labelling of a language that a plugin knows."""

    _model: "Linear"

    def __init__(self, language: Language, settings: Settings, train: Train) -> None:
        self._labelling, self._join = language.labelling(settings), language.join
        self._features, self._train = settings.features, train

    @property
    def ignores_context(self) -> bool:
        return self._labelling.ignores_context

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        self._model = self._train(self._labelling.fit(data.gold, data.seed), data.seed)
        return {"features": len(self._model.keys)}

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return self._labelling.segment(sentences, self._model.predict)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return self._join(tokens)

    def save(self, folder: Path) -> None:
        self._model.save(folder / self._features)
        self._labelling.save(folder)

    def load(self, folder: Path) -> None:
        self._model = load_weights(folder, self._features)
        self._labelling.load(folder)


def crf_for(lesson: Lesson, features: Features) -> "Linear":
    from segkit_tagging import training

    templates = list(zip(training.LETTER_WINDOW)) if features == "paper" else lesson.templates
    return training.train_crf(
        lesson.rows, lesson.labels, lesson.follows, templates, lesson.penalties
    )


def svm_for(lesson: Lesson, seed: int, features: Features) -> "Linear":
    from segkit_tagging import training

    paper = training.LETTER_WINDOW + training.PREVIOUS_TAGS
    templates, values = training.quadratic(paper if features == "paper" else lesson.cells)
    return training.train_svm(
        lesson.rows, lesson.labels, lesson.follows, templates, values, cost=lesson.cost, seed=seed
    )


def load_weights(folder: Path, features: Features) -> "Linear":
    from segkit_tagging.linear import Linear

    if not (folder / features).is_dir():
        raise segkit.SegkitError(
            f"{folder} was not trained with features={features}. Leave that option out."
        )
    return Linear.load(folder / features)
