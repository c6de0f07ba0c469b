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
    from segkit_tagging.general import GeneralLabelling
    from segkit_tagging.linear import Linear

MODELS = Path(__file__).with_name("models")
_AS_THE_GOLD = "gold"


class Tagger(Trained):
    scheme: str | None = None
    """What to split off. For Arabic: atb (the default), ud, d1, d2 or d3. With gold, the
    tagger knows nothing of the language and follows its gold, as it does for most languages."""
    respell: bool = True
    """Restore each morph's spelling, if the gold does. Without it, words can be joined again."""
    normalize: bool = False
    """For Arabic: write every alef without hamza, and alef maqsura as ya."""
    features: Features = "best"
    """`paper` trains on the five characters to each side alone. It has no bundled model."""
    lexicon: Path | None = None
    """For Arabic: a folder of Buckwalter tables. Otherwise: a word list to train with."""

    _model: "Linear"

    @cached_property
    def _language(self) -> Language | None:
        """What a plugin knows of the language. Without that, all is learned from the gold."""
        if not self.lang:
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} needs the text's language. Give --lang."
            )
        language = ChainMap(*self.hooks.segkit_tagging_languages()).get(self.lang)
        schemes = (*language.schemes, _AS_THE_GOLD) if language else (_AS_THE_GOLD,)
        if self.scheme not in (None, *schemes):
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} has no scheme {self.scheme!r} for {self.lang!r}. "
                f"Choose from {', '.join(schemes)}."
            )
        return None if self.scheme == _AS_THE_GOLD else language

    @cached_property
    def _labelling(self) -> "Labelling | GeneralLabelling":
        language = self._language
        scheme = self.scheme or (language.schemes[0] if language else _AS_THE_GOLD)
        settings = Settings(
            self.features, scheme, self.normalize, self.lexicon, self.lang, self.respell
        )
        if language:
            return language.labelling(settings)
        from segkit_tagging.general import GeneralLabelling

        return GeneralLabelling(settings)

    @property
    def respells(self) -> bool:
        return getattr(self._labelling, "respells", False)

    @property
    def ignores_context(self) -> bool:
        return self._labelling.ignores_context

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return self._labelling.segment(sentences, self._model.predict)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return self._language.join(tokens) if self._language else segkit.join_marked(tokens)

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        from segkit_tagging.general import GeneralLabelling

        if isinstance(self._labelling, GeneralLabelling):
            self._model = self._train(self._labelling.fit(data), data.seed)
            self._labelling.forget_regular_words(self._model.predict)
        else:
            self._model = self._train(self._labelling.fit(data.gold, data.seed), data.seed)
        return super().fit(data) | {"features": len(self._model.keys)}

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        raise NotImplementedError

    def bundled_model(self) -> Path | None:
        if not self._language and self.scheme:  # The scheme gold asks for the user's own.
            return None
        models = self._language.models if self._language else MODELS / str(self.lang)
        folder = models / self.name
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
    """Tag characters with a conditional random field, trained on gold in any language."""

    name = "crf"
    credit = (
        f"{PADT_CREDIT} Chinese model: trained on UD Chinese-GSDSimp (Qi, Yasuoka and others), "
        "CC BY-SA 4.0, with the word list of jieba (Sun Junyi), MIT. Japanese model: trained on UD "
        "Japanese-GSD (Omura, Miyao, Kanayama and others), CC BY-SA 4.0. Hebrew model: trained on "
        "Zeldes's segmentation of UD Hebrew-HTB (Goldberg, Tsarfaty and others), CC BY-NC-SA 4.0, "
        "for non-commercial use only."
    )

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        from segkit_tagging import training

        paper = list(zip(training.LETTER_WINDOW))
        templates = paper if self.features == "paper" else lesson.templates
        return training.train_crf(
            lesson.rows, lesson.labels, lesson.follows, templates, lesson.penalties
        )


class Svm(Tagger):
    """Tag characters from left to right with a support vector machine, in any language."""

    name = "svm"
    credit = PADT_CREDIT

    def _train(self, lesson: Lesson, seed: int) -> "Linear":
        from segkit_tagging import training

        paper = training.LETTER_WINDOW + training.PREVIOUS_TAGS
        expansion = training.quadratic(paper if self.features == "paper" else lesson.cells)
        return training.train_svm(
            lesson.rows,
            lesson.labels,
            lesson.follows,
            *expansion,
            cost=lesson.cost,
            seed=seed,
        )
