"""The folder in which each stage's output is kept, under a hash of its inputs' content."""

import re
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from segkit.errors import SegkitError
from segkit.experiment.context import Context, Finished
from segkit.experiment.stage import Stage
from segkit.storage import formats
from segkit.storage.checksums import file_checksum, json_checksum
from segkit.storage.drafts import draft_beside, remove
from segkit.storage.files import read_json, write_json
from segkit.storage.folders import (
    MANIFEST,
    folder_checksums,
    open_folder,
    read_manifest,
    write_manifest,
)

_STAGE_FOLDER = re.compile(r"\w+(-[0-9a-f]{20})+")
_LARGE_FILE = 1_000_000


class Store:
    """Finished stages, a folder each. A folder appears by one rename, and then never changes.

    A stage that always runs has a folder for each output that it has given.
    """

    def __init__(self, root: Path, scratch: Path | None = None) -> None:
        """With `scratch`, new stages go there, and nothing under `root` changes."""
        self.root, self._writable = root, scratch or root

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
                _discard(draft)
            yield

    def find(self, stage: Stage, context: Context) -> Finished | None:
        """The output of a stage whose needs are finished, if it is stored and can be trusted."""
        key = _key(stage, context)
        return None if stage.always_runs else _sound(self.root / key, key)

    def has_run(self, stage: Stage, context: Context) -> bool:
        """Whether a stage that always runs has an earlier output, which it may well give again."""
        return any(self.root.glob(f"{_key(stage, context)}-*"))

    def fetch(self, stage: Stage, context: Context) -> tuple[Finished, float | None]:
        """The output of a stage whose needs are finished, and its seconds if it had to run."""
        if finished := self.find(stage, context):
            return finished, None
        start = time.perf_counter()
        return self.compute(stage, context), time.perf_counter() - start

    def compute(self, stage: Stage, context: Context) -> Finished:
        key, start = _key(stage, context), time.perf_counter()
        with draft_beside(self._writable / uuid.uuid4().hex) as draft:
            draft.mkdir()
            (draft / MANIFEST).touch()
            stage.run(draft, context)
            if not (draft / MANIFEST).exists():  # An interrupted run's stage may outlive its lock.
                raise SegkitError("A later run has cleared this stage's draft away.")
            _check_files_unchanged(stage)
            (draft / MANIFEST).unlink()
            checksums = folder_checksums(draft, formats.STAGE)
            _share_files(draft, checksums, context)
            seconds = round(time.perf_counter() - start, 3)
            write_manifest(draft, formats.STAGE, seconds=seconds, checksums=checksums)
            name = f"{key}-{json_checksum(checksums)[:20]}" if stage.always_runs else key
            return _sound(self.root / name, key) or _keep(draft, self._writable / name, key)

    def mark(self, purpose: str, used: Iterable[Finished], *, alone: bool) -> None:
        """Note the stages that are in use for a purpose, `alone` or beside its earlier ones."""
        path, names = self.root / f"{purpose}.json", {one.folder.name for one in used}
        if not alone:
            with suppress(SegkitError):
                names.update(read_json(path))
        write_json(path, sorted(names))

    def prune(self) -> tuple[int, int]:
        """Remove the stages that are not marked, and return their number and bytes."""
        used = {name for path in self.root.glob("*.json") for name in read_json(path)}
        stored = (path for path in self.root.iterdir() if _STAGE_FOLDER.fullmatch(path.name))
        unused = [folder for folder in stored if folder.name not in used]
        size = sum(file.stat().st_size for folder in unused for file in folder.rglob("*"))
        for folder in unused:
            _discard(folder)
        return len(unused), size


def seconds_of(folder: Path) -> float:
    """The time that the stage in `folder` took when it was computed."""
    return float(read_manifest(folder, formats.STAGE)["seconds"])


def _key(stage: Stage, context: Context) -> str:
    """Between stages that always run, content does not count: both run again in any case."""

    def version(need: Stage) -> str:
        finished = context.finished[need.id]
        is_rerun = stage.always_runs and need.always_runs
        return finished.key if is_rerun else json_checksum(finished.checksums)

    return stage.key(map(version, stage.needs))


def _share_files(draft: Path, checksums: dict[str, str], context: Context) -> None:
    """A large file that another stage holds too, such as a language model, becomes a link."""
    twins = {
        checksum: other.folder / name
        for other in list(context.finished.values())
        for name, checksum in other.checksums.items()
    }
    for name, checksum in checksums.items():
        if checksum in twins and (draft / name).stat().st_size >= _LARGE_FILE:
            # Some file systems have no hard links.
            with suppress(OSError), draft_beside(draft / name) as link:
                link.hardlink_to(twins[checksum])
                link.replace(draft / name)


def _check_files_unchanged(stage: Stage) -> None:
    for file, planned in stage.files.items():
        if file_checksum(file) != planned:
            raise SegkitError(f"{file} has changed since this run started.")


def _sound(folder: Path, key: str) -> Finished | None:
    with suppress(SegkitError, KeyError):
        return Finished(folder, key, open_folder(folder, formats.STAGE)["checksums"])
    return None


def _keep(draft: Path, folder: Path, key: str) -> Finished:
    """Two stages with equal inputs may finish at once. Then the first one's output serves both."""
    if folder.exists() and not _sound(folder, key):
        with suppress(FileNotFoundError):
            _discard(folder)
    try:
        draft.rename(folder)
    except OSError:
        if not folder.exists():
            raise
    return Finished(folder, key, read_manifest(folder, formats.STAGE)["checksums"])


def _discard(folder: Path) -> None:
    """It goes by one rename, so a killed process cannot leave half of it."""
    remove(folder.rename(folder.with_name(f".{uuid.uuid4().hex}.partial")))
