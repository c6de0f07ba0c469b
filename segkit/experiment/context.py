"""What a stage may use beside its own fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from segkit.memory import allowed_memory
from segkit.segmentation.registry import Plugin

if TYPE_CHECKING:
    from segkit_decoder.resources import Cluster


class Identified(Protocol):
    """A stage, as far as finding its output goes."""

    @property
    def id(self) -> str: ...


class Finished(NamedTuple):
    """A stage's output in the store."""

    folder: Path
    key: str
    checksums: Mapping[str, str]
    """Of each file. Later stages are keyed on these, and so on content alone."""


@dataclass(frozen=True)
class Context:
    threads: int
    root: Path
    """The experiment file's folder."""
    plugins: list[Plugin]
    finished: dict[str, Finished] = field(default_factory=dict)
    """By the stages' ids. When a stage runs, all that lead to it are there."""
    memory: int = field(default_factory=lambda: allowed_memory(None))
    """The bytes that the run, or this stage of it, may use."""
    cluster: "Cluster | None" = None
    """On a worker, the cluster to which a large stage may give its shards."""

    def folder(self, stage: Identified) -> Path:
        return self.finished[stage.id].folder

    def has(self, stage: Identified) -> bool:
        return stage.id in self.finished
