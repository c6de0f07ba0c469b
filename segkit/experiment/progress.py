"""What a run shows on standard error while it works, and when a stage fails."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from segkit.errors import SegkitError

_log = logging.getLogger("segkit.stages")

_MILESTONES = ("train ", "tune ")
_SLOW_SECONDS = 5


class StageProgress(Progress):
    """Logs finished stages: training, tuning and slow ones at INFO, and the rest at DEBUG.

    A terminal also shows bars for the running ones.
    """

    def __init__(self, total: int) -> None:
        console = Console(stderr=True)
        super().__init__(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._total = total
        self._numbers = iter(range(1, total + 1))
        self._all = self.add_task(f"{total} stages", total=total)
        _log.info("Stages to compute: %d", total)

    @contextmanager
    def running(self, title: str) -> Iterator[None]:
        bar, start = self.add_task(title, total=None), time.perf_counter()
        try:
            yield
        finally:
            self.remove_task(bar)
        self.report(title, time.perf_counter() - start)

    def report(self, title: str, seconds: float) -> None:
        self.advance(self._all)
        notable = title.startswith(_MILESTONES) or seconds >= _SLOW_SECONDS
        level = logging.INFO if notable else logging.DEBUG
        _log.log(level, "[%d/%d] %s (%.1f s)", next(self._numbers), self._total, title, seconds)


@contextmanager
def named_failure(title: str) -> Iterator[None]:
    """Name the stage in its failure. What is not the input's fault keeps its traceback."""
    failed = f'The stage "{title}" failed'
    resume = "Finished stages are kept, and the same command resumes from them."
    try:
        yield
    except (SegkitError, OSError, MemoryError) as error:
        raise SegkitError(f"{failed}: {str(error) or 'Out of memory.'}\n{resume}") from error
    except Exception as error:
        error.add_note(f"{failed}. {resume}")
        raise
