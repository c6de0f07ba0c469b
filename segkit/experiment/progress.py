"""What a run shows on standard error while it works, and when a stage fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from segkit.errors import SegkitError

_log = logging.getLogger("segkit.stages")

_MILESTONES = ("train ", "tune ", "try ")
_SLOW_SECONDS = 5


class StageProgress(Progress):
    """Logs finished stages: training, tuning and slow ones at INFO, and the rest at DEBUG.

    A terminal also shows bars for the running ones. `quiet` is for stages that only run again to
    show whether their output has changed.
    """

    def __init__(self, total: int, *, quiet: bool = False) -> None:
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
        self._quiet = quiet
        if not quiet:
            _log.info("Stages to compute: %d", total)

    @contextmanager
    def running(self, title: str) -> Iterator[None]:
        bar = self.add_task(title, total=None)
        try:
            yield
        finally:
            self.remove_task(bar)

    def report(self, title: str, seconds: float | None) -> None:
        """Without `seconds`, the stage's inputs turned out to be unchanged, and it did not run."""
        self.advance(self._all)
        number = next(self._numbers)
        if seconds is None or self._quiet:
            _log.debug("Checked: %s", title)
            return
        notable = title.startswith(_MILESTONES) or seconds >= _SLOW_SECONDS
        level = logging.INFO if notable else logging.DEBUG
        _log.log(level, "[%d/%d] %s (%.1f s)", number, self._total, title, seconds)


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
