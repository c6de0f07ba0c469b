"""Finds an experiment's text files, copies them into the store, and checks that they match."""

import glob
import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from segkit.errors import SegkitError
from segkit.experiment.config import DEV, TRAIN, Experiment
from segkit.experiment.stages.texts import count_lines
from segkit.experiment.store import Stage
from segkit.text.reader import read_parallel

_ENDING = re.compile(r"(?:\.(\d+))?(?:\.(?:gz|xz|bz2))?")


class Split(NamedTuple):
    """The train, dev or a test set. Train has one reference, its target side."""

    source: Stage
    references: list[Stage]


class Corpus:
    """Hands out a stage for each file, and notes which files belong together line by line."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        data = experiment.data
        self._stems = {TRAIN: data.train, DEV: data.dev} | data.test
        self._splits: dict[str, Split] = {}
        self._parallel: dict[str, dict[Path, Stage]] = {}

    def has(self, name: str) -> bool:
        """Whether the experiment names the set, or it lies there under its usual name."""
        named = name in self._experiment.data.model_fields_set
        return named or bool(self._versions(name, self._experiment.source))

    def __getitem__(self, name: str) -> Split:
        if name not in self._splits:
            source, *_ = self._find(name, self._experiment.source)
            references = self._find(name, self._experiment.target)[: 1 if name == TRAIN else None]
            self._splits[name] = Split(
                self._read(name, source), [self._read(name, file) for file in references]
            )
        return self._splits[name]

    def beside(self, name: str, file: Path) -> Stage:
        """A further file with a line for each line of the set `name`."""
        self[name]
        return self._read(name, file)

    def _read(self, name: str, file: Path) -> Stage:
        encoding = self._experiment.data.encoding
        stage = Stage(f"read {file.name}", "texts.read", file=file, encoding=encoding)
        self._parallel.setdefault(name, {})[file] = stage
        return stage

    def _path(self, name: str, lang: str) -> Path:
        return self._experiment.data.root / f"{self._stems[name]}.{lang}"

    def _versions(self, name: str, lang: str) -> dict[int, Path]:
        """By number, files such as test.en.1 or test.en.2.gz. The one without a number has -1."""
        path, found = self._path(name, lang), dict[int, Path]()
        for file in sorted(path.parent.glob(f"{glob.escape(path.name)}*")):
            if ending := _ENDING.fullmatch(file.name.removeprefix(path.name)):
                first = found.setdefault(int(ending[1] or -1), file)
                if first != file:
                    raise SegkitError(f"{first} and {file.name} are both there. Move one away.")
        return found

    def _find(self, name: str, lang: str) -> list[Path]:
        found = self._versions(name, lang)
        has_references = name != TRAIN and lang == self._experiment.target
        if not found.keys() & ({-1, 0} if has_references else {-1}):
            key = name if name in (TRAIN, DEV) else "test"
            raise SegkitError(
                f"{self._path(name, lang)}: no such file. Its name is made of data.root, "
                f"data.{key} and the language code; data.root starts at the experiment file."
            )
        return [found[number] for number in sorted(found)]

    def check(self, stored: Callable[[Stage], Path]) -> None:
        """Read the files that `stored` lacks. Refuse empty sets and unequal line counts."""
        for group in self._parallel.values():
            counts = {file: count_lines(stored(stage)) for file, stage in group.items()}
            if len(set(counts.values())) > 1:
                read_parallel(*group, encoding=self._experiment.data.encoding)
            if not any(counts.values()):
                raise SegkitError(f"{next(iter(group))} is empty. Check the file.")
        sources = {name: split.source.key for name, split in self._splits.items()}
        for test in self._experiment.data.test:
            for seen in (TRAIN, DEV):
                if sources.get(seen) == sources[test]:
                    logging.getLogger("segkit").warning(
                        f"The test set {test} is the {seen} set, so its scores are too high."
                    )
