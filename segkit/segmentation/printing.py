"""Keeps what plugins print out of standard output, where it would pass for a line of results."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_saved_streams: list[TextIO] = []
_lock = threading.Lock()


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """The stream is the whole process's, so the last thread to leave restores the first one's."""
    with _lock:
        _saved_streams.append(sys.stdout)
        sys.stdout = sys.stderr
    try:
        yield
    finally:
        with _lock:
            sys.stdout = _saved_streams.pop()
