"""The user's cache folder, so that the install may be read-only. Its files can go at any time."""

import os
import time
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs

_DAY = 24 * 60 * 60
_UNUSED_DAYS = 30


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("SEGKIT_CACHE") or platformdirs.user_cache_dir("segkit"), name)


def read_entry(path: Path) -> bytes:
    """The entry's content, or nothing if it is missing. Reading it keeps it from being dropped."""
    content = b""
    with suppress(OSError):
        content = path.read_bytes()
        if time.time() - path.stat().st_mtime > _DAY:
            os.utime(path)
    return content


def write_entry(path: Path, content: bytes) -> None:
    """Store an entry whole, and drop those beside it that were not used for a month."""
    draft = path.with_name(f"{uuid.uuid4().hex}.partial")
    with suppress(OSError):  # Everything works without a writable cache, only more slowly.
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
        _drop_unused(path.parent)


def _drop_unused(folder: Path) -> None:
    oldest = time.time() - _UNUSED_DAYS * _DAY
    for path in sorted(folder.rglob("*"), reverse=True):
        with suppress(OSError):  # A folder stays while it holds something.
            if path.is_dir():
                path.rmdir()
            elif path.stat().st_mtime < oldest:
                path.unlink()
