"""How much memory a command may use."""

import math
from contextlib import suppress
from pathlib import Path

import psutil
import pydantic

from segkit.errors import SegkitError

Memory = str | int | None
"""A size such as "3G", or a number of bytes. None is all that is free."""

PROGRAM_BYTES = 350_000_000
"""What a process takes with its libraries and kernels, before any text."""
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def allowed_memory(memory: Memory) -> int:
    """In bytes: what was asked for, but no more than the machine or its container has free."""
    if memory is None:
        return _free_memory()
    try:
        return min(pydantic.TypeAdapter(pydantic.ByteSize).validate_python(memory), _free_memory())
    except pydantic.ValidationError as error:
        raise SegkitError(f"--memory is {memory!r}. Give a size, such as 3G or 800M.") from error


def _free_memory() -> int:
    """With what this process holds already."""
    free = int(psutil.virtual_memory().available + psutil.Process().memory_info().rss)
    for file in map(Path, _CONTAINER_LIMITS):
        with suppress(OSError, ValueError):  # Without a limit, the file is missing or says "max".
            free = min(free, int(file.read_text()))
    return free


def gigabytes(size: float) -> str:
    """Rounded up, so that a figure for what is needed is enough."""
    return f"{math.ceil(size / 1e7) / 100:g} GB"
