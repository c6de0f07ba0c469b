"""What tuning a combination leaves behind: numbers by name, in a JSON file that has to last."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from segkit.errors import SegkitError
from segkit.storage import write_json
from segkit.translation.combination.settings import CombinationSettings

FORMAT = 1

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
ByOrder = Annotated[list[Number], Field(min_length=4, max_length=4)]
Positive = Annotated[float, Field(ge=1e-20, le=1e20)]


class SystemWeights(pydantic.BaseModel):
    trust: Positive
    """Its share in an n-gram's support."""
    style: tuple[Positive, Positive]
    """Its say on the case and spacing of words, and on the kind and spacing of other marks."""
    features: dict[str, Number]
    chances: ByOrder | None = None
    """What its own vote adds to the log odds of an n-gram of each order."""
    n_best: bool = False


class Validation(pydantic.BaseModel):
    """Scores on the tuning set, by the metric that was tuned for; higher is better."""

    best_system: str
    best_score: float
    combined_score: float | None
    """By cross-validation; None where there was too little to combine."""


class Weights(pydantic.BaseModel):
    """A feature that is not named has weight 0, so later releases may add features."""

    kind: Literal["combination weights"] = "combination weights"
    format: int = FORMAT
    settings: CombinationSettings
    lang: str | None = None
    validation: Validation | None = None
    systems: Annotated[dict[str, SystemWeights], Field(min_length=1)]
    """The best on the tuning set first."""
    ignored: list[str] = []
    """Systems that were blank, copies of others, or unlike all others."""
    features: dict[str, Number] = {}
    chances: dict[str, ByOrder] = {}
    lm_text: bool = False

    @property
    def single(self) -> str | None:
        """The system that is returned as it is, because combining gained nothing."""
        if self.validation is None:
            return None
        combined = self.validation.combined_score
        gains = combined is not None and combined > self.validation.best_score
        return None if gains else self.validation.best_system

    def summary(self) -> str:
        left_out = f" Left out as blank, a copy or unlike the rest: {', '.join(self.ignored)}."
        return self._verdict() + (left_out if self.ignored else "")

    def _verdict(self) -> str:
        if self.validation is None:
            return "Not tuned: all systems count alike, and near-copies share one vote."
        best, combined = self.validation.best_system, self.validation.combined_score
        if combined is None:
            return f"The tuning set has too little to combine. The output is {best}, its best."
        scores = (
            f"Cross-validated {self.settings.metric} on the tuning set: {combined:.2f} combined, "
            f"{self.validation.best_score:.2f} for choosing one system. "
            f"On the whole set, {best} is best."
        )
        return scores + (
            f" Combining shows no gain, so the output is {best}." if self.single else ""
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        write_json(Path(path), self.model_dump(mode="json"))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            content = Path(path).read_text("utf-8-sig")
            version = _Header.model_validate_json(content).format
            if version <= FORMAT:
                return cls.model_validate_json(content)
        except OSError as error:
            raise SegkitError(
                f"{path} cannot be read: {error.strerror}. Check the path."
            ) from error
        except ValueError as error:
            raise SegkitError(
                f"{path} does not hold a combination's weights, or is damaged. "
                "Write them with segkit combine --save-weights."
            ) from error
        raise SegkitError(
            f"{path} has format {version}, and this segkit reads up to {FORMAT}. Upgrade segkit."
        )


class _Header(pydantic.BaseModel):
    kind: Literal["combination weights"]
    format: int
