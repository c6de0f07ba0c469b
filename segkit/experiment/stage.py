"""A stage: one call of a pure function, named by a hash of all that it depends on."""

import hashlib
import importlib.util
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pydantic

from segkit.errors import SegkitError
from segkit.experiment.context import Recipe
from segkit.storage import content_hash

_STAGES = "segkit.experiment.stages"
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
