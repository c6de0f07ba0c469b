"""The options of training, tuning and translating. Importing them does not import numba."""

from pathlib import Path
from typing import Literal, Self

import pydantic
from pydantic import Field

from segkit.errors import SegkitError
from segkit.segmentation.step import Segmented
from segkit.settings import BeamSettings, Settings

MAX_TOKENS = 20_000
"""The longest line that is translated."""

WEIGHTS_FILE = "weights.json"
TARGET_FOLDER = "target"
"""Where a model keeps its target's segmenter."""

_LM_ORDERS = {"phrase": 5, "tuple": 4, "word": 3}


def source_folders(segmenters: int) -> list[str]:
    """Where a model keeps its source's segmenters."""
    return [f"source-{number}" for number in range(1, segmenters + 1)]


def check_token_counts(sentences: Segmented, name: str, first_line: int = 1) -> None:
    for number, sentence in enumerate(sentences, first_line):
        if (count := sum(map(len, sentence))) > MAX_TOKENS:
            raise SegkitError(
                f"{name}, line {number} has {count:,} tokens, and up to {MAX_TOKENS:,} are "
                "translated. Put each sentence on a line of its own."
            )


class LanguageModelSettings(Settings):
    order: int = Field(default=5, ge=1, le=10)
    """If not given: 5 for the phrase model, 4 for tuples and 3 for words, as in their papers."""
    text: list[Path] = Field(default=[])
    """Further target-language text, for a second model with a weight of its own."""
    file: Path | None = None
    """A ready ARPA model, used in place of the one from the training text."""

    @pydantic.field_validator("text", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str | Path) else value


class TrainingSettings(Settings):
    model: Literal["phrase", "tuple", "word"] = "phrase"
    preset: Literal["default", "standard"] = "default"
    """`standard` has the papers' own features; `default` adds those that score better."""
    lm: LanguageModelSettings = LanguageModelSettings()
    mask_digits: bool = False
    """Train and search with @ for each digit, and put the real digits back afterwards."""
    phrase_length: int = Field(default=7, ge=1, le=20)
    distortion_limit: int = Field(default=6, ge=0, le=60)
    """0 for monotone search, which is the default of the standard tuple model."""

    @pydantic.model_validator(mode="after")
    def _defaults_of_the_model(self) -> Self:
        if "order" not in self.lm.model_fields_set:
            self.lm = self.lm.model_copy(update={"order": _LM_ORDERS[self.model]})
        monotone = self.model == "tuple" and self.preset == "standard"
        if monotone and "distortion_limit" not in self.model_fields_set:
            self.distortion_limit = 0
        return self


class TuningSettings(Settings):
    method: Literal["expected", "mert", "mira", "simplex"] = "expected"
    metric: Literal["bleu", "chrf", "ter"] = "bleu"
    rounds: int = Field(default=3, ge=1, le=50)
    """How often the dev set is decoded into n-best lists and the weights are optimized."""


class SearchSettings(BeamSettings):
    unknown: Literal["keep", "drop"] = "keep"
    n_best: int = Field(default=1, ge=1, le=10_000)
