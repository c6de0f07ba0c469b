"""What an experiment file may say. The keys' docstrings go into `docs/reference.md`."""

# ruff: noqa: RUF012 (pydantic copies a default list or dictionary)

import math
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import AfterValidator, Discriminator, Field, Tag

from segkit.combining.settings import CombinationSettings
from segkit.evaluation.comparison import MAX_OUTPUTS, MAX_SYSTEMS
from segkit.experiment.data_config import (
    MAIN,
    Data,
    FurtherCorpus,
    Name,
    OneOrMore,
    check_distinct,
    usable_as_file_name,
)
from segkit.metrics.built_in import TUNABLE
from segkit.segmentation.spec import Link
from segkit.settings import Settings, one_of
from segkit.storage import formats
from segkit.translation.settings import TrainingSettings, TuningSettings

_TARGET = "target."
_EXCLUSIVE = {
    "segmented": {"segmenter", "options", "sweep", "gold", "train", "pivot"},
    "translations": {"translator", "pivot", "sizes", "sweep", "target_sweep"},
    "pivot": {"train", "translator"},
}


def _readable(version: int) -> int:
    if version > formats.EXPERIMENT_FILE.version:
        raise ValueError("the file has a newer format than this segkit reads. Upgrade segkit")
    return version


Chain = OneOrMore[Link]
OptionValue = bool | int | float | str


class Lattice(Settings):
    lattice: Annotated[list[Chain], Field(min_length=2)]


def _shape(value: Any) -> str:
    is_lattice = isinstance(value, Lattice) or (isinstance(value, dict) and "lattice" in value)
    return "[lattice]" if is_lattice else "[chain]"


Segmentation = Annotated[
    Annotated[Chain, Tag("[chain]")] | Annotated[Lattice, Tag("[lattice]")], Discriminator(_shape)
]


def _as_link(value: Any) -> Any:
    """Two command lines are short for the translator `commands` with these options."""
    is_commands = isinstance(value, dict) and "name" not in value
    return {"name": "commands", "options": value} if is_commands else value


Toolkit = Annotated[Link, pydantic.BeforeValidator(_as_link)]


class Pivot(Settings):
    method: Literal["cascade", "synthetic", "joined"]
    """How to go through the bridge language."""
    corpora: Annotated[list[str], Field(min_length=2, max_length=2)]
    """The names of two corpora: one of the source and the bridge, and one of the bridge and the
    target."""


def _pairs_or_share(size: float) -> float:
    if size >= 1 and not size.is_integer():
        raise ValueError(f"{size} is neither a number of pairs nor a share below 1")
    return size if size < 1 else int(size)


Size = Annotated[float, Field(gt=0, allow_inf_nan=False), AfterValidator(_pairs_or_share)]


class Filter(Settings):
    method: Literal["lm", "lexicon", "random"] = "lm"
    """How the pairs are ranked."""
    keep: Size | None = None
    """How many pairs to keep. A number below 1 is a share."""


class Defaults(TrainingSettings):
    """What [defaults] may give to all systems that segkit trains."""

    segmenter: Segmentation | None = None
    """The source's segmenter: a name, a folder that `fit` wrote, a tokenizer's file, a chain or a
    lattice."""
    target_segmenter: Chain | None = None
    """The target's segmenter or chain, which must be able to join its tokens. Without one, the
    target is only tokenized."""
    translator: Toolkit | None = None
    """Another toolkit in place of segkit's engine: a plugin's name, or a table with the commands
    `train` and `translate`."""
    common_lm: bool = False
    """Train the language model on all of the experiment's training text in the target language,
    unfiltered and without synthetic text."""
    train: OneOrMore[str] = [MAIN]
    """The corpus to train on, or a list of corpora. `data` is the corpus of `[data]`, which always
    supplies dev and test."""
    filter: Filter | None = None
    """Train only on the best pairs, as in `{ method = "lm", keep = 0.7 }`."""
    sizes: list[Size] = []
    """Training sizes, as numbers of pairs or as shares. Each adds a system `NAME@SIZE`."""


class System(Defaults):
    options: dict[str, Any] = {}
    """The segmenter's options. In a chain, each goes to the segmenters that have it."""
    target_options: dict[str, Any] = {}
    """The options of `target_segmenter`."""
    sweep: dict[str, OneOrMore[OptionValue]] = {}
    """Several values for an option of the segmenter. Each value becomes a system."""
    target_sweep: dict[str, OneOrMore[OptionValue]] = {}
    """Several values for an option of `target_segmenter`."""
    gold: Path | None = None
    """Gold annotation to train the segmenter on, in place of its bundled model."""
    target_gold: Path | None = None
    """Gold annotation to train `target_segmenter` on."""
    segmented: dict[str, Path] = {}
    """In place of `segmenter`, a file of segmented source text for each set."""
    translations: dict[str, OneOrMore[Path]] = {}
    """In place of training, a file with an outside system's output for each set. A list of files
    gives several runs."""
    pivot: Pivot | None = None
    """Translate through a third language."""
    seed: pydantic.NonNegativeInt = 0
    """A number that is added to the experiment's seed."""

    @pydantic.model_validator(mode="after")
    def _fits_together(self) -> Self:
        given = {key for key in self.model_fields_set if getattr(self, key)}
        for key, others in _EXCLUSIVE.items():
            if key in given and (clash := sorted(given & others)):
                raise ValueError(f"{key} and {clash[0]} do not go together. Remove one")
        is_outside = self.translations and not (self.options or self.gold)
        if not (self.segmenter or self.segmented or is_outside):
            raise ValueError('it names no segmenter. Add a line such as segmenter = "tok"')
        if len({len(runs) for runs in self.translations.values()}) > 1:
            raise ValueError("its translations must have the same number of runs for each set")
        if (self.filter or self.sizes) and not self.has_own_text:
            raise ValueError("of the pivots, only the synthetic one has a text to filter or size")
        if self.filter and not (self.filter.keep or self.sizes):
            raise ValueError("its filter needs keep, a number of pairs or a share, or else sizes")
        if (self.target_options or self.target_sweep) and not self.target_segmenter:
            raise ValueError("it has options for the target, but no target_segmenter. Name one")
        if math.prod(map(len, self.swept.values())) > MAX_SYSTEMS:
            raise ValueError(f"its sweep has over {MAX_SYSTEMS} rows. Give fewer values")
        return self

    @property
    def swept(self) -> dict[str, list[OptionValue]]:
        """The values of both sweeps, with `target.` before the target's options."""
        return self.sweep | {_TARGET + key: values for key, values in self.target_sweep.items()}

    def at_point(self, point: Mapping[str, OptionValue]) -> "System":
        """With one value of each option in `swept`."""
        source = {key: point[key] for key in self.sweep}
        target = {key: point[_TARGET + key] for key in self.target_sweep}
        options = {"options": self.options | source, "target_options": self.target_options | target}
        return self.model_copy(update=options | {"sweep": {}, "target_sweep": {}})

    @property
    def is_own(self) -> bool:
        """Whether segkit can translate raw text with its model."""
        return not (self.segmented or self.translations or self.translator)

    @property
    def has_own_text(self) -> bool:
        """Whether it learns from one parallel text in the experiment's two languages."""
        return not self.pivot or self.pivot.method == "synthetic"

    def at_size(self, size: float) -> "System":
        method = self.filter.method if self.filter else "random"
        return self.model_copy(update={"filter": Filter(method=method, keep=size), "sizes": []})

    @property
    def chains(self) -> list[list[Link]]:
        """Its source segmenters: one chain, several for a lattice, or none."""
        if isinstance(self.segmenter, Lattice):
            return self.segmenter.lattice
        return [self.segmenter] if self.segmenter else []

    @property
    def outside_runs(self) -> int:
        return max(map(len, self.translations.values()), default=0)


class Combination(CombinationSettings):
    """A bare list of systems is short for the table."""

    systems: Annotated[list[str], Field(min_length=1)]
    """The names of the systems to combine."""
    n_best: Annotated[int, Field(ge=1, le=100)] = 20
    """How many translations of each line a member votes with, up to 100. A system that is given by
    its `translations` has only one."""
    all_runs: bool = False
    """Let every tuning run of a member vote."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: Any) -> Any:
        return {"systems": value} if isinstance(value, list) else value

    @pydantic.model_validator(mode="after")
    def _has_built_in_metric(self) -> Self:
        if self.guide is not None:
            raise ValueError(f"as its metric, use {', '.join(TUNABLE)}, or several joined by +")
        return self


class Tuning(TuningSettings):
    runs: pydantic.NonNegativeInt = 1
    """How often each system and combination is tuned, each time with another seed. 0 keeps the
    default weights, and needs no dev set."""


class Experiment(Settings):
    format: Annotated[pydantic.PositiveInt, AfterValidator(_readable)] = (
        formats.EXPERIMENT_FILE.version
    )
    """The version of this file format."""
    source: Name
    """The source language's code, which is also the ending of its files."""
    target: Name
    """The target language's code, which is also the ending of its files."""
    metric: Annotated[str, one_of(TUNABLE)] | None = None
    """The metric of the verdict and the plots, and the default for tuning systems and combinations.
    Without it, the verdict follows `tuning.metric`."""
    seed: pydantic.NonNegativeInt = 0
    """The seed of fitting, tuning and the significance tests."""
    plugins: list[Path] = []
    """Python files with segmenters, metrics or translators."""
    data: Data = Data()
    """Where the parallel text is."""
    corpora: dict[Name, FurtherCorpus] = {}
    """Further corpora, by name."""
    tuning: Tuning = Tuning()
    """How the systems are tuned."""
    defaults: Defaults = Field(Defaults(), exclude=True)
    """Keys that all systems share, unless a system has its own value."""
    systems: Annotated[dict[Name, System], Field(min_length=1)]
    """The systems, by name. The first is the baseline."""
    combinations: dict[Name, Combination] = {}
    """The combinations, by name."""

    _points: dict[str, dict[str, dict[str, OptionValue]]] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _share_defaults(cls, file: dict[str, Any]) -> dict[str, Any]:
        if isinstance(file.get("systems"), dict) and isinstance(file.get("defaults"), dict):
            systems = {name: _over(file["defaults"], own) for name, own in file["systems"].items()}
            return file | {"systems": systems}
        return file

    @pydantic.model_validator(mode="after")
    def _share_metric(self) -> Self:
        """It is the default of all tuning."""
        tables: list[Tuning | Combination] = [self.tuning, *self.combinations.values()]
        for table in tables:
            if self.metric and "metric" not in table.model_fields_set:
                table.metric = self.metric
        return self

    @property
    def headline_metric(self) -> str:
        return self.metric or self.tuning.metric

    @pydantic.model_validator(mode="after")
    def _spread_sweeps(self) -> Self:
        """A system for each point of a sweep takes the swept one's place, also as a member."""
        rows: list[tuple[str, System]] = []
        for name, system in self.systems.items():
            swept = system.swept
            points = [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]
            names = [_point_name(name, point) for point in points]
            rows += zip(names, map(system.at_point, points), strict=True)
            if swept:
                self._points[name] = dict(zip(names, points, strict=True))
        check_distinct([name for name, _ in rows], "systems or combinations")
        self.systems = dict(rows)
        for table in self.combinations.values():
            table.systems = [row for one in table.systems for row in self._points.get(one, [one])]
        return self

    @property
    def sweeps(self) -> dict[str, dict[str, dict[str, OptionValue]]]:
        """For each system that had a sweep, the options of each of its rows."""
        return self._points

    def longest_list(self, name: str) -> int:
        """One search serves the system's own row and all its combinations."""
        tables = self.combinations.values()
        return max((table.n_best for table in tables if name in table.systems), default=1)

    @pydantic.model_validator(mode="after")
    def _add_sizes(self) -> Self:
        """Each size of a system is a further system, which follows it."""
        sized = [
            (own, system if own == name else system.at_size(size))
            for name, system in self.systems.items()
            for size, own in [(0, name), *self.curve(name).items()]
        ]
        check_distinct([name for name, _ in sized], "systems or combinations")
        self.systems = dict(sized)
        return self

    def curve(self, name: str) -> dict[float, str]:
        return {size: f"{name}@{size}" for size in self.systems[name].sizes}

    def _check_corpora(self, name: str, system: System) -> None:
        ends = {self.source, self.target}
        known = {MAIN: ends} | {key: set(own.languages) for key, own in self.corpora.items()}
        for corpus in system.pivot.corpora if system.pivot else system.train:
            if corpus not in known:
                raise ValueError(f"{name} uses {corpus!r}, but the corpora are {', '.join(known)}")
            if not system.pivot and known[corpus] != ends:
                raise ValueError(f"{name} cannot train on {corpus}, which has other languages")
        if system.pivot:
            first, second = (known[corpus] for corpus in system.pivot.corpora)
            if first ^ second != ends or len(first & second) != 1:
                raise ValueError(
                    f"the pivot of {name} needs one corpus with {self.source} and one with "
                    f"{self.target}, which share a third language"
                )

    @pydantic.model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.source == self.target:
            raise ValueError("source and target are the same, so both would be one file")
        check_distinct([MAIN, *self.corpora], "corpora")
        for name, system in self.systems.items():
            self._check_corpora(name, system)
        check_distinct([*self.systems, *self.combinations], "systems or combinations")
        for name, combination in self.combinations.items():
            for member in combination.systems:
                if member not in self.systems:
                    known = ", ".join(self.systems)
                    raise ValueError(f"{name} combines {member!r}, but the systems are {known}")
            check_distinct(combination.systems, f"members of {name}")
        runs = [system.outside_runs or self.repeats for system in self.systems.values()]
        runs += [self.repeats] * len(self.combinations)
        if len(runs) > MAX_SYSTEMS or sum(runs) > MAX_OUTPUTS:
            raise ValueError(
                f"{len(runs)} systems and combinations with {sum(runs)} runs in all are too many. "
                f"The limits are {MAX_SYSTEMS} and {MAX_OUTPUTS}"
            )
        return self

    @property
    def repeats(self) -> int:
        """How many outputs each system gives: an untuned one gives one."""
        return max(self.tuning.runs, 1)


def _point_name(name: str, point: Mapping[str, OptionValue]) -> str:
    values = ",".join(f"{key}={value}" for key, value in point.items())
    return usable_as_file_name(f"{name}@{values}".replace("/", "_") if point else name)


def _over(defaults: dict[str, Any], own: Any) -> Any:
    """A system's table over the defaults. Of `lm`, it replaces only the keys that it names."""
    if not isinstance(own, dict) or "translations" in own:
        return own
    clashing = set[str]().union(*(_EXCLUSIVE.get(key, ()) for key in own))
    defaults = {key: value for key, value in defaults.items() if key not in clashing}
    lm = defaults.get("lm"), own.get("lm")
    shared = {"lm": lm[0] | lm[1]} if isinstance(lm[0], dict) and isinstance(lm[1], dict) else {}
    return defaults | own | shared
