"""The folder in which each stage's output is kept under its hash."""

import re
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.stage import Stage
from segkit.storage import new_folder, read_json, write_json

TIMING = "timing.json"
_KEY = re.compile(r"\w+-[0-9a-f]{20}")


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
