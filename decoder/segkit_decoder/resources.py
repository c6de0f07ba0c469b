"""What a long job may use: threads or a cluster, memory, and a folder for what does not fit.

Work is cut by the size of the text alone, so no result depends on any of them.
"""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.parallel import stream_threads

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Cluster(Protocol):
    """Other processes, which get each task with its arguments as a pickle."""

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]: ...


@dataclass
class Resources:
    threads: int | None = None
    spare_bytes: float = np.inf
    """The memory in which results may wait for a later step. Others wait on disk."""
    folder: Path | None = None
    """For those. By default, the system's folder for temporary files."""
    cluster: Cluster | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """`task(shared, item)` for each item, in order. Only a few items are taken ahead."""
        if self.cluster:
            return self.cluster.map(task, shared, items)
        return stream_threads(partial(task, shared), items, self.threads)

    def reserve(self, size: int) -> bool:
        """Take so many of the spare bytes, if they are there."""
        with self._lock:
            fits = size <= self.spare_bytes
            if fits:
                self.spare_bytes -= size
        return fits

    def release(self, size: int) -> None:
        with self._lock:
            self.spare_bytes += size

    def scratch_file(self) -> IO[bytes]:
        """It has no name, so even a killed job leaves nothing behind."""
        return tempfile.TemporaryFile(dir=self.folder)

    def parked(self, array: NDArray[Any]) -> NDArray[Any]:
        """A finished array. Without spare memory, it is mapped from a file until it is read."""
        if not array.size or self.reserve(array.nbytes):
            return array
        with self.scratch_file() as file:
            array.tofile(file)
            return np.asarray(np.memmap(file, array.dtype, "c", shape=array.shape))
