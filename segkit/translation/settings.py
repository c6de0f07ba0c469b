"""The options of training, tuning and translating. Importing them does not import numba."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

import pydantic
from pydantic import Field

from segkit.errors import SegkitError
from segkit.metrics.built_in import TUNABLE
from segkit.segmentation.runner import Segmented
from segkit.settings import BeamSettings, Settings, one_of
from segkit.translation.kinds import MODEL_KINDS, ModelKind, Preset

MAX_TOKENS = 20_000
"""The longest line that is translated."""

WEIGHTS_FILE = "weights.json"
TARGET_FOLDER = "target"
"""Where a model keeps its target's segmenter."""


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


def _listed(names: Iterable[str]) -> str:
    default, *others = names
    return f"{default} (default), {', '.join(others)}."


_ORDERS = ", ".join(f"{kind.lm_order} for {name}" for name, kind in MODEL_KINDS.items())
_PRESETS = dict.fromkeys(name for kind in MODEL_KINDS.values() for name in kind.presets)
_Optimizer = Literal["expected", "mert", "mira", "simplex"]


class LanguageModelSettings(Settings):
    order: int = Field(
        default=5, ge=1, le=10, description=f"The language model's order. Default: {_ORDERS}."
    )
    text: list[Path] = Field(
        default=[], description="More target-language text, for a second language model."
    )
    file: Path | None = Field(
        default=None,
        description="A ready language model, in place of the one from the target side.",
    )

    @pydantic.field_validator("text", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str | Path) else value


class TargetSettings(Settings):
    """The part of training's settings that the target side depends on."""

    lm: LanguageModelSettings
    mask_digits: bool
    class_lm: bool
    joined_words: bool
    prune: bool


class TrainingSettings(Settings):
    model: Annotated[str, one_of(MODEL_KINDS)] = Field(
        default="phrase", description=f"The kind of model: {_listed(MODEL_KINDS)}"
    )
    preset: Annotated[str, one_of(_PRESETS)] = Field(
        default="default",
        description="default, or standard for only the features of the model's paper.",
    )
    lm: LanguageModelSettings = LanguageModelSettings()
    mask_digits: bool = Field(default=False, description="Treat all numbers of one shape alike.")
    phrase_length: int = Field(
        default=7, ge=1, le=20, description="The most words in a phrase. Default: 7."
    )
    distortion_limit: int = Field(
        default=6,
        ge=0,
        le=60,
        description="The longest jump; 0 makes the search monotone. Default: 6 in most presets.",
    )
    keep_rare: bool = Field(
        default=False, description="Do not prune the rare phrases and n-grams of a large text."
    )

    @pydantic.model_validator(mode="after")
    def _defaults_of_the_model(self) -> Self:
        if self.preset not in self.kind.presets:
            raise ValueError(f"the {self.model} model has no preset {self.preset}. Choose another")
        if "order" not in self.lm.model_fields_set:
            self.lm = self.lm.model_copy(update={"order": self.kind.lm_order})
        # Setting a key marks it as given, so it is set only where the preset differs.
        limit = self.preset_record.distortion_limit
        if "distortion_limit" not in self.model_fields_set and self.distortion_limit != limit:
            self.distortion_limit = limit
        return self

    @property
    def kind(self) -> ModelKind:
        return MODEL_KINDS[self.model]

    @property
    def preset_record(self) -> Preset:
        return self.kind.presets[self.preset]

    @property
    def prunes(self) -> bool:
        return self.preset_record.may_prune and not self.keep_rare

    @property
    def target_settings(self) -> TargetSettings:
        class_lm = "ClassLM0" in self.preset_record.weights
        return TargetSettings(
            lm=self.lm,
            mask_digits=self.mask_digits,
            class_lm=class_lm,
            joined_words=self.preset_record.knows_words,
            prune=self.prunes,
        )


class TuningSettings(Settings):
    method: _Optimizer = Field(
        default="expected", description=f"The optimizer: {_listed(get_args(_Optimizer))}"
    )
    metric: Annotated[str, one_of(TUNABLE)] = Field(
        default="bleu", description=f"What to tune for: {_listed(TUNABLE)}"
    )
    rounds: int = Field(
        default=3, ge=1, le=50, description="Rounds of decoding and optimizing. Default: 3."
    )


class SearchSettings(BeamSettings):
    unknown: Literal["keep", "drop"] = "keep"
    n_best: int = Field(default=1, ge=1, le=10_000)
