"""Runs the stages that the store lacks, as a dask graph in this process."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.progress import StageProgress
from segkit.experiment.store import Stage, Store, with_needs


def compute(goals: list[Stage], store: Store, context: Context) -> None:
    """Bring the goals into the store, on no more than `context.threads` threads at a time."""
    missing = with_needs(goals, skip=store.__contains__)
    if not missing:
        return
    import dask.threaded  # A finished run need not wait for this import.

    cores = _Cores(context.threads, missing)
    with StageProgress(len(missing)) as progress:

        def run(stage: Stage, *_needs: None) -> None:
            with cores.share(stage) as share, progress.running(stage.title), _named(stage):
                store.fetch(stage, replace(context, threads=share))

        graph: dict[str, Any] = {
            stage.key: (partial(run, stage), *cores.unfinished_needs(stage)) for stage in missing
        }
        pool = ThreadPoolExecutor(cores.free)
        try:
            dask.threaded.get(graph, list(graph), pool=pool)
        except Exception:
            pool.shutdown()  # The stages beside a failed one finish, and are kept.
            raise
        pool.shutdown()


@contextmanager
def _named(stage: Stage) -> Iterator[None]:
    """Name the stage in its failure. What is not the input's fault keeps its traceback."""
    failed = f'The stage "{stage.title}" failed'
    resume = "Finished stages are kept, and the same command resumes from them."
    try:
        yield
    except (SegkitError, OSError, MemoryError) as error:
        raise SegkitError(f"{failed}: {str(error) or 'Out of memory.'}\n{resume}") from error
    except Exception as error:
        error.add_note(f"{failed}. {resume}")
        raise


class _Cores:
    """Shares the threads among stages: all for one that runs alone, one each when many can."""

    def __init__(self, threads: int, stages: list[Stage]) -> None:
        self.free = threads
        self._waiting = {stage.key: stage for stage in stages}
        self._unfinished = set(self._waiting)
        self._changed = threading.Condition()

    def unfinished_needs(self, stage: Stage) -> list[str]:
        return [need.key for need in stage.needs if need.key in self._unfinished]

    @contextmanager
    def share(self, stage: Stage) -> Iterator[int]:
        with self._changed:
            self._changed.wait_for(lambda: self.free > 0)
            ready = sum(not self.unfinished_needs(other) for other in self._waiting.values())
            share = max(1, self.free // ready)
            self.free -= share
            del self._waiting[stage.key]
        try:
            yield share
        finally:
            with self._changed:
                self.free += share
                self._unfinished.remove(stage.key)
                self._changed.notify_all()
