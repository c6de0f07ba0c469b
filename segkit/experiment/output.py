"""An experiment's output folder. Its manifest lists segkit's files, and no other is touched."""

import filecmp
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from segkit.errors import SegkitError
from segkit.experiment.store import Store
from segkit.storage import MANIFEST, new_file, read_manifest, write_manifest

_KIND, _FORMAT = "experiment", 1


class Output:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        """Refuse a folder that is neither new, nor empty, nor an experiment's."""
        self.folder = Path(folder)
        self.store = Store(self.folder.absolute() / "store")
        if (self.folder / MANIFEST).is_file():
            self._own()
        elif self.folder.exists() and (self.folder.is_file() or any(self.folder.iterdir())):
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

    def check_inputs(self, inputs: Iterable[Path], replaced: tuple[str, ...]) -> None:
        """Refuse to read a file that this run would replace or remove."""
        own = {(self.folder / file).resolve() for file in self._own() if file.startswith(replaced)}
        for file in inputs:
            if file.resolve() in own:
                raise SegkitError(
                    f"{file} is an input, and also an output that this run replaces. "
                    f"Copy it out of {self.folder}, and name the copy."
                )

    def check_free(self, files: Iterable[str]) -> None:
        for file in sorted(set(files) - self._own()):
            if os.path.lexists(self.folder / file):
                raise SegkitError(
                    f"{self.folder / file} was not written by segkit, and this run would replace "
                    "it. Move it away."
                )

    def publish(self, files: Mapping[str, Path], replaced: tuple[str, ...]) -> None:
        """Copy `files` out of the store, and remove own files that start like `replaced`."""
        self.check_free(files)
        own = self._own()
        stale = {file for file in own - files.keys() if file.startswith(replaced)}
        self._record(own | files.keys())
        for name, stored in files.items():
            path = self.folder / name
            if not (path.is_file() and filecmp.cmp(stored, path)):
                with new_file(path) as draft:
                    shutil.copy2(stored, draft)
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # A folder that still holds something stays.
                os.removedirs((self.folder / name).parent)
        self._record((own | files.keys()) - stale)
