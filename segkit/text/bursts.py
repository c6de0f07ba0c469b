"""Reads as many lines at once as can be had without waiting."""

import threading
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, Queue

from segkit.text.paths import is_path, split_field
from segkit.text.reader import Source, read_batches

_PAUSE_SECONDS = 0.25


def read_bursts(source: Source, encoding: str, most_lines: int) -> Iterator[list[str]]:
    """A burst ends once it has `most_lines`, and where a pipe's writer pauses."""
    batches = read_batches(source, encoding)
    is_pipe = is_path(source) and not Path(split_field(source)[0]).is_file()
    burst: list[str] = []
    for batch in _with_pauses(batches) if is_pipe else batches:
        burst += batch
        if burst and (not batch or len(burst) >= most_lines):
            yield burst
            burst = []
    if burst:
        yield burst


def _with_pauses(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """The batches, with an empty one for each pause."""
    arrived: Queue[list[str] | Exception | None] = Queue(maxsize=2)

    def read() -> None:
        try:
            for batch in batches:
                arrived.put(batch)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            item = arrived.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield []
            item = arrived.get()
        if isinstance(item, Exception):
            raise item
        if item is None:
            return
        yield item
