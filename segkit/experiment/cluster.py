"""Runs stages on a `dask.distributed` cluster whose workers see the store under the same path."""

import logging
import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.progress import StageProgress, named_failure
from segkit.experiment.stage import Stage, file_digest
from segkit.experiment.store import Store, read_timing
from segkit.storage import new_file
from segkit.text.paths import is_path
from segkit_decoder.parallel import thread_count

_CONNECT_SECONDS = 10


def compute_on_cluster(
    address: str, stages: list[Stage], store: Store, context: Context, threads: int | None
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
    context = replace(context, plugins=[_shared(file, store) for file in context.plugins])
    with client, StageProgress(len(stages)) as progress:
        if not client.nthreads():
            logging.getLogger("segkit").info("The cluster has no worker yet. Waiting for one.")
        futures: dict[str, Any] = {}
        for stage in stages:
            needs = [futures[need.key] for need in stage.needs if need.key in futures]
            arguments = stage, store, context, threads, *needs
            futures[stage.key] = client.submit(_work, *arguments, pure=False)
        by_future = dict(zip(futures.values(), stages, strict=True))
        for future in distributed.as_completed(by_future, loop=client.loop):
            try:
                seconds = future.result()
            except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
                raise SegkitError(
                    f'The cluster gave up before the stage "{by_future[future].title}": {error}\n'
                    "Check the scheduler and the workers' memory. The same command resumes."
                ) from error
            progress.report(by_future[future].title, seconds)


def _shared(plugin: Any, store: Store) -> Any:
    """A plugin's file, copied to where the workers can read it."""
    if not is_path(plugin):
        return plugin
    copy = store.root / "plugins" / file_digest(Path(plugin))[:20] / Path(plugin).name
    with new_file(copy) as draft:
        shutil.copyfile(plugin, draft)
    return copy


def _work(
    stage: Stage, store: Store, context: Context, threads: int | None, *_needs: float
) -> float:
    import distributed

    share = threads or max(1, thread_count(None) // distributed.get_worker().state.nthreads)
    with named_failure(stage.title):
        if not store.root.is_dir():
            raise SegkitError(f"a worker cannot see {store.root}. Use a folder that all share.")
        if not stage.has_this_code():
            raise SegkitError("a worker has another version of segkit. Install the same on all.")
        return read_timing(store.fetch(stage, replace(context, threads=share)))["seconds"]
