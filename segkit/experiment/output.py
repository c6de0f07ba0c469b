"""An experiment's output folder. Only files that are still as segkit wrote them are replaced."""

import logging
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from segkit.errors import SegkitError
from segkit.experiment.publishing import StoredFile
from segkit.experiment.stage import Stage
from segkit.experiment.store import Store
from segkit.storage import formats
from segkit.storage.checksums import file_checksum
from segkit.storage.drafts import entries_of, new_file
from segkit.storage.folders import MANIFEST, read_manifest, write_manifest
from segkit.translation.settings import WEIGHTS_FILE

RESULTS, PREPARED, SEARCH = "results", "prepared", "search"
EXPERIMENT_FILE, SEARCH_FILE = "experiment.toml", "search.json"
_STARTS = {
    RESULTS: ("report.html", "results.json", "timings.json", "tables/", "translations/", "models/"),
    PREPARED: ("prepared/",),
    SEARCH: (EXPERIMENT_FILE, SEARCH_FILE),
}
"""For each purpose of a run, how the names of its files start."""
_KEPT = "kept"

_Record = dict[str, list[str]]
"""For each file that segkit wrote, its checksum; two while it is being replaced."""

_log = logging.getLogger("segkit")


class Output:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        """Refuse a folder that is neither new, nor empty, nor an experiment's."""
        self.folder = Path(folder)
        self.store = Store(self.folder.absolute() / "store")
        if (self.folder / MANIFEST).is_file():
            read_manifest(self.folder, formats.EXPERIMENT_FOLDER)
        elif self.folder.is_file() or (self.folder.exists() and entries_of(self.folder)):
            raise SegkitError(
                f"{folder} exists and is not a segkit experiment. Choose a new or empty folder."
            )

    def claim(self) -> None:
        if not (self.folder / MANIFEST).exists():
            self._write_record({})

    def prune(self) -> tuple[int, int]:
        self._read_record()
        with self.store.locked():
            self._write_record(self._read_record())  # Format 1's record is made from the store.
            return self.store.prune()

    def _read_record(self) -> _Record:
        manifest = read_manifest(self.folder, formats.EXPERIMENT_FOLDER)
        files = manifest.get("files", {})
        names = [name for name in files if _is_inside(name)]
        if manifest["format"] < formats.FIRST_WITH_CHECKSUMS:
            return self._record_from_store(names)
        return {name: files[name] for name in names}

    def _record_from_store(self, names: list[str]) -> _Record:
        """Format 1 has no checksums. A file is as segkit wrote it if the store has its twin."""
        stored = set(map(file_checksum, filter(Path.is_file, self.store.root.rglob("*"))))
        return {name: list(stored & {self._checksum(name)}) for name in names}

    def _write_record(self, record: _Record) -> None:
        write_manifest(self.folder, formats.EXPERIMENT_FOLDER, files=dict(sorted(record.items())))

    def _checksum(self, name: str) -> str | None:
        """None if nothing is there."""
        path = self.folder / name
        if path.is_file():
            return file_checksum(path)
        return "no file" if os.path.lexists(path) else None

    def check(self, purpose: str, planned: Iterable[str], stages: Iterable[Stage]) -> None:
        """Refuse, before any work, a run that would replace its own input or a user's file."""
        record = self._read_record()
        self._check_free(planned, record)
        own = (name for name in record if name.startswith(_STARTS[purpose]))
        replaced = {os.path.realpath(self.folder / name) for name in own}
        for file in (file for stage in stages for file in stage.files):
            if os.path.realpath(file) in replaced:
                raise SegkitError(
                    f"{file} is an input, and also an output that this run replaces. "
                    f"Copy it out of {self.folder}, and name the copy."
                )

    def _check_free(self, names: Iterable[str], record: _Record) -> None:
        for name in sorted(set(names) - record.keys()):
            if os.path.lexists(self.folder / name):
                raise SegkitError(
                    f"{self.folder / name} was not written by segkit, and this run would replace "
                    "it. Move it away."
                )

    def publish(self, purpose: str, files: Mapping[str, StoredFile]) -> None:
        """Copy `files` from the store, and remove the others that were written for `purpose`."""
        record = self._read_record()
        names = {name for name in record if name.startswith(_STARTS[purpose])} | files.keys()
        wanted = {name: stored.checksum for name, stored in files.items()}
        found = {name: self._checksum(name) for name in sorted(names)}
        for unit, members in _by_unit(list(found)).items():
            expected = {name: (None, wanted.get(name), *record.get(name, ())) for name in members}
            edited = [
                name for name in members if name in record and found[name] not in expected[name]
            ]
            if not edited:
                continue
            is_wanted = any(name in wanted for name in members)
            is_current = all(
                found[name] and wanted.get(name) in record.get(name, ()) for name in members
            )
            if not is_wanted or (is_current and edited in ([unit], [f"{unit}/{WEIGHTS_FILE}"])):
                self._leave(edited[0], is_wanted)
                found = {name: one for name, one in found.items() if name not in members}
            else:
                self._move_aside(unit)
                found |= dict.fromkeys(members)
        self._check_free(files.keys() & found.keys(), record)
        self._replace(found, files, record)

    def _leave(self, name: str, is_wanted: bool) -> None:
        remedy = (
            "The scores are those of segkit's own version: move or delete yours to get that back."
            if is_wanted
            else "It is no longer part of the experiment."
        )
        _log.warning(f"{self.folder / name} has changed since segkit wrote it, and stays. {remedy}")

    def _move_aside(self, unit: str) -> None:
        places = (self.folder / _KEPT / str(number) / unit for number in count(1))
        place = next(place for place in places if not os.path.lexists(place))
        place.parent.mkdir(parents=True, exist_ok=True)
        (self.folder / unit).rename(place)
        _log.warning(
            f"{self.folder / unit} had changed since segkit wrote it. Your version is now {place}."
        )

    def _replace(
        self, found: Mapping[str, str | None], files: Mapping[str, StoredFile], record: _Record
    ) -> None:
        """The record allows both versions meanwhile, so a killed run leaves no seeming edit."""
        new = {name: files[name] for name in found if name in files}
        both = {name: [*record.get(name, ()), stored.checksum] for name, stored in new.items()}
        self._write_record(record | both)
        for name, stored in new.items():
            if found[name] != stored.checksum:
                with new_file(self.folder / name) as draft:
                    _copy(stored.path, draft)
        for name in found.keys() - new.keys():
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # A folder that still holds something stays.
                os.removedirs((self.folder / name).parent)
        others = {name: checksums for name, checksums in record.items() if name not in found}
        self._write_record(others | {name: [stored.checksum] for name, stored in new.items()})


def _is_inside(name: object) -> bool:
    path = PurePosixPath(str(name))
    return not path.is_absolute() and ".." not in path.parts


def _by_unit(names: list[str]) -> dict[str, list[str]]:
    """A model's files are of no use apart, so they are kept together. Other files stand alone."""
    units: dict[str, list[str]] = {}
    for name in names:
        unit = "/".join(name.split("/")[:2]) if name.startswith("models/") else name
        units.setdefault(unit, []).append(name)
    return units


def _copy(stored: Path, path: Path) -> None:
    """A model's arrays are large and nobody edits them, so they share the store's disk space."""
    if stored.suffix == ".npy":
        with suppress(OSError):  # Some file systems have no hard links.
            path.hardlink_to(stored)
            return
    shutil.copy2(stored, path)
