"""Keeps Python's cycle collector away from text."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_PER_COLLECTION = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Text becomes millions of lists without cycles. Searching them for some is wasted time.

    The setting is the whole process's, so only the main thread changes it.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
