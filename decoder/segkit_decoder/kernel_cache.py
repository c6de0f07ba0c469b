"""Compiled kernels on disk: a file for each kernel and signature, with a checksum.

numba's own cache misses an edit to a callee or a constant in another file, and aborts the process
on a damaged entry. This one takes its place. It needs four of numba's private names, all in this
file: `Dispatcher._cache`, `CompileResult._reduce` and `._rebuild`, and `rtsys.initialize`.
"""

import functools
import hashlib
import logging
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from segkit_decoder.kernel_inputs import describe_inputs, describe_type
from segkit_decoder.user_cache import cache_folder, read_entry, write_entry

_LOCK_SECONDS = 30


class KernelCache:
    """An entry's name says which kernel it is. A new version of the kernel replaces the old."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    @classmethod
    def attach(cls, dispatcher: Any) -> None:
        """A kernel that has no source file, as in a notebook, is not cached."""
        module = sys.modules.get(getattr(dispatcher, "__module__", ""))
        if hasattr(dispatcher, "py_func") and getattr(module, "__file__", None):
            dispatcher._cache = cls(dispatcher)

    @property
    def cache_path(self) -> Path:
        return cache_folder("kernels")

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, or None if it is missing, outdated or damaged."""
        seal, _, payload = read_entry(self._entry(signature, context)).partition(b"\n")
        if seal != self._seal(signature, payload):
            _announce()
            return None
        # numba's own cache refreshes the whole context here, which takes a third of a second.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        import filelock  # Importing it would slow the start of commands that compile nothing.

        if compiled.lifted or compiled.library.has_dynamic_globals:
            return  # The code holds addresses of this process.
        payload = dumps(compiled._reduce())
        entry = self._entry(signature, compiled.target_context)
        lock = filelock.FileLock(cache_folder("kernels.lock"), timeout=_LOCK_SECONDS)
        with suppress(OSError, NotImplementedError), lock:
            write_entry(entry, self._seal(signature, payload) + b"\n" + payload)

    def flush(self) -> None:
        """numba calls this on `recompile`. The seal makes it needless."""

    def _entry(self, signature: Any, context: Any) -> Path:
        function = self._dispatcher.py_func
        machine = sys.implementation.cache_tag, context.codegen().magic_tuple()
        versions = [library.__version__ for library in (numba, llvmlite, np)]
        settings = numba.config.BOUNDSCHECK, numba.config.OPT
        place = function.__code__.co_filename, function.__qualname__
        name = _digest([machine, versions, settings, place, list(map(str, signature))])
        return self.cache_path / f"{function.__name__}-{name[:20]}"

    def _seal(self, signature: Any, payload: bytes) -> bytes:
        """A hash of the stored code together with all that it was compiled from."""
        types = list(map(describe_type, signature))
        inputs = describe_inputs(self._dispatcher, set())
        return _digest([payload, self._dispatcher.__module__, types, *inputs]).encode()


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()


@functools.cache
def _announce() -> None:
    logging.getLogger("segkit").info(
        "Compiling kernels for this machine. This happens once: later runs start at once."
    )
