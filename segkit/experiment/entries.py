"""The stages that lead to each row of the table: a system's or a combination's translations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel

from segkit.errors import SegkitError
from segkit.experiment.config import DEV, TRAIN, Combination, Experiment, System
from segkit.experiment.corpus import Corpus
from segkit.experiment.segmenters import Fitted, Segmenters
from segkit.experiment.store import Stage
from segkit.translation.combination.settings import CombinationSettings
from segkit.translation.settings import TrainingSettings, TuningSettings

_TARGET_SETTINGS = ("lm", "preset", "mask_digits")
_RUNS_PER_SEED = 1000

Part = TypeVar("Part", bound=BaseModel)
Files = TypeVar("Files")


@dataclass
class Entry:
    """A system or a combination. Its stages are made when a set's name is asked for."""

    outputs: Callable[[str], list[Stage]]
    """For a set, each run's translation."""
    has_dev: bool
    weights: list[Stage] = field(default_factory=list)
    """Each run's, if it is tuned."""
    model: Stage | None = None
    segmenters: list[Fitted] = field(default_factory=list)


def source_text(corpus: Corpus, system: System, split: str) -> Stage:
    """What the system gets to see of a set."""
    if not system.segmented:
        return corpus[split].source
    return corpus.beside(split, _for_set(system.segmented, split, "segmented"))


class Entries:
    def __init__(self, experiment: Experiment, corpus: Corpus, segmenters: Segmenters) -> None:
        self._experiment, self._corpus, self._segmenters = experiment, corpus, segmenters
        self._runs = experiment.tuning.runs

    def system(self, name: str, system: System) -> Entry:
        sources = self._segmenters.sources(name, system)
        make = self._outside if system.translations else self._trained
        return make(name, system, sources)

    def _outside(self, name: str, system: System, sources: list[Fitted]) -> Entry:
        def outputs(split: str) -> list[Stage]:
            files = _for_set(system.translations, split, f"systems.{name}.translations")
            texts = [self._corpus.beside(split, file) for file in files]
            if not system.target_segmenter:
                return texts
            segmenter = self._segmenters.target(system).stage
            title = f"join {name}, {split}"
            return [Stage(title, "segmenting.join", segmenter=segmenter, text=one) for one in texts]

        return Entry(
            outputs, DEV in system.translations or system.outside_runs > 1, segmenters=sources
        )

    def _trained(self, name: str, system: System, sources: list[Fitted]) -> Entry:
        segmenters = [fitted.stage for fitted in sources]
        model = Stage(
            f"train {name}",
            "translating.train",
            segmenters=segmenters,
            text=source_text(self._corpus, system, TRAIN),
            target=self._target_side(system),
            settings=_part(system, TrainingSettings),
        )
        own = {"model": model, "segmenters": segmenters}
        weights = [
            Stage(
                f"tune {name}{self._label(run)}",
                "translating.tune",
                **own,
                text=source_text(self._corpus, system, DEV),
                references=self._corpus[DEV].references,
                settings=_part(self._experiment.tuning, TuningSettings),
                seed=self._seed(run, system.seed),
            )
            for run in range(self._runs)
        ]

        def outputs(split: str) -> list[Stage]:
            return [
                Stage(
                    f"translate {name}{self._label(run)}, {split}",
                    "translating.translate",
                    **own,
                    weights=tuned,
                    text=source_text(self._corpus, system, split),
                    n_best=self._longest_list(name),
                )
                for run, tuned in enumerate(weights or [None])
            ]

        return Entry(outputs, bool(weights), weights, model, sources)

    def _longest_list(self, name: str) -> int:
        """One search serves the system's own row and all its combinations."""
        tables = self._experiment.combinations.values()
        return max((table.n_best for table in tables if name in table.systems), default=1)

    def _target_side(self, system: System) -> Stage:
        return Stage(
            "prepare target",
            "translating.prepare",
            segmenter=self._segmenters.target(system).stage,
            text=self._corpus[TRAIN].references[0],
            settings=TrainingSettings(**{key: getattr(system, key) for key in _TARGET_SETTINGS}),
            encoding=self._experiment.data.encoding,
        )

    def combination(self, name: str, table: Combination, systems: Mapping[str, Entry]) -> Entry:
        """Its run N combines run N of each system, and is tuned anew."""
        settings = _part(table, CombinationSettings)
        lm_text = self._corpus[TRAIN].references[0] if self._corpus.has(TRAIN) else None

        def inputs(split: str, run: int) -> dict[str, Any]:
            voters = {}
            for member in table.systems:
                runs = systems[member].outputs(split)
                turned = runs[run % len(runs) :] + runs[: run % len(runs)]
                for number, output in enumerate(turned if table.all_runs else turned[:1]):
                    voters[f"{member}/{number + 1}" if number else member] = output
            return {"voters": voters, "n_best": table.n_best, "lm_text": lm_text}

        def examples(split: str, run: int) -> Stage | None:
            if split not in self._experiment.data.test:
                return None
            voters = inputs(split, run)["voters"]
            return Stage(
                f"score the members of {name}{self._label(run)}, {split}",
                "scoring.pick",
                outputs={member: voters[member] for member in table.systems},
                references=self._corpus[split].references,
                lang=self._experiment.target,
            )

        weights = [
            Stage(
                f"tune {name}{self._label(run)}",
                "combining.weigh",
                **inputs(DEV, run),
                references=self._corpus[DEV].references,
                settings=settings,
                seed=self._seed(run),
            )
            for run in range(self._runs)
        ]

        def outputs(split: str) -> list[Stage]:
            return [
                Stage(
                    f"combine {name}{self._label(run)}, {split}",
                    "combining.combine",
                    **inputs(split, run),
                    weights=tuned,
                    examples=examples(split, run),
                )
                for run, tuned in enumerate(weights or [settings])
            ]

        return Entry(outputs, bool(weights), weights)

    def _label(self, run: int) -> str:
        return f", run {run + 1}" if self._runs > 1 else ""

    def _seed(self, run: int, offset: int = 0) -> int:
        return (self._experiment.seed + offset) * _RUNS_PER_SEED + run


def _part(table: BaseModel, kind: type[Part]) -> Part:
    """Only these settings count for a stage, so a change to the others does not repeat it."""
    return kind(**{key: getattr(table, key) for key in kind.model_fields})


def _for_set(files: Mapping[str, Files], split: str, key: str) -> Files:
    if split not in files:
        raise SegkitError(f'{key} has no file for the set {split}. Add {split} = "FILE" to it.')
    return files[split]
