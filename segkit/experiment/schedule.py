"""Runs stages as a dask graph in this process, within the threads and the memory."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import dask.threaded

from segkit.experiment.context import Context
from segkit.experiment.progress import StageProgress, named_failure
from segkit.experiment.stage import Stage
from segkit.experiment.store import Store
from segkit.memory import PROGRAM_BYTES


class _Share(NamedTuple):
    threads: int
    memory: int


def compute_here(
    stages: list[Stage], store: Store, context: Context, progress: StageProgress
) -> None:
    """Compute `stages`, whose other needs are finished, on `context.threads` threads in all."""
    machine = _Machine(stages, context.threads, context.memory - PROGRAM_BYTES)
    with progress:

        def run(stage: Stage, *_needs: None) -> None:
            with (
                machine.share(stage, stage.memory(context)) as share,
                progress.running(stage.title),
                named_failure(stage.title),
            ):
                finished, seconds = store.fetch(
                    stage,
                    replace(context, threads=share.threads, memory=PROGRAM_BYTES + share.memory),
                )
            context.finished[stage.id] = finished
            progress.report(stage.title, seconds)

        graph: dict[str, Any] = {
            stage.id: (partial(run, stage), *machine.unfinished_needs(stage)) for stage in stages
        }
        pool = ThreadPoolExecutor(context.threads)
        try:
            dask.threaded.get(graph, list(graph), pool=pool)
        except Exception:
            pool.shutdown()  # The stages beside a failed one finish, and are kept.
            raise
        pool.shutdown()


class _Machine:
    """Gives all threads to a stage that runs alone, and one to each when many can run.

    A stage waits while the running ones are expected to need the memory that it would.
    """

    def __init__(self, stages: list[Stage], threads: int, memory: int) -> None:
        self._threads, self._memory = threads, memory
        self._waiting = {stage.id: stage for stage in stages}
        self._unfinished = set(self._waiting)
        self._changed = threading.Condition()

    def unfinished_needs(self, stage: Stage) -> list[str]:
        return [need.id for need in stage.needs if need.id in self._unfinished]

    def _can_start(self, memory: int) -> bool:
        none_runs = len(self._waiting) == len(self._unfinished)
        return none_runs or (self._threads > 0 and memory <= self._memory)

    @contextmanager
    def share(self, stage: Stage, memory: int) -> Iterator[_Share]:
        with self._changed:
            self._changed.wait_for(lambda: self._can_start(memory))
            ready = sum(not self.unfinished_needs(other) for other in self._waiting.values())
            fitting = max(1, self._memory // max(memory, 1))
            threads = max(1, self._threads // min(ready, fitting))
            # A stage gets its threads' share of the memory, or what it needs if that is more.
            memory = min(max(memory, self._memory * threads // self._threads), self._memory)
            self._threads -= threads
            self._memory -= memory
            del self._waiting[stage.id]
        try:
            yield _Share(threads, memory)
        finally:
            with self._changed:
                self._threads += threads
                self._memory += memory
                self._unfinished.remove(stage.id)
                self._changed.notify_all()
