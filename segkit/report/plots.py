"""The geometry of the page's plots, in percent, so that they follow the width of the window."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from segkit.evaluation.comparison import Comparison
from segkit.evaluation.correlation import correlation

_TICKS = 5
_LABEL_HEIGHT = 6.5
_LONGEST_TICK = 10


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        low, high = np.quantile(list(values), [0, 1]).tolist()
        margin = 0.06 * (high - low) or 0.5
        return cls(low - margin, high + margin)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self) -> dict[str, float]:
        """Round values and their places."""
        least = (self.high - self.low) / (_TICKS + 1)
        power = 10 ** math.floor(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {f"{count * step:,.10g}": self.at(count * step) for count in counts}


def interval_axis(comparison: Comparison, metric: str) -> Axis:
    scores = (scores[metric] for scores in comparison.systems.values())
    return Axis.around(value for one in scores for value in (one.low, one.high, *one.runs))


class Point(NamedTuple):
    name: str
    accuracy: float
    label_at: float


class Scatter(NamedTuple):
    """Segmentation accuracy across, and a metric upwards."""

    across: Axis
    up: Axis
    points: list[Point]
    correlation: float | None


def accuracy_scatter(comparison: Comparison, metric: str, accuracy: Mapping[str, float]) -> Scatter:
    names = sorted(accuracy, key=lambda name: comparison.value(name, metric))
    scores = [comparison.systems[name][metric] for name in names]
    up = Axis.around(value for one in scores for value in (one.low, one.high))
    places = _label_places([up.at(one.value) for one in scores])
    points = [Point(name, accuracy[name], at) for name, at in zip(names, places, strict=True)]
    pearson = correlation([point.accuracy for point in points], [one.value for one in scores])
    return Scatter(Axis.around(accuracy.values()), up, points, pearson)


def _label_places(heights: list[float]) -> list[float]:
    """Labels stand in a column beside the plot, as near these ascending heights as they can."""
    gaps = min(_LABEL_HEIGHT, 100 / len(heights)) * np.arange(len(heights))
    wanted = np.array(heights) - gaps
    spread = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    return list((spread.clip(0, 100 - gaps[-1]) + gaps).round(2).tolist())


class Curve(NamedTuple):
    name: str
    places: list[tuple[float, float]]
    label_at: float


class Curves(NamedTuple):
    """Training pairs or an option's values across, and a metric upwards."""

    ticks: dict[str, float]
    up: Axis
    curves: list[Curve]
    best: str
    """The system with the best score in the plot."""
    key: dict[str, str]
    """The values across by their marks, where the ticks cannot spell them all out."""


def size_curves(
    comparison: Comparison, metric: str, curves: Mapping[str, Mapping[int, str]]
) -> Curves:
    across = Axis.around(chain(*curves.values()))
    placed = {name: {across.at(size): own[size] for size in own} for name, own in curves.items()}
    return _curves(comparison, metric, placed, across.ticks(), key={})


def sweep_curves(
    comparison: Comparison, metric: str, curves: Mapping[str, Mapping[str, str]]
) -> Curves:
    """The values stand at equal distances: numbers by size, and others as they were given."""
    values = list(dict.fromkeys(chain(*curves.values())))
    are_numbers = all(map(_is_number, values))
    if are_numbers:
        values.sort(key=float)
    across = Axis.around(range(len(values)))
    places = {value: across.at(number) for number, value in enumerate(values)}
    placed = {name: {places[value]: own[value] for value in own} for name, own in curves.items()}
    # A number between two ticks can be guessed, and a word cannot.
    are_all_known = are_numbers or len(values) <= _TICKS
    key = {}
    if not are_all_known or max(map(len, values)) > _LONGEST_TICK:
        key = {f"#{number}": value for number, value in enumerate(values, 1)}
    ticks = list(zip(key or values, places.values(), strict=True))
    step = math.ceil(len(values) / _TICKS)
    return _curves(comparison, metric, placed, dict(ticks[::step]), key)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _curves(
    comparison: Comparison,
    metric: str,
    placed: Mapping[str, Mapping[float, str]],
    ticks: dict[str, float],
    key: dict[str, str],
) -> Curves:
    """`placed` has each curve's systems by their places across."""
    systems = {system for own in placed.values() for system in own.values()}
    up = Axis.around(comparison.value(system, metric) for system in systems)
    best = next(system for system in comparison.ranking(metric) if system in systems)
    places = {
        name: [(at, up.at(comparison.value(own[at], metric))) for at in sorted(own)]
        for name, own in placed.items()
    }
    names = sorted(places, key=lambda name: places[name][-1][1])
    labels = zip(names, _label_places([places[name][-1][1] for name in names]), strict=True)
    curves = [Curve(name, places[name], at) for name, at in labels]
    return Curves(ticks=ticks, up=up, curves=curves, best=best, key=key)
