"""The stages that train and tune a translator between two languages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from segkit.experiment.config import Experiment, System
from segkit.experiment.corpus import Split
from segkit.experiment.segmenters import Fitted, Segmenters
from segkit.experiment.stage import Stage
from segkit.translation.settings import TrainingSettings, TuningSettings

_TARGET_SETTINGS = ("lm", "preset", "mask_digits")
_RUNS_PER_SEED = 1000

Part = TypeVar("Part", bound=BaseModel)


class Task(NamedTuple):
    """What a translator learns from."""

    source: str
    target: str
    train: Split
    lm_text: Stage | None
    """In place of the training set's target side."""


@dataclass(frozen=True)
class Translator:
    name: str
    model: Stage
    segmenters: list[Fitted]
    weights: list[Stage]
    """Each run's. An untuned translator has none, and one run."""

    def translate(self, text: Stage, run: int, what: str, n_best: int = 1) -> Stage:
        return Stage(
            f"translate {run_name(self.name, run, len(self.weights))}, {what}",
            "translating.translate",
            model=self.model,
            segmenters=[fitted.stage for fitted in self.segmenters],
            weights=self.weights[run] if self.weights else None,
            text=text,
            n_best=n_best,
        )


class Trainer:
    def __init__(self, experiment: Experiment, segmenters: Segmenters) -> None:
        self._experiment, self._segmenters = experiment, segmenters

    def trained(self, name: str, system: System, task: Task) -> Translator:
        sources = self._segmenters.sources(name, system, task.source, task.train.source)
        model = Stage(
            f"train {name}",
            "translating.train",
            segmenters=[fitted.stage for fitted in sources],
            text=task.train.source,
            target=self._target_side(system, task),
            settings=part_of(system, TrainingSettings),
        )
        return Translator(name, model, sources, [])

    def _target_side(self, system: System, task: Task) -> Stage:
        [text] = task.train.references
        return Stage(
            "prepare target",
            "translating.prepare",
            segmenter=self._segmenters.target(system, task.target, task.lm_text or text).stage,
            text=text,
            lm_text=task.lm_text,
            settings=TrainingSettings(**{key: getattr(system, key) for key in _TARGET_SETTINGS}),
            encoding=self._experiment.data.encoding,
        )

    def tuned(self, untuned: Translator, dev: Callable[[], Split], seed_offset: int) -> Translator:
        """`dev` is not asked for if there are no runs, so its files need not exist."""
        runs = self._experiment.tuning.runs
        weights = [
            Stage(
                f"tune {run_name(untuned.name, run, runs)}",
                "translating.tune",
                model=untuned.model,
                segmenters=[fitted.stage for fitted in untuned.segmenters],
                text=dev().source,
                references=dev().references,
                settings=part_of(self._experiment.tuning, TuningSettings),
                seed=run_seed(self._experiment.seed + seed_offset, run),
            )
            for run in range(runs)
        ]
        return Translator(untuned.name, untuned.model, untuned.segmenters, weights)


def run_name(name: str, run: int, runs: int) -> str:
    return f"{name}, run {run + 1}" if runs > 1 else name


def run_seed(seed: int, run: int) -> int:
    return seed * _RUNS_PER_SEED + run


def part_of(table: BaseModel, kind: type[Part]) -> Part:
    """Only these settings count for a stage, so a change to the others does not repeat it."""
    return kind(**{key: getattr(table, key) for key in kind.model_fields})
