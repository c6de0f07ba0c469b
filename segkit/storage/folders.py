"""Folders with a manifest, which gives their kind, their format and their files' checksums."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from segkit.errors import SegkitError
from segkit.storage.checksums import file_checksum, json_checksum
from segkit.storage.drafts import draft_beside, entries_of, files_under, replace_folder
from segkit.storage.files import damaged, read_json, write_json
from segkit.storage.formats import FIRST_WITH_CHECKSUMS, Format

MANIFEST = "segkit.json"

Manifest = dict[str, Any]


def write_manifest(folder: Path, format: Format, **details: object) -> None:
    content = {"kind": format.kind, "format": format.version, **details}
    write_json(folder / MANIFEST, content | {"checksum": json_checksum(content)})


def read_manifest(folder: str | os.PathLike[str], format: Format) -> Manifest:
    """The manifest of a folder in this format or an older one. Its other files are not read."""
    path = Path(folder, MANIFEST)
    if not path.is_file():
        reason = f"it has no {MANIFEST}" if Path(folder).exists() else "it does not exist"
        raise SegkitError(f"{folder} is not a segkit {format.kind}: {reason}. Check the path.")
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise damaged(path, "no format version")
    if manifest.get("kind") != format.kind:
        raise SegkitError(
            f"{folder} holds a segkit {manifest.get('kind')}, not a segkit {format.kind}."
        )
    format.check_version(manifest["format"], folder)
    if manifest["format"] >= FIRST_WITH_CHECKSUMS or "checksum" in manifest:
        recorded = manifest.pop("checksum", None)
        if recorded != json_checksum(manifest):
            raise damaged(path, "it has changed since segkit wrote it")
    return manifest


def open_folder(folder: str | os.PathLike[str], format: Format) -> Manifest:
    """The manifest of a folder whose files are all as they were written."""
    manifest = read_manifest(folder, format)
    for name, recorded in manifest.get("checksums", {}).items():
        path = Path(folder, name)
        if not path.is_file() or file_checksum(path) != recorded:
            raise damaged(path, "it is not what segkit wrote")
    return manifest


def check_replaceable(folder: str | os.PathLike[str], format: Format) -> None:
    """Refuse an output folder that holds anything that the user would lose. Call it before work."""
    path = Path(folder)
    if not path.exists() or (path.is_dir() and not entries_of(path)):
        return
    manifest = read_json(path / MANIFEST) if (path / MANIFEST).is_file() else None
    if not isinstance(manifest, dict) or manifest.get("kind") != format.kind:
        raise SegkitError(
            f"{folder} exists and is not a segkit {format.kind}. Choose another folder."
        )
    if added := _added_files(path):
        raise SegkitError(
            f"{folder} also holds {added[0]}, which segkit did not write and would lose. "
            "Move it, or choose another folder."
        )
    if format.keeps_edits:
        for name, recorded in manifest.get("checksums", {}).items():
            if (path / name).is_file() and file_checksum(path / name) != recorded:
                raise SegkitError(
                    f"{path / name} has changed since segkit wrote it, and the change would be "
                    "lost. Move or delete it, or choose another folder."
                )


def _added_files(folder: Path) -> list[str]:
    """Those that the manifest does not list. Format 1 lists the top level only."""
    manifest = read_json(folder / MANIFEST)
    listed, checked = {MANIFEST, *manifest.get("files", ())}, manifest.get("checksums")
    added = []
    for entry in entries_of(folder):
        inner = []
        if entry.name not in listed:
            added.append(entry.name)
        elif (entry / MANIFEST).is_file():
            inner = _added_files(entry)
        elif entry.is_dir() and checked is not None:
            inner = [name for name in files_under(entry) if f"{entry.name}/{name}" not in checked]
        added += [f"{entry.name}/{name}" for name in inner]
    return added


def folder_checksums(folder: Path, format: Format) -> dict[str, str]:
    def is_checked(name: str) -> bool:
        top = name.partition("/")[0]
        return not any(fnmatchcase(top, pattern) for pattern in format.unchecked)

    return {name: file_checksum(folder / name) for name in files_under(folder) if is_checked(name)}


@contextmanager
def new_folder(folder: str | os.PathLike[str], format: Format, **details: object) -> Iterator[Path]:
    """Yield an empty draft folder, which gets a manifest and takes `folder`'s place at the end."""
    check_replaceable(folder, format)
    final = Path(folder).resolve()
    with draft_beside(final) as draft:
        draft.mkdir()
        yield draft
        files = [entry.name for entry in entries_of(draft)]
        checksums = folder_checksums(draft, format)
        write_manifest(draft, format, **details, files=files, checksums=checksums)
        replace_folder(draft, final)
