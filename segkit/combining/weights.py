"""What tuning a combination leaves behind: numbers by name, in a JSON file that has to last."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from segkit.combining.settings import CombinationSettings
from segkit.errors import SegkitError
from segkit.storage import formats
from segkit.storage.checksums import json_checksum
from segkit.storage.files import write_json

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
ByOrder = Annotated[list[Number], Field(min_length=4, max_length=4)]
Positive = Annotated[float, Field(ge=1e-20, le=1e20)]


class SystemWeights(pydantic.BaseModel):
    trust: Positive
    """Its share in an n-gram's support."""
    style: tuple[Positive, Positive]
    """Its influence on the case and spacing of words, and on the kind and spacing of marks."""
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


class CombinationWeights(pydantic.BaseModel):
    """A feature that is not named has weight 0, so later releases may add features."""

    kind: Literal["combination weights"] = "combination weights"
    format: int = formats.COMBINATION_WEIGHTS.version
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
    keeps_phrases: bool = False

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
            return "Not tuned: near-copies share one vote, and an outlier has none on its line."
        best, combined = self.validation.best_system, self.validation.combined_score
        if combined is None:
            return f"The tuning set has too little to combine. The output is {best}, its best."
        scores = (
            f"Cross-validated {self.settings.tuning_metric} on the tuning set: "
            f"{combined:.2f} combined, "
            f"{self.validation.best_score:.2f} for choosing one system. "
            f"On the whole set, {best} is best."
        )
        if self.settings.method_record.mixes_words and not self.single:
            scores += f" It mixes {'phrases' if self.keeps_phrases else 'single words'}."
        return scores + (
            f" Combining shows no gain, so the output is {best}." if self.single else ""
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """The systems' order is written out, since JSON tools are free to sort an object's keys."""
        current = self.model_copy(update={"format": formats.COMBINATION_WEIGHTS.version})
        content = current.model_dump(mode="json")
        header = {"order": list(self.systems), "checksum": _checksum(content, list(self.systems))}
        write_json(Path(path), content | header)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            content = json.loads(Path(path).read_text("utf-8-sig"))
            header = _Header.model_validate(content)
            formats.COMBINATION_WEIGHTS.check_version(header.format, path)
            weights = cls.model_validate(content)
            order = header.order or weights._best_first()
            weights.systems = {name: weights.systems[name] for name in order}
        except SegkitError:
            raise
        except OSError as error:
            raise SegkitError(
                f"{path} cannot be read: {error.strerror}. Check the path."
            ) from error
        except (ValueError, KeyError) as error:
            raise SegkitError(
                f"{path} does not hold a combination's weights, or is damaged. "
                "Write them with segkit combine --save-weights."
            ) from error
        if "checksum" in content and content.pop("checksum") != _checksum(content, order):
            raise SegkitError(
                f"{path} is damaged or was edited. If you changed it on purpose, remove its key "
                '"checksum". Otherwise copy it or tune again.'
            )
        return weights

    def _best_first(self) -> list[str]:
        """Format 1 has no list of the systems, and names only the first."""
        best = self.validation.best_system if self.validation else None
        return sorted(self.systems, key=lambda name: name != best)


class _Header(pydantic.BaseModel):
    kind: Literal["combination weights"]
    format: int
    order: list[str] = []


def _checksum(content: dict[str, object], order: list[str]) -> str:
    """It ignores what JSON tools change: spacing, the order of keys, and 1 for 1.0."""
    numbers_alike = json.loads(json.dumps(content | {"order": order}), parse_int=float)
    return json_checksum(numbers_alike, sort_keys=True)
