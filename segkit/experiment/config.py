"""What an experiment file may say. `docs/experiments.md` explains each key."""

# ruff: noqa: RUF012 (pydantic copies a default list or dictionary)

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from segkit.evaluation.comparison import MAX_OUTPUTS, MAX_SYSTEMS
from segkit.translation.combination.settings import CombinationSettings
from segkit.translation.settings import Settings, TrainingSettings, TuningSettings

FORMAT = 1
TRAIN, DEV, JOINED = "train", "dev", "joined"

Item = TypeVar("Item")
OneOrMore = Annotated[
    list[Item],
    Field(min_length=1),
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
]


def _usable_as_file_name(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not {"/", "\\"} & set(name)
    if not plain or name.startswith(".") or not 0 < len(name.encode()) <= 200:
        raise ValueError(
            f"{name!r} cannot name a file. Choose a short name with no slash and no leading dot"
        )
    return name


def _check_distinct(names: list[str], kind: str) -> None:
    """Case does not count, as it does not in the file names of Windows and macOS."""
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise ValueError(f"two {kind} are called {name!r}. Each needs a name of its own")


def _readable(version: int) -> int:
    if version > FORMAT:
        raise ValueError("the file has a newer format than this segkit reads. Upgrade segkit")
    return version


Name = Annotated[str, AfterValidator(_usable_as_file_name)]


class Link(Settings):
    """One segmenter of a chain. A bare name is short for the table."""

    name: str
    options: dict[str, Any] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


Chain = OneOrMore[Link]


class Lattice(Settings):
    lattice: Annotated[list[Chain], Field(min_length=2)]


def _shape(value: Any) -> str:
    is_lattice = isinstance(value, Lattice) or (isinstance(value, dict) and "lattice" in value)
    return "[lattice]" if is_lattice else "[chain]"


Segmentation = Annotated[
    Annotated[Chain, Tag("[chain]")] | Annotated[Lattice, Tag("[lattice]")], Discriminator(_shape)
]


class Defaults(TrainingSettings):
    """What [defaults] may give to all systems."""

    target_segmenter: Chain | None = None


class System(Defaults):
    segmenter: Segmentation | None = None
    options: dict[str, Any] = {}
    gold: Path | None = None
    segmented: dict[str, Path] = {}
    translations: dict[str, OneOrMore[Path]] = {}
    seed: pydantic.NonNegativeInt = 0

    @pydantic.model_validator(mode="after")
    def _has_one_source(self) -> Self:
        is_outside = self.translations and not (self.options or self.gold)
        if self.segmented and (self.segmenter or self.options or self.gold):
            raise ValueError("segmented text takes no segmenter, options or gold. Remove them")
        if not (self.segmenter or self.segmented or is_outside):
            raise ValueError('it names no segmenter. Add a line such as segmenter = "tok"')
        if len({len(runs) for runs in self.translations.values()}) > 1:
            raise ValueError("its translations must have the same number of runs for each set")
        return self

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
    n_best: Annotated[int, Field(ge=1, le=100)] = 20
    all_runs: bool = False

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: Any) -> Any:
        return {"systems": value} if isinstance(value, list) else value


class Tuning(TuningSettings):
    runs: pydantic.NonNegativeInt = 1


class Data(Settings):
    root: Path = Path()
    train: str = TRAIN
    dev: str = DEV
    test: Annotated[dict[Name, str], Field(min_length=1)] = {"test": "test"}
    join_tests: bool = False
    gold: Path | None = None
    encoding: str = "utf-8"

    @pydantic.field_validator("test", mode="before")
    @classmethod
    def _name_sets(cls, value: Any) -> Any:
        """A test set that the file gives no name is called after its files."""
        if isinstance(value, dict):
            return value
        stems = value if isinstance(value, list) else [value]
        named = {Path(str(stem)).name: stem for stem in stems}
        if len(named) < len(stems):
            raise ValueError('two sets have one name. Write { news = "a/test", talks = "b/test" }')
        return named

    @pydantic.model_validator(mode="after")
    def _keeps_own_names(self) -> Self:
        _check_distinct([*self.test, *[JOINED] * self.join_tests], "test sets")
        for name, stem in ((TRAIN, self.train), (DEV, self.dev)):
            if self.test.get(name, stem) != stem:
                raise ValueError(f'no other set can be called {name}. Write test = {{ x = "..." }}')
        return self


class Experiment(Settings):
    format: Annotated[pydantic.PositiveInt, AfterValidator(_readable)] = FORMAT
    source: Name
    target: Name
    seed: pydantic.NonNegativeInt = 0
    plugins: list[Path] = []
    data: Data = Data()
    tuning: Tuning = Tuning()
    defaults: Defaults = Field(Defaults(), exclude=True)
    systems: Annotated[dict[Name, System], Field(min_length=1)]
    combinations: dict[Name, Combination] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _share_defaults(cls, file: dict[str, Any]) -> dict[str, Any]:
        if isinstance(file.get("systems"), dict) and isinstance(file.get("defaults"), dict):
            systems = {name: _over(file["defaults"], own) for name, own in file["systems"].items()}
            return file | {"systems": systems}
        return file

    @pydantic.model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.source == self.target:
            raise ValueError("source and target are the same, so both would be one file")
        _check_distinct([*self.systems, *self.combinations], "systems or combinations")
        for name, combination in self.combinations.items():
            for member in combination.systems:
                if member not in self.systems:
                    known = ", ".join(self.systems)
                    raise ValueError(f"{name} combines {member!r}, but the systems are {known}")
            _check_distinct(combination.systems, f"members of {name}")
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


def _over(defaults: dict[str, Any], own: Any) -> Any:
    """A system's table over the defaults. Of `lm`, it replaces only the keys that it names."""
    if not isinstance(own, dict):
        return own
    lm = defaults.get("lm"), own.get("lm")
    shared = {"lm": lm[0] | lm[1]} if isinstance(lm[0], dict) and isinstance(lm[1], dict) else {}
    return defaults | own | shared
