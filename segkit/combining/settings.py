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
_USUAL_METRIC = "bleu+chrf"
_METHODS = "; ".join(f"{name} {method.summary}" for name, method in METHODS.items())


def metric_names(mix: str) -> list[str]:
    """Those that + joins. A name may itself end in ++."""
    return re.findall(r"[^+]+(?:\+\+)?", mix)


class CombinationSettings(Settings):
    method: Annotated[str, one_of(METHODS)] = Field(
        default="network", description=f"{_METHODS}. Default: network."
    )
    metric: str = Field(
        default=_USUAL_METRIC,
        description=f"What to tune and select by: {', '.join(TUNABLE)}, or several joined by +. "
        "Outside an experiment, it may also be a plugin's metric. Default: bleu+chrf.",
    )
    alignment: Annotated[str, one_of(["learned", "ter"])] = Field(
        default="learned", description="How a network's words are linked: learned (default) or ter."
    )
    mix: Annotated[str, one_of(["auto", "phrases", "words"])] = Field(
        default="auto",
        description="What a network mixes: phrases, words, or auto (default) to let tuning decide.",
    )

    @pydantic.field_validator("metric")
    @classmethod
    def _folded(cls, metric: str) -> str:
        return metric.lower().replace(" ", "")

    @property
    def guide(self) -> str | None:
        """The name of the plugin's metric that has the last word, if `metric` is no built-in."""
        names = metric_names(self.metric)
        is_built_in = names and "+".join(names) == self.metric and set(names) <= set(TUNABLE)
        return None if is_built_in else self.metric

    @property
    def tuning_metric(self) -> str:
        return _USUAL_METRIC if self.guide is not None else self.metric

    @property
    def method_record(self) -> Method:
        return METHODS[self.method]
