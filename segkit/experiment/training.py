"""The stages that train and tune a translator between two languages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from segkit.experiment.config import Experiment, System
from segkit.experiment.corpus import Corpora, Split, Task
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.segmenters import Segmenters
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.training import ModelStage, Prepare, Train
from segkit.experiment.stages.translating import Translate, Tune
from segkit.translation.settings import TrainingSettings, TuningSettings

_RUNS_PER_SEED = 1000

Part = TypeVar("Part", bound=BaseModel)


@dataclass(frozen=True)
class TrainedSystem:
    name: str
    model: ModelStage
    tunings: list[Tune]
    """Each run's. An untuned translator has none, and one run."""

    def translate(self, text: TextStage, run: int, what: str, n_best: int = 1) -> Translate:
        return Translate(
            title=f"translate {run_name(self.name, run, len(self.tunings))}, {what}",
            name=f"the translation of {text.name}",
            model=self.model,
            weights=self.tunings[run] if self.tunings else None,
            sources=self.model.segment(text),
            joiner=self.model.target_segmenter,
            n_best=n_best,
        )

    def parts(self, run: int) -> ModelParts:
        return ModelParts(self.model, self.tunings[run] if self.tunings else None)


class Trainer:
    def __init__(self, experiment: Experiment, corpora: Corpora, segmenters: Segmenters) -> None:
        self._experiment, self._corpora, self._segmenters = experiment, corpora, segmenters

    def trained(self, name: str, system: System, task: Task) -> TrainedSystem:
        return TrainedSystem(name, self.training(name, system, task), [])

    def training(self, name: str, system: System, task: Task) -> Train:
        fits = self._segmenters.sources(name, system, task)
        return Train(
            title=f"train {name}",
            sources=[fit.segment(task.train.source) for fit in fits],
            target=self._target_side(system, task),
            settings=part_of(system, TrainingSettings),
        )

    def _target_side(self, system: System, task: Task) -> Prepare:
        [text] = task.train.references
        fit = self._segmenters.target(system, task)
        further = self._corpora.further_text(system.lm.text, task.target)
        return Prepare(
            title="prepare target",
            text=fit.segment(text),
            lm_text=fit.segment(task.lm_text) if task.lm_text else None,
            further=fit.segment(further) if further else None,
            settings=system.target_settings,
        )

    def tuned(
        self, untuned: TrainedSystem, dev: Callable[[], Split], seed_offset: int
    ) -> TrainedSystem:
        """`dev` is not asked for if there are no runs, so its files need not exist."""
        runs, model = self._experiment.tuning.runs, untuned.model
        tunings = [
            Tune(
                title=f"tune {run_name(untuned.name, run, runs)}",
                model=model,
                sources=model.segment(dev().source),
                references=list(map(model.target_segmenter.segment, dev().references)),
                settings=part_of(self._experiment.tuning, TuningSettings),
                seed=run_seed(self._experiment.seed + seed_offset, run),
            )
            for run in range(runs)
        ]
        return TrainedSystem(untuned.name, model, tunings)


def run_name(name: str, run: int, runs: int) -> str:
    return f"{name}, run {run + 1}" if runs > 1 else name


def run_seed(seed: int, run: int) -> int:
    return seed * _RUNS_PER_SEED + run


def part_of(table: BaseModel, kind: type[Part]) -> Part:
    """Only these settings count for a stage, so a change to the others does not repeat it."""
    return kind(**{key: getattr(table, key) for key in kind.model_fields})
