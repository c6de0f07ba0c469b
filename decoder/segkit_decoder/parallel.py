"""The thread pool under which kernels run."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas_limits: list[Any] = []
_blas_lock = threading.Lock()


def thread_count(threads: int | None) -> int:
    """`threads`, or all the cores that this process may use."""
    if threads:
        return threads
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> list[Result]:
    """The results in order. Cut work by size, not by thread count, so results don't vary."""
    work = list(items)
    workers = min(thread_count(threads), len(work))
    if workers <= 1:
        return [function(item) for item in work]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, work))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On small matrices, a second pool of threads inside numpy only competes with this one.

    The limit is the whole process's, so the last thread to leave restores what the first found.
    """
    from threadpoolctl import threadpool_limits

    with _blas_lock:
        _blas_limits.append(threadpool_limits(1, "blas"))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()
