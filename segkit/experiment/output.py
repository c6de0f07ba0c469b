"""An experiment's output folder. Its manifest lists segkit's files, and no other is touched."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath

from segkit.errors import SegkitError
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.store import Store
from segkit.storage import MANIFEST, new_file, read_manifest, write_manifest

_KIND, _FORMAT = "experiment", 1
_DRAFTS = ".*.partial"
_STARTS = {
    "results": (
        "report.html",
        "results.json",
        "timings.json",
        "tables/",
        "translations/",
        "models/",
    ),
    "prepared": ("prepared/",),
}
"""For each purpose of a run, how the names of its files start."""


class Output:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        """Refuse a folder that is neither new, nor empty, nor an experiment's."""
        self.folder = Path(folder)
        self.store = Store(self.folder.absolute() / "store")
        if (self.folder / MANIFEST).is_file():
            self._own()
        elif self.folder.is_file() or {*self.folder.glob("*")} - {*self.folder.glob(_DRAFTS)}:
            raise SegkitError(
                f"{folder} exists and is not a segkit experiment. Choose a new or empty folder."
            )

    def claim(self) -> None:
        if not (self.folder / MANIFEST).exists():
            self._record([])

    def _own(self) -> set[str]:
        files = read_manifest(self.folder, _KIND, _FORMAT).get("files", ())
        inside = (PurePosixPath(str(file)) for file in files)
        return {str(file) for file in inside if not file.is_absolute() and ".." not in file.parts}

    def _record(self, files: Iterable[str]) -> None:
        write_manifest(self.folder, _KIND, _FORMAT, files=sorted(files))

    @contextmanager
    def writing(
        self, purpose: str, planned: Iterable[str], goals: list[Stage]
    ) -> Iterator[Callable[[Mapping[str, Path]], None]]:
        """Hold the folder for one run, and yield the function that copies its files from the store.

        That function also removes the other files that segkit wrote for the same purpose.
        """
        self.claim()
        replaced, stages = _STARTS[purpose], with_needs(goals)
        with self.store.locked():
            self._check_inputs(stages, replaced)
            self._check_free(planned)
            self.store.mark(purpose, stages, alone=False)
            yield partial(self._publish, replaced)
            self.store.mark(purpose, stages, alone=True)

    def prune(self) -> tuple[int, int]:
        self._own()
        with self.store.locked():
            return self.store.prune()

    def _check_inputs(self, stages: list[Stage], replaced: tuple[str, ...]) -> None:
        own = {(self.folder / file).resolve() for file in self._own() if file.startswith(replaced)}
        for file in (file for stage in stages for file in stage.files):
            if file.resolve() in own:
                raise SegkitError(
                    f"{file} is an input, and also an output that this run replaces. "
                    f"Copy it out of {self.folder}, and name the copy."
                )

    def _check_free(self, files: Iterable[str]) -> None:
        for file in sorted(set(files) - self._own()):
            if os.path.lexists(self.folder / file):
                raise SegkitError(
                    f"{self.folder / file} was not written by segkit, and this run would replace "
                    "it. Move it away."
                )

    def _publish(self, replaced: tuple[str, ...], files: Mapping[str, Path]) -> None:
        self._check_free(files)
        own = self._own()
        stale = {file for file in own - files.keys() if file.startswith(replaced)}
        self._record(own | files.keys())
        for name, stored in files.items():
            path = self.folder / name
            if not (path.is_file() and filecmp.cmp(stored, path)):
                with new_file(path) as draft:
                    _copy(stored, draft)
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # A folder that still holds something stays.
                os.removedirs((self.folder / name).parent)
        self._record((own | files.keys()) - stale)


def _copy(stored: Path, path: Path) -> None:
    """A model's arrays are large and nobody edits them, so they share the store's disk space."""
    if stored.suffix == ".npy":
        with suppress(OSError):  # Some file systems have no hard links.
            path.hardlink_to(stored)
            return
    shutil.copy2(stored, path)
