"""The result of comparing systems, as it is stored. Reading one loads no kernel."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import MetricStyle

Item = TypeVar("Item")

Test = Literal["randomization", "bootstrap", "sign"]
TEST_NAMES: dict[Test, str] = {
    "randomization": "approximate randomization",
    "bootstrap": "paired bootstrap",
    "sign": "sign test",
}
ALPHA = 0.05
MAX_LINE_TOKENS = 10_000
MAX_SYSTEMS = 50
MAX_OUTPUTS = 200
"""Of all systems' runs together."""


class Score(BaseModel):
    """One system under one metric."""

    value: float
    """The mean over its tuning runs."""
    runs: list[float]
    low: float
    high: float
    """The 95% bootstrap interval of `value`."""
    test_deviation: float
    """A run's standard deviation over resampled test sets: s_sel of Clark and others (2011)."""
    tuning_deviation: float | None
    """The runs' sample standard deviation, their s_opt. One run has none."""


class Pair(BaseModel):
    """Two systems' p-values by metric: raw, and corrected for all pairs by Holm's method."""

    first: str
    second: str
    p: dict[str, float]
    corrected: dict[str, float]


class Example(BaseModel):
    """A sentence on which systems differ, with the chrF of each system's first run."""

    index: int
    """Its place in the test set, from 0."""
    chrf: dict[str, float]


class Comparison(BaseModel):
    """Scores by system and metric. The first system is the baseline; the first metric leads."""

    format: int = 1
    lines: int
    references: int
    test: Test
    trials: int
    seed: int
    signatures: dict[str, str]
    meteor_stages: list[str]
    plugin_styles: dict[str, MetricStyle] = {}
    """So that the scores of a plugin's metric can be shown without the plugin."""
    systems: dict[str, dict[str, Score]]
    combinations: list[str] = []
    """The systems that are combinations of others."""
    pairs: list[Pair]
    examples: list[Example]
    """The sentences on which the systems differ most, in that order."""

    def __repr_args__(self) -> list[tuple[str, dict[str, float]]]:
        """Show the scores alone, not every interval and example."""
        return [
            (
                name,
                {
                    metric: round(one.value, self.style(metric).digits)
                    for metric, one in own.items()
                },
            )
            for name, own in self.systems.items()
        ]

    @property
    def baseline(self) -> str:
        return next(iter(self.systems))

    @property
    def metrics(self) -> list[str]:
        return list(self.signatures)

    @property
    def has_runs(self) -> bool:
        """Whether any system has several tuning runs."""
        return any(len(scores[self.metrics[0]].runs) > 1 for scores in self.systems.values())

    @property
    def main_metrics(self) -> list[str]:
        lead, *others = self.metrics
        return [lead, *(one for one in others if one in self.plugin_styles or METRICS[one].is_main)]

    def style(self, metric: str) -> MetricStyle:
        return self.plugin_styles.get(metric) or METRICS[metric].style

    def label(self, metric: str) -> str:
        stages = f" ({', '.join(self.meteor_stages)})" if metric == "meteor" else ""
        return self.style(metric).label + stages

    def value(self, system: str, metric: str) -> float:
        return _named(_named(self.systems, system, "system"), metric, "metric").value

    def gain(self, system: str, other: str, metric: str) -> float:
        """By how much `system` is better than `other`; negative where it is worse."""
        return (self.value(system, metric) - self.value(other, metric)) * self.style(metric).sign

    def ranking(self, metric: str) -> list[str]:
        """The systems, best first."""
        return sorted(self.systems, key=lambda name: self.gain(self.baseline, name, metric))

    def pair(self, first: str, second: str) -> Pair:
        return self._pairs_by_names[frozenset((first, second))]

    @cached_property
    def _pairs_by_names(self) -> dict[frozenset[str], Pair]:
        return {frozenset((pair.first, pair.second)): pair for pair in self.pairs}

    def differ(self, first: str, second: str, metric: str) -> bool:
        """Whether the difference is significant after correction."""
        return first != second and self.pair(first, second).corrected[metric] <= ALPHA

    def standing(self, system: str, other: str, metric: str) -> str:
        """One of level, better and worse; for length, level or different."""
        if not self.differ(system, other, metric):
            return "level"
        gain = self.gain(system, other, metric)
        return "better" if gain > 0 else "worse" if gain < 0 else "different"

    def summary(self) -> dict[str, dict[str, Any]]:
        """By system: each metric's score, then further figures by metric. p is the baseline's."""
        summary = {}
        for name, scores in self.systems.items():
            pair = None if name == self.baseline else self.pair(self.baseline, name)
            summary[name] = {
                **{metric: score.value for metric, score in scores.items()},
                "p": pair.p if pair else {},
                "p_corrected": pair.corrected if pair else {},
                **{
                    field: {metric: getattr(score, field) for metric, score in scores.items()}
                    for field in ("low", "high", "test_deviation", "tuning_deviation", "runs")
                },
                "signatures": self.signatures,
            }
        return summary

    def renamed(self, names: Mapping[str, str]) -> "Comparison":
        content = self.model_dump()
        content["systems"] = {names[name]: scores for name, scores in self.systems.items()}
        content["combinations"] = [names[name] for name in self.combinations]
        for pair in content["pairs"]:
            pair.update(first=names[pair["first"]], second=names[pair["second"]])
        for example in content["examples"]:
            example["chrf"] = {names[name]: value for name, value in example["chrf"].items()}
        return Comparison.model_validate(content)


def _named(known: Mapping[str, Item], name: str, kind: str) -> Item:
    if name not in known:
        raise SegkitError(f"There is no {kind} {name!r}. Choose one of: {', '.join(known)}.")
    return known[name]
