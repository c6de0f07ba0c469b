"""The decorators of all numba code: compiled on first use, without the GIL, and cached on disk.

numba's own cache misses an edit to a callee in another file and ignores compiler settings. This
one is keyed on the source of the kernel's module and of the modules that it imports from.
"""

import functools
import hashlib
import importlib.util
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

widen = cast(Callable[[Any], int], numba.int64)
"""In a kernel, any integer as int64. A callee is compiled again for each other type or literal."""

_FROM_IMPORT = re.compile(rb"^from ([\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """A function that Python may call, and that may allocate arrays."""
    dispatcher = _compiled(function, _nrt=True)
    if _source(function.__module__):
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """A part of a kernel, compiled without reference counting, the main cost of passing arrays.

    Only kernels and other steps may call it, and it can neither allocate nor return an array.
    """
    return cast(Function, _compiled(function, _nrt=False, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """A small `step` that is compiled into each of its callers."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, _compiled(function, **options))


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)


@functools.cache
def _source(module: str) -> bytes:
    path = getattr(sys.modules.get(module), "__file__", None)
    return Path(path).read_bytes() if path and Path(path).is_file() else b""


@functools.cache
def _fingerprint(module: str) -> str:
    own_packages = ("segkit", module.partition(".")[0])
    modules = [module]
    for importer in modules:
        for written in _FROM_IMPORT.findall(_source(importer)):
            name = importlib.util.resolve_name(written.decode(), sys.modules[importer].__package__)
            if name.startswith(own_packages) and name not in modules:
                modules.append(name)
    settings = f"{module} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    return hashlib.sha256(b"\0".join([settings, *map(_source, modules)])).hexdigest()[:20]


@functools.cache
def _announce() -> None:
    logging.getLogger("segkit").info(
        "Compiling kernels for this machine. This happens once: later runs start at once."
    )


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Keeps compiled code in the user's cache folder, so that the install may be read-only."""

    def __init__(self, function: Any) -> None:
        self._py_file = function.__code__.co_filename
        self._line = function.__code__.co_firstlineno
        self._fingerprint = _fingerprint(function.__module__)

    @classmethod
    def from_function(cls, function: Any, _file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        root = os.environ.get("SEGKIT_CACHE") or platformdirs.user_cache_dir("segkit")
        return str(Path(root, "kernels", self._fingerprint))

    def get_source_stamp(self) -> str:
        return self._fingerprint

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own method first imports all of its compiler, which takes a third of a second.
        rtsys.initialize(context)
        found = None
        with suppress(OSError):
            found = self._load_overload(signature, context)
        if found is None:
            _announce()
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # Without a writable cache, kernels still run.
            super().save_overload(signature, compiled)
