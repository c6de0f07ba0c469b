"""What the methods share that learn all from gold: context, and the way from tokens to words."""

from collections.abc import Sequence
from pathlib import Path

import pydantic

import segkit
from segkit_tagging.gold_analyzer import useful_sentence_model
from segkit_tagging.joining import Joiner
from segkit_tagging.language import Method, Settings
from segkit_tagging.readings import Reading, Segments, is_respelled
from segkit_tagging.sentence_model import SentenceModel

_FILE = "spelling.json"


class _Saved(pydantic.BaseModel):
    has_changes: bool
    joiner: Joiner | None


class GoldMethod(Method):
    """A subclass extends `save` and `load`."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._respell = settings, settings.respell
        self._has_changes = False
        """Whether a reading may spell its morphs differently than the word does."""
        self._joiner: Joiner | None = None
        self._sentence_model: SentenceModel | None = None

    @property
    def ignores_context(self) -> bool:
        return self._sentence_model is None

    def keep_spelling(self) -> None:
        self._respell = False
        if self._sentence_model:
            self._sentence_model.forget_words()

    @property
    def respells(self) -> bool:
        return self._respell and self._has_changes and not self._joiner

    @property
    def has_spelling_rules(self) -> bool:
        return self._respell and self._joiner is not None

    def _learn(self, data: segkit.TrainingData, analyses: Sequence[Segments]) -> None:
        self._sentence_model = useful_sentence_model(data.gold, self._settings.lang)
        self._has_changes = any(map(is_respelled, analyses))
        self._joiner = Joiner.fit(analyses, data.seed) if self._has_changes else None

    def _tokens(self, reading: Reading) -> list[str]:
        if not self.has_spelling_rules:
            return reading.tokens(respell=self._respell)
        return reading.tokens_that_join(self.join)

    def join(self, tokens: Sequence[str]) -> list[str]:
        if self._respell and self._joiner:
            return self._joiner.join(tokens)
        return segkit.join_marked(tokens)

    def save(self, folder: Path) -> None:
        saved = _Saved(has_changes=self._has_changes, joiner=self._joiner)
        (folder / _FILE).write_text(saved.model_dump_json(), "utf-8")
        if self._sentence_model:
            self._sentence_model.save(folder)

    def load(self, folder: Path) -> None:
        self._sentence_model = SentenceModel.load(folder)
        if (folder / _FILE).exists():
            saved = _Saved.model_validate_json((folder / _FILE).read_bytes())
            self._has_changes, self._joiner = saved.has_changes, saved.joiner
