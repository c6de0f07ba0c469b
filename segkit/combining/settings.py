"""The choices that a combination offers. Importing them loads no kernel."""

import re
from typing import Annotated

import pydantic
from pydantic import Field

from segkit.metrics.built_in import TUNABLE
from segkit.settings import Settings, one_of
from segkit_combination.methods import METHODS, Method

MAX_WORDS = 5000
"""In a line, with its marks."""
_METHODS = "; ".join(f"{name} {method.summary}" for name, method in METHODS.items())


def metric_names(mix: str) -> list[str]:
    """Those that + joins. A name may itself end in ++."""
    return re.findall(r"[^+]+(?:\+\+)?", mix)


class CombinationSettings(Settings):
    method: Annotated[str, one_of(METHODS)] = Field(
        default="network", description=f"{_METHODS}. Default: network."
    )
    metric: str = Field(
        default="bleu+chrf",
        description=f"{', '.join(TUNABLE)}, or several joined by +. Default: bleu+chrf.",
    )
    alignment: Annotated[str, one_of(["learned", "ter"])] = Field(
        default="learned", description="How a network's words are linked: learned (default) or ter."
    )

    @pydantic.field_validator("metric")
    @classmethod
    def _known_metrics(cls, metric: str) -> str:
        mix = metric.lower().replace(" ", "")
        names = metric_names(mix)
        if not names or "+".join(names) != mix or not set(names) <= set(TUNABLE):
            raise ValueError(f"use {', '.join(TUNABLE)}, or several of them joined by +")
        return mix

    @property
    def method_record(self) -> Method:
        return METHODS[self.method]
