"""Runs stages on a `dask.distributed` cluster whose workers see the store under the same path."""

import logging
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.context import Context, Finished
from segkit.experiment.progress import StageProgress, named_failure
from segkit.experiment.stage import Stage
from segkit.experiment.store import Store
from segkit_decoder.parallel import thread_count

_CONNECT_SECONDS = 10

_Outcome = tuple[dict[str, Finished], float | None]
"""A stage's output with those of all that led to it, and its seconds if it had to run."""


def compute_on_cluster(
    address: str,
    stages: list[Stage],
    store: Store,
    context: Context,
    threads: int | None,
    progress: StageProgress,
) -> None:
    """`stages` come after their needs. Without `threads`, a worker's stages share its cores."""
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
            arguments = stage, store, at_start, threads, *needs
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
    stage: Stage, store: Store, context: Context, threads: int | None, *needs: _Outcome
) -> _Outcome:
    import distributed

    share = threads or max(1, thread_count(None) // distributed.get_worker().state.nthreads)
    with named_failure(stage.title):
        if not store.root.is_dir():
            raise SegkitError(f"a worker cannot see {store.root}. Use a folder that all share.")
        if not stage.has_this_code():
            raise SegkitError("a worker has another version of segkit. Install the same on all.")
        known = dict(context.finished)
        for finished, _ in needs:
            known.update(finished)
        known[stage.id], seconds = store.fetch(
            stage, replace(context, threads=share, finished=known)
        )
        return known, seconds
