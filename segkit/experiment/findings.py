"""The stages that the report draws on, for each row of the table and each test set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from segkit.experiment.context import Context
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.stage import Stage
from segkit.experiment.stages.combining import TuneCombination
from segkit.experiment.stages.scoring import Compare, Rank, best_first
from segkit.experiment.stages.segmenting import Describe, Measure
from segkit.experiment.stages.selecting import FindOverlap
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.training import ModelStage
from segkit.experiment.stages.translating import Tune
from segkit.report.content import Search, Sweep

Run = TypeVar("Run")


@dataclass
class Row:
    """A system or a combination."""

    description: str
    outputs: dict[str, list[TextStage]]
    """For each test set, each run's translation."""
    rank: Rank | None
    model: ModelStage | None
    tunings: Sequence[Tune | TuneCombination]
    folders: list[ModelParts]
    members: list[str] = field(default_factory=list)
    segmenters: list[list[dict[str, Any]]] = field(default_factory=list)
    train: TextStage | None = None
    curve: list[str] = field(default_factory=list)
    described: dict[str, Describe] = field(default_factory=dict)
    """By side. The target's is there only if the systems differ in it."""
    is_sized: bool = False
    """Whether it is a copy of a system, on less text."""
    measured: Measure | None = None

    def best(self, runs: Sequence[Run], context: Context) -> Run:
        """The run that is best on dev."""
        return best_first(runs, self.rank, context)[0]


@dataclass
class TestSet:
    source: TextStage
    compare: Compare


@dataclass
class Findings:
    rows: dict[str, Row]
    tests: dict[str, TestSet]
    overlaps: dict[str, FindOverlap]
    written: dict[str, Any]
    """The experiment file's settings."""
    sweeps: list[Sweep] = field(default_factory=list)
    search: Search | None = None
    timed: dict[str, list[Stage]] = field(default_factory=dict)
    """All earlier stages, by their titles."""
