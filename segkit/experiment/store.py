"""Stages, and the folder in which each one's output is kept under a hash of all it depends on."""

import hashlib
import importlib.util
import json
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import filelock
import pydantic

from segkit.errors import SegkitError
from segkit.experiment.context import Context, Recipe
from segkit.segmentation.step import content_hash
from segkit.storage import new_folder, read_json, write_json

TIMING = "timing.json"
_STAGES = "segkit.experiment.stages"
_KEY = re.compile(r"\w+-[0-9a-f]{20}")
_TEXT = ("segkit.text", "segkit.segmentation", "segkit.corpus")
_ENGINE = (*_TEXT, "segkit.translation", "segkit_decoder")
_CODE = {
    "texts": ("segkit.text",),
    "segmenting": (*_TEXT, "segkit_decoder"),
    "selecting": _ENGINE,
    "translating": _ENGINE,
    "combining": (*_ENGINE, "segkit_combination"),
    "scoring": (*_ENGINE, "segkit.evaluation"),
    "reporting": (*_ENGINE, "segkit.evaluation", "segkit.report"),
}
"""For each module of stages, the packages whose source is part of its version."""


class Stage:
    """A call of a pure function that writes into a folder: `function(folder, context, **inputs)`.

    `function` is "module.name" in the package `stages`, and is imported only if it has to run.
    A Stage among the inputs, in a list or dictionary too, arrives as that stage's folder. A Path
    counts by its content, not by its name. The title starts with a verb, and is only shown.
    """

    def __init__(self, title: str, function: str, /, **inputs: Any) -> None:
        self.title, self.inputs = title, inputs
        self.needs: list[Stage] = []
        self.files: list[Path] = []
        self._module, self._name = function.split(".")
        self._code = _code_version(self._module)
        recipe = json.dumps([function, self._code, inputs], default=self._identity)
        self.key = f"{self._name}-{hashlib.sha256(recipe.encode()).hexdigest()[:20]}"

    def _identity(self, value: object) -> object:
        if isinstance(value, Stage):
            self.needs.append(value)
            return value.key
        if isinstance(value, Path):
            self.files.append(value)
            return file_digest(value)
        if isinstance(value, Recipe):
            return value.fingerprint
        if isinstance(value, pydantic.BaseModel):
            return dict(value)
        raise TypeError(f"A stage cannot depend on {value!r}.")

    @property
    def function(self) -> Callable[..., None]:
        module = importlib.import_module(f"{_STAGES}.{self._module}")
        function: Callable[..., None] = getattr(module, self._name)
        return function

    def has_this_code(self) -> bool:
        """Whether this process would run the code that the stage was planned with."""
        return self._code == _code_version(self._module)


def file_digest(path: Path) -> str:
    if not path.is_file():
        raise SegkitError(f"{path}: no such file. Check the path in the experiment file.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _code_version(module: str) -> list[str]:
    return [_code_digest(name) for name in (f"{_STAGES}.{module}", *_CODE[module])]


@cache
def _code_digest(module: str) -> str:
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    source = Path(spec.origin)
    files = sorted(source.parent.rglob("*")) if spec.submodule_search_locations else [source]
    return content_hash([file for file in files if file.is_file() and file.suffix != ".pyc"])


class Store:
    """Finished stages, a folder each. A folder appears by one rename, so it is whole or absent."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def __getitem__(self, stage: Stage) -> Path:
        return self.root / stage.key

    def __contains__(self, stage: Stage) -> bool:
        return self[stage].is_dir()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out, and clear away the drafts of a run that was killed."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.root / "lock").acquire(blocking=False)
        except filelock.Timeout as error:
            raise SegkitError(
                f"Another run is using {self.root.parent}. Wait for it, or choose another folder."
            ) from error
        with lock:
            for draft in self.root.glob(".*.partial"):
                self._remove(draft)
            yield

    def _remove(self, folder: Path) -> None:
        """It goes by one rename, so a killed process cannot leave half of it."""
        rubbish = self.root / f".{uuid.uuid4().hex}.partial"
        shutil.rmtree(folder.rename(rubbish), ignore_errors=True)

    def mark(self, purpose: str, stages: list[Stage], *, alone: bool) -> None:
        """Note the stages that are in use for a purpose, `alone` or beside its earlier ones."""
        path = self.root / f"{purpose}.json"
        earlier = read_json(path) if path.exists() and not alone else []
        write_json(path, sorted({*earlier, *(stage.key for stage in stages)}))

    def prune(self) -> tuple[int, int]:
        """Remove the stages that are not marked, and return their number and bytes."""
        used = {key for path in self.root.glob("*.json") for key in read_json(path)}
        stored = (path for path in self.root.iterdir() if _KEY.fullmatch(path.name))
        unused = [folder for folder in stored if folder.name not in used]
        size = sum(file.stat().st_size for folder in unused for file in folder.rglob("*"))
        for folder in unused:
            self._remove(folder)
        return len(unused), size

    def fetch(self, stage: Stage, context: Context) -> Path:
        """The folder of a stage, which runs now if it has to. Its needs must be stored."""
        if stage not in self:
            self._compute(stage, context)
        return self[stage]

    def _compute(self, stage: Stage, context: Context) -> None:
        function, start = stage.function, time.perf_counter()
        with new_folder(self[stage], "stage", 1, title=stage.title) as draft:
            (draft / TIMING).touch()
            function(draft, context, **self._with_folders(stage.inputs))
            if not (draft / TIMING).exists():  # An interrupted run's stage may outlive its lock.
                raise SegkitError("A later run has cleared this stage's draft away.")
            seconds = round(time.perf_counter() - start, 3)
            write_json(draft / TIMING, {"seconds": seconds, "threads": context.threads})

    def _with_folders(self, value: Any) -> Any:
        if isinstance(value, Stage):
            return self[value]
        if isinstance(value, Mapping):
            return {key: self._with_folders(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._with_folders(item) for item in value]
        return value


def read_timing(folder: Path) -> dict[str, float]:
    """The seconds and threads that the stage in `folder` took."""
    return dict(read_json(folder / TIMING))


def with_needs(goals: list[Stage], skip: Callable[[Stage], bool] = lambda _: False) -> list[Stage]:
    """The goals and all that they need, each once and after its needs. `skip` ends a branch."""
    found: dict[str, Stage] = {}

    def visit(stage: Stage) -> None:
        if stage.key not in found and not skip(stage):
            for need in stage.needs:
                visit(need)
            found[stage.key] = stage

    for goal in goals:
        visit(goal)
    return list(found.values())
