"""What a run shows on standard error while it works."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_log = logging.getLogger("segkit")


class StageProgress(Progress):
    """A logged line for each finished stage. A terminal also shows bars for the running ones."""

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
        self._finished = iter(range(1, total + 1))
        self._all = self.add_task(f"{total} stages", total=total)

    @contextmanager
    def running(self, title: str) -> Iterator[None]:
        bar, start = self.add_task(title, total=None), time.perf_counter()
        try:
            yield
        finally:
            self.remove_task(bar)
        self.advance(self._all)
        seconds = time.perf_counter() - start
        _log.info("[%d/%d] %s (%.1f s)", next(self._finished), self._total, title, seconds)
