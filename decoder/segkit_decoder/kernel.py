"""The decorators of all numba code: compiled on first use, without the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from segkit_decoder.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

widen = cast(Callable[[Any], int], numba.int64)
"""In a kernel, any integer as int64. A callee is compiled again for each other type or literal."""


def kernel(function: Function) -> Function:
    """A function that Python may call, and that may allocate arrays."""
    dispatcher = _compiled(function, _nrt=True)
    KernelCache.attach(dispatcher)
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
