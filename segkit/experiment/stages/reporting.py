"""The last stage, and the stages that it gathers for each row of the table and each test set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from segkit.experiment.context import Context
from segkit.experiment.stage import Stage, stage
from segkit.experiment.stages.combining import TuneCombination
from segkit.experiment.stages.scoring import SCORING_CODE, Compare, Rank, best_first
from segkit.experiment.stages.segmenting import Describe, Measure
from segkit.experiment.stages.selecting import FindOverlap
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.translating import ModelStage, Tune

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
    members: list[str] = field(default_factory=list)
    segmenters: list[list[dict[str, Any]]] = field(default_factory=list)
    train: TextStage | None = None
    curve: list[str] = field(default_factory=list)
    described: Describe | None = None
    measured: Measure | None = None

    def best(self, runs: Sequence[Run], context: Context) -> Run:
        """The run that is best on dev."""
        return best_first(runs, self.rank, context)[0]


@dataclass
class TestSet:
    source: TextStage
    compare: Compare


@stage
class WriteReport(Stage):
    code = (*SCORING_CODE, "segkit.report", "segkit.experiment.results")
    rows: dict[str, Row]
    tests: dict[str, TestSet]
    overlaps: dict[str, FindOverlap]
    written: dict[str, Any]
    """The experiment file's settings."""
    timed: dict[str, list[Stage]]
    """All earlier stages, by their titles."""

    def run(self, folder: Path, context: Context) -> None:
        from segkit.experiment.results import write_results

        write_results(self, folder, context)
