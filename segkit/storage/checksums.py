"""Checksums of bytes, of JSON values and of files. They notice accidents, not forgery."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path

import xxhash

_BLOCK_BYTES = 1 << 18
_LARGE_BYTES = 1 << 22
_FINE_TICK, _COARSE_TICK = 0.05, 2.0
"""In seconds. A file can change twice within one tick of its file system's clock."""


def checksum(content: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(content)


def json_checksum(value: object, *, sort_keys: bool = False) -> str:
    return checksum(json.dumps(value, sort_keys=sort_keys).encode())


def files_checksum(files: Iterable[Path]) -> str:
    return json_checksum(list(map(file_checksum, files)))


def file_checksum(path: Path) -> str:
    """A large file is read once for each change: the user's cache remembers the result."""
    status = path.stat()
    changed = max(status.st_mtime, status.st_ctime)
    tick = _COARSE_TICK if changed.is_integer() else _FINE_TICK
    if status.st_size < _LARGE_BYTES or time.time() - changed < tick:
        return _read_checksum(path)
    return _remembered_checksum(path, status)


def _read_checksum(path: Path) -> str:
    digest = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


def _remembered_checksum(path: Path, status: os.stat_result) -> str:
    from segkit_decoder.user_cache import cache_folder, read_entry, write_entry

    state = [status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    entry = cache_folder("checksums") / json_checksum(state)
    remembered, _, seal = read_entry(entry).partition(b" ")
    if seal == checksum(remembered).encode():
        return remembered.decode()
    found = _read_checksum(path)
    write_entry(entry, f"{found} {checksum(found.encode())}".encode())
    return found
