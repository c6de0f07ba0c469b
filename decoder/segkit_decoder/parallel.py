"""The thread pool under which kernels run."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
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


def stream_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> Iterator[Result]:
    """As `map_threads`, for items and results that do not all fit in memory at once."""
    workers, remaining = thread_count(threads), iter(items)
    first = list(islice(remaining, 2))
    if workers == 1 or len(first) < 2:
        yield from map(function, chain(first, remaining))
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from in_order(
            lambda item: pool.submit(function, item), chain(first, remaining), workers
        )


def in_order(
    submit: Callable[[Item], "Future[Result]"], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """The items' results. One item more than there are workers is under way at a time."""
    running: deque[Future[Result]] = deque()
    for item in items:
        running.append(submit(item))
        if len(running) > workers:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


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
