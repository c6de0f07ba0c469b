"""Segments a long text batch by batch. Segmenters hold the GIL, so a large text gets processes."""

import functools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import BATCH_LINES
from segkit_decoder.parallel import in_order, thread_count
from segkit_decoder.resources import Item, Resources, Result, Shared

_LEAST_LINES_FOR_PROCESSES = 100_000
"""On fewer, starting them takes as long as they save."""
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}
"""A worker's caches of words grow to their limit, which loky would take for a leak."""


Task = Callable[[Preprocessor, Sequence[str], int], Result]
"""It gets a batch's lines, and the number of the first."""


def map_batches(
    task: Task[Result],
    preprocessor: Preprocessor,
    lines: Sequence[str],
    resources: Resources,
) -> Iterator[Result]:
    """The task's result for each batch, of which there is at least one. The task must pickle."""
    starts = range(0, max(len(lines), 1), BATCH_LINES)
    batches = ((lines[start : start + BATCH_LINES], start + 1) for start in starts)
    workers = thread_count(resources.threads)
    is_worth_it = len(lines) >= _LEAST_LINES_FOR_PROCESSES and (resources.cluster or workers > 1)
    # Only a built-in segmenter is sure to open from its folder as it is now.
    if not (is_worth_it and preprocessor.is_built_in):
        yield from (task(preprocessor, *batch) for batch in batches)
        return
    with tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=resources.folder) as draft:
        folder = Path(draft, "segmenter").absolute()
        preprocessor.save(folder)
        pool = resources.cluster or _Processes(workers)
        yield from pool.map(_with_saved, (task, folder), batches)


def _with_saved(shared: tuple[Task[Result], Path], batch: tuple[Sequence[str], int]) -> Result:
    task, folder = shared
    return task(_opened(folder), *batch)


@functools.lru_cache(maxsize=1)
def _opened(folder: Path) -> Preprocessor:
    return Preprocessor.load(folder, threads=1)


class _Processes(NamedTuple):
    """Unlike those of `multiprocessing`, they do not run the user's script a second time."""

    workers: int

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        from loky import ProcessPoolExecutor

        with ProcessPoolExecutor(self.workers, env=_NO_RESTARTS) as pool:
            yield from in_order(functools.partial(pool.submit, task, shared), items, self.workers)
