"""All that a report shows. Whatever is left out, the page leaves out too."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from segkit.corpus.statistics import TextStatistics
from segkit.evaluation.comparison import Comparison
from segkit.segmentation.runner import Segmented

SOURCE, TARGET = "source", "target"


class System(BaseModel):
    """What is known of a system or a combination apart from any test set."""

    description: str = ""
    """A few words, such as "crf, scheme atb" or "tok + fst + crf"."""
    accuracy: float | None = None
    """The percentage of gold words that its segmenter gets right."""
    figures: dict[str, Any] = {}
    """What its segmenter's `fit` returned."""
    options: dict[str, Any] = {}


class Side(BaseModel):
    """The source or the target, as each system segments it."""

    train: dict[str, TextStatistics] = {}
    test: dict[str, TextStatistics] = {}
    """Against the system's training text."""
    words: list[list[str]] = []
    """The test set's, which a segmentation follows one by one if it can."""
    segmentations: dict[str, Segmented] = {}


class Evaluation(BaseModel):
    """One test set. All texts are whole, and all dictionaries are keyed by system."""

    comparison: Comparison
    references: list[list[str]]
    outputs: dict[str, list[str]]
    """Each system's first run."""
    source: list[str] = []
    sides: dict[str, Side] = {}
    """SOURCE, and TARGET too where the systems segment that in several ways."""
    networks: dict[str, dict[int, dict[str, Any]]] = {}
    """For a combination, its network views by the `index` of the comparison's examples."""

    @property
    def columns(self) -> dict[str, dict[str, float]]:
        """What the table of scores says of each system's vocabulary, by `tables.COLUMNS`."""
        source, target = (self.sides.get(side, Side()) for side in (SOURCE, TARGET))
        columns = {
            "unknown_rate": {name: text.unknown_rate or 0.0 for name, text in source.test.items()},
            "target_unknown_rate": {
                name: text.unknown_rate or 0.0 for name, text in target.test.items()
            },
            "target_types": {name: float(text.types) for name, text in target.train.items()},
        }
        return {key: column for key, column in columns.items() if column}


class Sweep(BaseModel):
    """The rows that differ in one option."""

    option: str
    curves: dict[str, dict[str, str]]
    """For each curve, its systems by their value of the option."""


def sweep_curves(points: Mapping[str, Mapping[str, Mapping[str, object]]]) -> list[Sweep]:
    """From each swept system's rows and their options. A curve follows the last option."""
    sweeps: dict[str, Sweep] = {}
    for system, rows in points.items():
        for row, options in rows.items():
            *fixed, (option, value) = options.items()
            curve = ", ".join([system, *(f"{key} {own}" for key, own in fixed)])
            sweep = sweeps.setdefault(option, Sweep(option=option, curves={}))
            sweep.curves.setdefault(curve, {})[str(value)] = row
    return list(sweeps.values())


class Trial(BaseModel):
    """A candidate that `segkit auto` considered, with its scores on dev."""

    description: str
    trial: float | None = None
    tuned: float | None = None
    outcome: str


class Search(BaseModel):
    """What `segkit auto` did."""

    summary: list[str]
    metric: str
    """Its label."""
    trials: list[Trial]


class Report(BaseModel):
    title: str
    source_lang: str | None = None
    target_lang: str | None = None
    tests: dict[str, Evaluation]
    """By name. The page opens on the first."""
    systems: dict[str, System] = {}
    sweeps: list[Sweep] = []
    search: Search | None = None
    curves: dict[str, dict[int, str]] = {}
    """For each curve, its systems by their number of training pairs."""
    notes: list[str] = []
    """Sentences that stand under every verdict."""
    seconds: dict[str, float] = {}
    """The time that each stage took, by a name such as "train crf": its kind, then the rest."""
    settings: dict[str, Any] = {}
    """Options and seeds. The page adds the versions of segkit and its libraries."""
