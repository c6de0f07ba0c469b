"""Runs stages on a `dask.distributed` cluster whose workers see the store under the same path."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.experiment.context import Context, Finished
from segkit.experiment.progress import StageProgress, named_failure
from segkit.experiment.stage import Stage
from segkit.experiment.store import Store
from segkit.memory import Memory, allowed_memory
from segkit_decoder.parallel import in_order, thread_count
from segkit_decoder.resources import Item, Result, Shared

_CONNECT_SECONDS = 10

_Outcome = tuple[dict[str, Finished], float | None]
"""A stage's output with those of all that led to it, and its seconds if it had to run."""


class WorkerLimits(NamedTuple):
    """For each stage. By default, a worker's stages share its cores, and may use its memory."""

    threads: int | None
    memory: Memory


def compute_on_cluster(
    address: str,
    stages: list[Stage],
    store: Store,
    context: Context,
    limits: WorkerLimits,
    progress: StageProgress,
) -> None:
    """`stages` come after their needs."""
    if not find_spec("distributed"):
        raise SegkitError("--scheduler needs a further package: pip install distributed")
    import distributed

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SegkitError(
            f"No scheduler answers at {address} ({error}). Give the address that `dask scheduler` "
            "prints, such as tcp://HOST:8786."
        ) from error
    at_start = replace(context, finished=dict(context.finished))
    with client, progress:
        if not client.nthreads():
            logging.getLogger("segkit").info("The cluster has no worker yet. Waiting for one.")
        futures: dict[str, Any] = {}
        for stage in stages:
            needs = [futures[need.id] for need in stage.needs if need.id in futures]
            arguments = stage, store, at_start, limits, *needs
            futures[stage.id] = client.submit(_work, *arguments, pure=False)
        by_future = dict(zip(futures.values(), stages, strict=True))
        for future in distributed.as_completed(by_future, loop=client.loop):
            try:
                finished, seconds = future.result()
            except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
                raise SegkitError(
                    f'The cluster gave up before the stage "{by_future[future].title}": {error}\n'
                    "Check the scheduler and the workers' memory. The same command resumes."
                ) from error
            context.finished.update(finished)
            progress.report(by_future[future].title, seconds)


def _work(
    stage: Stage, store: Store, context: Context, limits: WorkerLimits, *needs: _Outcome
) -> _Outcome:
    import distributed

    worker = distributed.get_worker()
    threads = limits.threads or max(1, thread_count(None) // worker.state.nthreads)
    memory = allowed_memory(limits.memory or worker.memory_manager.memory_limit or None)
    with named_failure(stage.title):
        if not store.root.is_dir():
            raise SegkitError(f"a worker cannot see {store.root}. Use a folder that all share.")
        if not stage.has_this_code():
            raise SegkitError("a worker has another version of segkit. Install the same on all.")
        known = dict(context.finished)
        for finished, _ in needs:
            known.update(finished)
        known[stage.id], seconds = store.fetch(
            stage,
            replace(context, threads=threads, memory=memory, cluster=_Workers(), finished=known),
        )
        return known, seconds


class _Workers:
    """The cluster as a running stage sees it."""

    _has_left_its_thread = False

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        import distributed

        if not self._has_left_its_thread:  # The tasks may need it.
            distributed.secede()
            self._has_left_its_thread = True
        client = distributed.get_client()

        def sent(content: object, **options: bool) -> Any:
            return client.scatter(_Parcel(content), hash=False, direct=True, **options)

        common = sent((task, shared), broadcast=True)
        slots = sum(client.nthreads().values())
        yield from in_order(
            lambda item: client.submit(_run_task, common, sent(item), pure=False), items, 2 * slots
        )


class _Parcel:
    """dask does not look inside it for tasks of its own."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _run_task(common: _Parcel, item: _Parcel) -> Any:
    task, shared = common.content
    return task(shared, item.content)
