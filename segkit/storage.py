"""Folders of arrays and JSON: written whole or not at all, and opened without running code."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segkit.errors import SegkitError

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANIFEST = "segkit.json"


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")


@contextmanager
def new_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft's path; the draft becomes `path` when the block ends without an error."""
    final = Path(path).resolve()
    draft = _beside(final)
    try:
        yield draft
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    with new_file(path) as draft:
        draft.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", "utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> SegkitError:
    return SegkitError(f"{path} is missing or damaged ({error}). Copy or make the folder again.")


def write_manifest(folder: Path, kind: str, version: int, **details: object) -> None:
    write_json(folder / MANIFEST, {"kind": kind, "format": version, **details})


def read_manifest(folder: str | os.PathLike[str], kind: str, version: int) -> dict[str, Any]:
    """The manifest of a folder that holds a `kind`, in format `version` or an older one."""
    path = Path(folder, MANIFEST)
    if not path.is_file():
        reason = f"it has no {MANIFEST}" if Path(folder).exists() else "it does not exist"
        raise SegkitError(f"{folder} is not a segkit {kind}: {reason}. Check the path.")
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise _damaged(path, ValueError("no format version"))
    if manifest.get("kind") != kind:
        raise SegkitError(f"{folder} holds a segkit {manifest.get('kind')}, not a segkit {kind}.")
    if manifest["format"] > version:
        raise SegkitError(
            f"{folder} has format {manifest['format']}, and this segkit reads up to {version}. "
            "Upgrade segkit."
        )
    return manifest


def check_replaceable(folder: str | os.PathLike[str], kind: str) -> None:
    """Refuse an output folder that holds anything but an earlier `kind`. Call it before work."""
    path = Path(folder)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    manifest = read_json(path / MANIFEST) if (path / MANIFEST).is_file() else None
    if not isinstance(manifest, dict) or manifest.get("kind") != kind:
        raise SegkitError(f"{folder} exists and is not a segkit {kind}. Choose another folder.")
    own = {MANIFEST, *manifest.get("files", ())}
    if others := sorted(entry.name for entry in path.iterdir() if entry.name not in own):
        raise SegkitError(
            f"{folder} also holds {others[0]}, which segkit did not write and would lose. "
            "Move it, or choose another folder."
        )


@contextmanager
def new_folder(
    folder: str | os.PathLike[str], kind: str, version: int, **details: object
) -> Iterator[Path]:
    """Yield an empty draft folder, which gets a manifest and takes `folder`'s place at the end."""
    check_replaceable(folder, kind)
    final = Path(folder).resolve()
    draft, old = _beside(final), _beside(final)
    draft.mkdir()
    try:
        yield draft
        files = sorted(entry.name for entry in draft.iterdir())
        write_manifest(draft, kind, version, **details, files=files)
        if final.exists():
            final.rename(old)
        draft.rename(final)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def save_arrays(folder: Path, arrays: Mapping[str, "NDArray[Any]"]) -> None:
    """Write each array to `folder` as NAME.npy."""
    import numpy as np  # Commands that meet no array start sooner without it.

    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(array), allow_pickle=False)


def load_arrays(folder: Path, *names: str) -> list["NDArray[Any]"]:
    """Map the named arrays into memory.

    They are copy-on-write rather than read-only, because numba would compile every kernel a
    second time for read-only arrays.
    """
    import numpy as np

    arrays = []
    for name in names:
        path = folder / f"{name}.npy"
        try:
            arrays.append(np.asarray(np.load(path, mmap_mode="c", allow_pickle=False)))
        except (OSError, ValueError, EOFError) as error:
            raise _damaged(path, error) from error
    return arrays


def content_hash(paths: Sequence[Path]) -> str:
    """Of these files, and of the files in these folders."""
    digest = hashlib.sha256()
    for path in paths:
        for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:20]
