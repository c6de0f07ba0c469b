"""Files and folders are written as drafts, which take their final name by one rename."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT = re.compile(r"\.(?P<name>.+)\.[0-9a-f]+(?:-(?P<process>\d+))?\.partial")
_FILE_MANAGERS_FILES = {".DS_Store", "Thumbs.db", "desktop.ini", ".directory"}


def is_litter(path: Path) -> bool:
    """Whether it is a draft, or what a file manager leaves in any folder that it shows."""
    name = path.name
    return name in _FILE_MANAGERS_FILES or name.startswith("._") or bool(_DRAFT.fullmatch(name))


def entries_of(folder: Path) -> list[Path]:
    """What the folder holds apart from litter, by name."""
    return sorted(entry for entry in folder.iterdir() if not is_litter(entry))


def files_under(folder: Path) -> list[str]:
    """The files in the folder and its subfolders, as relative paths with slashes."""
    files = []
    for entry in entries_of(folder):
        if entry.is_dir():
            files += [f"{entry.name}/{name}" for name in files_under(entry)]
        else:
            files.append(entry.name)
    return files


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield an unused path next to `path`. Whatever lies there at the end is removed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(path)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}-{os.getpid()}.partial")
    try:
        yield draft
    finally:
        remove(draft)


def _clear_abandoned(path: Path) -> None:
    """Remove the drafts of `path` whose process was killed."""
    for name in os.listdir(path.parent):  # noqa: PTH208 (a Path for each entry is slow)
        draft = _DRAFT.fullmatch(name)
        if draft and draft["name"] == path.name and not _is_running(draft["process"]):
            remove(path.with_name(name))


def _is_running(process: str | None) -> bool:
    if process is None or int(process) == os.getpid():
        return process is not None
    import psutil

    return bool(psutil.pid_exists(int(process)))


@contextmanager
def new_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft's path; the draft becomes `path` when the block ends without an error."""
    final = Path(path).resolve()
    with draft_beside(final) as draft:
        yield draft
        draft.replace(final)


def replace_folder(draft: Path, final: Path) -> None:
    with draft_beside(final) as old:
        if final.exists():
            final.rename(old)
        draft.rename(final)
