"""A stage: one step of an experiment, whose output follows from its fields and its code."""

import dataclasses
import importlib.util
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, ClassVar, TypeVar, dataclass_transform

import pydantic

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.storage.checksums import checksum, file_checksum, files_checksum, json_checksum
from segkit.text.paths import split_field

Class = TypeVar("Class", bound=type)

TEXT_CODE = ("segkit.storage", "segkit.text", "segkit.corpus", "segkit.segmentation")
ENGINE_CODE = (
    *TEXT_CODE,
    "segkit.metrics",
    "segkit.alignment",
    "segkit.lm",
    "segkit.translation",
    "segkit_decoder",
)
PLUGIN_CODE = ("segkit_arabic", "segkit_lemma", "segkit_subword", "segkit_tagging")
_LIBRARIES = (
    *("babel", "mecab-ko", "morfessor", "numba", "numpy", "python-crfsuite", "regex", "sacrebleu"),
    *("scikit-learn", "scipy", "sentencepiece", "simplemma", "snowballstemmer"),
    *("subword-nmt", "tokenizers"),
)
"""Those of which another release may give other results."""
_MEMORY_PER_BYTE = 5
_CACHES_PER_BYTE, _MOST_FOR_CACHES = 100, 1_000_000_000
"""Caches of words, batches and a segmenter's training sample stop growing with the text."""


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
def stage(cls: Class) -> Class:
    """Declares a kind of stage. Its annotated attributes are its inputs."""
    dataclass(frozen=True, eq=False, repr=False, kw_only=True)(cls)
    return cls


@stage
class Stage:
    """An input may be another stage, also inside a list, a dictionary or a dataclass.

    A Path counts by its content, not by its name. A field with `compare=False` is only for
    messages. `run` imports what it needs itself, so that a finished experiment repeats quickly.
    """

    code: ClassVar[tuple[str, ...]] = ENGINE_CODE
    """The packages whose source decides its output, beside its own module."""

    title: str = field(compare=False)
    """Starts with a verb."""

    def run(self, folder: Path, context: Context) -> None:
        """Write the output into the empty `folder`."""
        raise NotImplementedError

    def memory(self, context: Context) -> int:
        """The bytes that `run` is expected to take, once the stage's needs are finished."""
        texts = (file for need in self.needs for file in context.folder(need).glob("*.txt"))
        size = sum(file.stat().st_size for file in (*texts, *self.files))
        return _MEMORY_PER_BYTE * size + min(_CACHES_PER_BYTE * size, _MOST_FOR_CACHES)

    @property
    def always_runs(self) -> bool:
        """Whether it calls an outside plugin or program, which can change unseen."""
        return False

    def __post_init__(self) -> None:
        self._description  # noqa: B018 (a missing file is refused while planning)

    @property
    def needs(self) -> list["Stage"]:
        return self._description.needs

    @property
    def files(self) -> dict[Path, str]:
        """The user's files that it reads, with their checksums."""
        return self._description.files

    @cached_property
    def id(self) -> str:
        """Equal for stages that are planned alike."""
        return self.key(need.id for need in self.needs)

    def key(self, needs: Iterable[str]) -> str:
        """A name for the output that follows from these versions of its `needs`."""
        digest = json_checksum([self._description.checksum, *needs])
        return f"{type(self).__name__.lower()}-{digest[:20]}"

    def has_this_code(self) -> bool:
        """Whether this process would run the code that the stage was planned with."""
        return self._description.code == _code_version(type(self))

    @cached_property
    def _description(self) -> "_Description":
        return _Description(self)


class _Description:
    """A stage's inputs, with a gap for each stage among them."""

    def __init__(self, stage: Stage) -> None:
        self.needs: list[Stage] = []
        self.files: dict[Path, str] = {}
        self.code = _code_version(type(stage))
        text = json.dumps([self.code, _inputs(stage)], default=self._identity)
        self.checksum = checksum(text.encode())

    def _identity(self, value: Any) -> object:
        if isinstance(value, Stage):
            self.needs.append(value)
            return "stage"
        if isinstance(value, Path):
            file, field_name = split_field(value)
            if not Path(file).is_file():
                raise SegkitError(f"{file}: no such file. Check the path in the experiment file.")
            self.files[Path(file)] = file_checksum(Path(file))
            return self.files[Path(file)], field_name
        if isinstance(value, pydantic.BaseModel):
            return dict(value)
        return _inputs(value)


def _inputs(record: Any) -> dict[str, Any]:
    fields = dataclasses.fields(record)
    return {one.name: getattr(record, one.name) for one in fields if one.compare}


def _code_version(kind: type[Stage]) -> str:
    modules = kind.__module__, "segkit.experiment.stages.texts", *kind.code
    return json_checksum([*map(_code_checksum, modules), _library_versions()])


@cache
def _code_checksum(module: str) -> str:
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    source = Path(spec.origin)
    files = sorted(source.parent.rglob("*.*")) if spec.submodule_search_locations else [source]
    return files_checksum(file for file in files if file.suffix in (".py", ".html", ".css", ".js"))


@cache
def _library_versions() -> dict[str, str | None]:
    versions: dict[str, str | None] = {}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = None
    return versions


def with_needs(goals: Iterable[Stage], skip: Callable[[Stage], bool] | None = None) -> list[Stage]:
    """The goals and all that they need, each once and after its needs. `skip` ends a branch."""
    found: dict[str, Stage] = {}

    def visit(stage: Stage) -> None:
        if stage.id not in found and not (skip and skip(stage)):
            for need in stage.needs:
                visit(need)
            found[stage.id] = stage

    for goal in goals:
        visit(goal)
    return list(found.values())
