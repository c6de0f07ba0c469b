"""The stages that lead to a system's translations: trained directly, by a pivot, or outside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from segkit.errors import SegkitError
from segkit.experiment.config import Experiment, Link, Pivot, System
from segkit.experiment.corpus import Corpora, Corpus, Split, joined_split, taken
from segkit.experiment.data_config import DEV, TRAIN
from segkit.experiment.segmenters import Fitted, Segmenters
from segkit.experiment.stages import KEPT
from segkit.experiment.store import Stage
from segkit.experiment.training import Task, Trainer, Translator
from segkit.translation.settings import LanguageModelSettings

Files = TypeVar("Files")


@dataclass
class Entry:
    """A row of the table. Its translations' stages are made when a set is asked for."""

    outputs: Callable[[str], list[Stage]]
    """For a set, each run's translation."""
    has_dev: bool
    weights: list[Stage] = field(default_factory=list)
    """Each run's, if it is tuned."""
    model: Stage | None = None
    segmenters: list[Fitted] = field(default_factory=list)
    train: Stage | None = None
    """The source text that it learned from."""


class Systems:
    def __init__(self, experiment: Experiment, corpora: Corpora, segmenters: Segmenters) -> None:
        self._experiment, self._corpora, self._segmenters = experiment, corpora, segmenters
        self._trainer = Trainer(experiment, segmenters)

    def view(self, system: System, split: str) -> Split:
        """A set of [data] as the system gets to see it."""
        whole = self._corpora.main[split]
        if not system.segmented:
            return whole
        file = _for_set(system.segmented, split, "segmented")
        return whole._replace(source=self._corpora.main.beside(split, file))

    def entry(self, name: str, system: System) -> Entry:
        if system.translations:
            return self._outside(name, system)
        if system.pivot and system.pivot.method == "cascade":
            return self._cascade(name, system, system.pivot)
        if system.pivot and system.pivot.method == "joined":
            untuned, task = self._joined(name, system, system.pivot)
        else:
            task = self.task(name, system)
            untuned = self._trainer.trained(name, system, task)
        tuned = self._tuned(untuned, system, lambda: self.view(system, DEV))

        def outputs(split: str) -> list[Stage]:
            text, n_best = self.view(system, split).source, self._longest_list(name)
            return [tuned.translate(text, run, split, n_best) for run in self._runs]

        own = tuned.weights, tuned.model, tuned.segmenters
        return Entry(outputs, bool(tuned.weights), *own, task.train.source)

    @property
    def _runs(self) -> range:
        return range(self._experiment.repeats)

    def _longest_list(self, name: str) -> int:
        """One search serves the system's own row and all its combinations."""
        tables = self._experiment.combinations.values()
        return max((table.n_best for table in tables if name in table.systems), default=1)

    def _tuned(self, untuned: Translator, system: System, dev: Callable[[], Split]) -> Translator:
        if not self._experiment.tuning.runs:
            return untuned
        return self._trainer.tuned(untuned, dev(), system.seed)

    def _lm_text(self, system: System) -> Stage | None:
        return self._corpora.target_text() if system.common_lm else None

    def task(self, name: str, system: System) -> Task:
        """The system's own parallel text: read or synthetic, and then filtered."""
        source, target = self._corpora.main.languages
        if system.pivot:
            train, natural = self._synthetic(system, system.pivot)
        else:
            corpora = [self._corpora.by_name[corpus] for corpus in system.train]
            train = joined_split([corpus.directed(TRAIN, source) for corpus in corpora])
            train = self.view(system, TRAIN) if system.segmented else train
            natural = None
        if system.filter and system.filter.keep:
            rows = Stage(
                f"filter {name}",
                "selecting.filter_pairs",
                texts=[train.source, *train.references],
                lm_text=natural,
                settings=system.filter,
                seed=self._experiment.seed + system.seed,
            )
            train = taken(train, rows, KEPT)
        return Task(source, target, train, self._lm_text(system))

    def _outside(self, name: str, system: System) -> Entry:
        entry = Entry(lambda split: [], DEV in system.translations or system.outside_runs > 1)
        joiner = None
        if system.segmenter or system.segmented or system.target_segmenter:
            task = self.task(name, system)
            entry.segmenters, joiner = self.segmenters_of(name, system, task)
            entry.train = task.train.source

        def outputs(split: str) -> list[Stage]:
            files = _for_set(system.translations, split, f"systems.{name}.translations")
            texts = [self._corpora.main.beside(split, file) for file in files]
            if not joiner:
                return texts
            title = f"join {name}, {split}"
            return [Stage(title, "segmenting.join", segmenter=joiner.stage, text=t) for t in texts]

        entry.outputs = outputs
        return entry

    def segmenters_of(
        self, name: str, system: System, task: Task
    ) -> tuple[list[Fitted], Fitted | None]:
        """The source's segmenters, and the target's if the system names one."""
        sources = self._segmenters.sources(name, system, task.source, task.train.source)
        if not system.target_segmenter:
            return sources, None
        text = task.lm_text or task.train.references[0]
        return sources, self._segmenters.target(system, task.target, text)

    # Pivoting. Systems with the same settings share the two legs, since those are the same stages.

    def _bridge(self, pivot: Pivot) -> tuple[Corpus, str, Corpus]:
        """The corpus with the source language, the bridge language, and the other corpus."""
        source, _ = self._corpora.main.languages
        corpora = (self._corpora.by_name[name] for name in pivot.corpora)
        first, second = sorted(corpora, key=lambda corpus: source not in corpus.languages)
        [bridge] = set(first.languages) - {source}
        return first, bridge, second

    def _first_leg(self, system: System, pivot: Pivot) -> tuple[Translator, Task]:
        corpus, bridge, _ = self._bridge(pivot)
        lm = LanguageModelSettings(order=system.lm.order)
        leg = system.model_copy(update={"target_segmenter": None, "lm": lm})
        return self._leg(leg, corpus, self._experiment.source, bridge, None)

    def _second_leg(self, system: System, pivot: Pivot) -> tuple[Translator, Task]:
        _, bridge, corpus = self._bridge(pivot)
        plain: dict[str, object] = {"segmenter": [Link(name="tok")], "options": {}, "gold": None}
        leg, target = system.model_copy(update=plain), self._experiment.target
        return self._leg(leg, corpus, bridge, target, self._lm_text(system))

    def _leg(
        self, leg: System, corpus: Corpus, source: str, target: str, lm_text: Stage | None
    ) -> tuple[Translator, Task]:
        task = Task(source, target, corpus.directed(TRAIN, source), lm_text)
        untuned = self._trainer.trained(f"{source}-{target}", leg, task)
        return self._tuned(untuned, leg, lambda: corpus.directed(DEV, source)), task

    def _cascade(self, name: str, system: System, pivot: Pivot) -> Entry:
        (first, task), (second, _) = self._first_leg(system, pivot), self._second_leg(system, pivot)

        def outputs(split: str) -> list[Stage]:
            text, n_best = self._corpora.main[split].source, self._longest_list(name)
            halfway = (first.translate(text, run, split) for run in self._runs)
            return [second.translate(own, run, split, n_best) for run, own in enumerate(halfway)]

        has_dev = bool(first.weights) and (self._corpora.main.has(DEV) or len(self._runs) > 1)
        return Entry(outputs, has_dev, segmenters=first.segmenters, train=task.train.source)

    def _synthetic(self, system: System, pivot: Pivot) -> tuple[Split, Stage]:
        """The first corpus with its bridge side translated, and the second's real target text."""
        corpus, _, _ = self._bridge(pivot)
        source, [bridge_text] = corpus.directed(TRAIN, self._experiment.source)
        second, task = self._second_leg(system, pivot)
        translated = second.translate(bridge_text, 0, f"the training text of {corpus.name}")
        return Split(source, [translated]), task.train.references[0]

    def _joined(self, name: str, system: System, pivot: Pivot) -> tuple[Translator, Task]:
        (first, task), (second, _) = self._first_leg(system, pivot), self._second_leg(system, pivot)
        segmenters = [fitted.stage for fitted in first.segmenters]
        model = Stage(
            f"train {name}",
            "translating.join_tables",
            first=first.model,
            segmenters=segmenters,
            second=second.model,
        )
        return Translator(name, model, first.segmenters, []), task


def _for_set(files: Mapping[str, Files], split: str, key: str) -> Files:
    if split not in files:
        raise SegkitError(f'{key} has no file for the set {split}. Add {split} = "FILE" to it.')
    return files[split]
