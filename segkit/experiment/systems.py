"""The stages that lead to a system's translations: trained directly, by a pivot, or outside."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from segkit.errors import SegkitError
from segkit.experiment.config import Experiment, Pivot, System
from segkit.experiment.corpus import Corpora, Split, Task, joined_split, taken
from segkit.experiment.data_config import DEV, TRAIN
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.pivoting import Legs
from segkit.experiment.segmenters import Segmenters
from segkit.experiment.stages.combining import TuneCombination
from segkit.experiment.stages.segmenting import Fit, Join, Segment
from segkit.experiment.stages.selecting import FilterPairs
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.training import ModelStage
from segkit.experiment.stages.translating import Tune
from segkit.experiment.toolkits import Toolkit
from segkit.experiment.training import Trainer, run_name, run_seed
from segkit.segmentation.spec import Link
from segkit.text.structured.fields import Role

Files = TypeVar("Files")


@dataclass
class PlannedSystem:
    """A row of the table. Its translations' stages are made when a set is asked for."""

    outputs: Callable[[str], list[TextStage]]
    """For a set, each run's translation."""
    has_dev: bool
    tunings: Sequence[Tune | TuneCombination] = field(default_factory=list)
    """Each run's, if it is tuned."""
    model: ModelStage | None = None
    segmenters: list[Fit] = field(default_factory=list)
    train: TextStage | None = None
    """The source text that it learned from."""
    target: Segment | None = None
    """The target text that it learned from."""
    folders: list[ModelParts] = field(default_factory=list)
    """Each run's folder under `models/`."""


class Systems:
    def __init__(self, experiment: Experiment, corpora: Corpora, segmenters: Segmenters) -> None:
        self._experiment, self._corpora, self._segmenters = experiment, corpora, segmenters
        self.trainer = Trainer(experiment, corpora, segmenters)

    def view(self, system: System, split: str) -> Split:
        """A set of [data] as the system gets to see it."""
        whole = self._corpora.main[split]
        if not system.segmented:
            return whole
        file = _for_set(system.segmented, split, "segmented")
        return whole._replace(source=self._corpora.main.beside(split, file, Role.SOURCE))

    def entry(self, name: str, system: System) -> PlannedSystem:
        if system.translations:
            return self._outside(name, system)
        if system.translator:
            return self._by_toolkit(name, system, system.translator)
        if system.pivot and not system.has_own_text:
            legs = self._legs(system, system.pivot)
            if system.pivot.method == "cascade":
                return self._cascade(name, legs)
            untuned, train = legs.joined(name), legs.near
        else:
            task = self.task(name, system)
            untuned, train = self.trainer.trained(name, system, task), task.train
        tuned = self.trainer.tuned(untuned, lambda: self.view(system, DEV), system.seed)

        def outputs(split: str) -> list[TextStage]:
            text, n_best = self.view(system, split).source, self._experiment.longest_list(name)
            return [tuned.translate(text, run, split, n_best) for run in self._runs]

        return PlannedSystem(
            outputs,
            has_dev=bool(tuned.tunings),
            tunings=tuned.tunings,
            model=tuned.model,
            segmenters=tuned.model.source_segmenters,
            train=train.source,
            target=tuned.model.target_segmenter.segment(train.references[0])
            if system.has_own_text
            else None,
            folders=list(map(tuned.parts, self._runs)),
        )

    @property
    def _runs(self) -> range:
        return range(self._experiment.repeats)

    def task(self, name: str, system: System) -> Task:
        """The system's own parallel text: read or synthetic, and then filtered."""
        source, target = self._corpora.main.languages
        if system.pivot:
            legs = self._legs(system, system.pivot)
            train, natural = legs.synthetic(), legs.far.references[0]
        else:
            corpora = [self._corpora.by_name[corpus] for corpus in system.train]
            train = joined_split([corpus.directed(TRAIN, source) for corpus in corpora])
            train = self.view(system, TRAIN) if system.segmented else train
            natural = None
        if system.filter and system.filter.keep:
            selection = FilterPairs(
                title=f"filter {name}",
                texts=[train.source, *train.references],
                lm_text=natural,
                settings=system.filter,
                seed=self._experiment.seed + system.seed,
            )
            train = taken(train, selection)
        return Task(
            source, target, train, self._corpora.target_text() if system.common_lm else None
        )

    def _by_toolkit(self, name: str, system: System, link: Link) -> PlannedSystem:
        task, has_dev = self.task(name, system), self._corpora.main.has(DEV)
        sources, target = (
            self._segmenters.sources(name, system, task),
            self._segmenters.target(system, task),
        )
        toolkit = Toolkit(name, link, sources, target, self._segmenters.context)
        dev, seed = self.view(system, DEV) if has_dev else None, self._experiment.seed + system.seed
        titles = [run_name(name, run, len(self._runs)) for run in self._runs]
        models = [
            toolkit.training(titles[run], task.train, dev, run_seed(seed, run))
            for run in self._runs
        ]

        def outputs(split: str) -> list[TextStage]:
            text, n_best = self.view(system, split).source, self._experiment.longest_list(name)
            named = zip(titles, models, strict=True)
            return [
                toolkit.translation(f"{title}, {split}", model, text, n_best)
                for title, model in named
            ]

        return PlannedSystem(
            outputs,
            has_dev,
            segmenters=sources,
            train=task.train.source,
            target=target.segment(task.train.references[0]),
            folders=[ModelParts(outside=model) for model in models],
        )

    def _outside(self, name: str, system: System) -> PlannedSystem:
        entry = PlannedSystem(
            lambda split: [], DEV in system.translations or system.outside_runs > 1
        )
        joiner = None
        if system.segmenter or system.segmented or system.target_segmenter:
            task = self.task(name, system)
            entry.segmenters, joiner = self.segmenters_of(name, system, task)
            entry.train = task.train.source

        def outputs(split: str) -> list[TextStage]:
            files = _for_set(system.translations, split, f"systems.{name}.translations")
            texts = [self._corpora.main.beside(split, file, Role.OUTPUT) for file in files]
            if not joiner:
                return texts
            title = f"join {name}, {split}"
            return [
                Join(title=title, name=text.name, segmenter=joiner, text=text) for text in texts
            ]

        entry.outputs = outputs
        return entry

    def segmenters_of(self, name: str, system: System, task: Task) -> tuple[list[Fit], Fit | None]:
        """The source's segmenters, and the target's if the system names one."""
        sources = self._segmenters.sources(name, system, task)
        if not system.target_segmenter:
            return sources, None
        return sources, self._segmenters.target(system, task)

    def _legs(self, system: System, pivot: Pivot) -> Legs:
        return Legs(system, pivot, self._corpora, self.trainer)

    def _cascade(self, name: str, legs: Legs) -> PlannedSystem:
        main = self._corpora.main

        def outputs(split: str) -> list[TextStage]:
            text, n_best = main[split].source, self._experiment.longest_list(name)
            return [legs.cascade(text, run, split, n_best) for run in self._runs]

        has_dev = bool(legs.first.tunings) and (main.has(DEV) or len(self._runs) > 1)
        return PlannedSystem(
            outputs,
            has_dev,
            segmenters=legs.first.model.source_segmenters,
            train=legs.near.source,
            folders=list(map(legs.cascade_parts, self._runs)),
        )


def _for_set(files: Mapping[str, Files], split: str, key: str) -> Files:
    if split not in files:
        raise SegkitError(f'{key} has no file for the set {split}. Add {split} = "FILE" to it.')
    return files[split]
