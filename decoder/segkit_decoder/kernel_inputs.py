"""All that goes into a kernel's machine code.

numba freezes the functions and constants that a kernel names into its code. They are found here
as numba finds them, by following the names in its bytecode. So it does not matter how they were
imported, or whether a constant was computed or read from a file.
"""

import functools
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_KNOWN_BY_VERSION = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}


def describe_inputs(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """Plain values that change whenever `value`, or anything that it uses, changes."""
    if isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from describe_inputs(item, seen)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, EnumMeta):
        yield list(value.__members__.items())
    elif isinstance(value, type):
        yield value.__qualname__, getattr(value, "_fields", None)
        yield getattr(value, "_field_defaults", None)
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif callable(value) and _package(value) in _KNOWN_BY_VERSION:
        yield getattr(value, "__name__", None) or str(value)
    elif hasattr(value, "__wrapped__"):  # numba's decorators keep the function there.
        yield sorted(getattr(value, "targetoptions", {}).items())
        yield from describe_inputs(value.__wrapped__, seen)
    elif isinstance(value, FunctionType):
        yield from _describe_function(value, seen)
    else:
        yield value


def describe_type(numba_type: Any) -> object:
    """A type's name lacks the fields of a named tuple, although their order is compiled in."""
    members = [describe_type(member) for member in getattr(numba_type, "types", ())]
    return str(numba_type), getattr(numba_type, "fields", None), members


def _package(function: Any) -> str:
    return str(getattr(function, "__module__", None) or "builtins").partition(".")[0]


def _describe_function(function: FunctionType, seen: set[FunctionType]) -> Iterator[object]:
    yield function.__qualname__
    if function in seen:
        return
    seen.add(function)
    # An implementation given by numba's `overload` is not named, but stands in the same file.
    yield _source(function.__code__.co_filename)
    yield from describe_inputs(function.__defaults__, seen)
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    for code in _with_inner_code(function.__code__):
        constants = tuple(one for one in code.co_consts if not isinstance(one, CodeType))
        yield code.co_code, code.co_names
        yield from describe_inputs(constants, seen)
        for value in _named_values(code.co_names, function.__globals__, enclosed):
            yield from describe_inputs(value, seen)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _named_values(names: tuple[str, ...], scope: dict[str, Any], enclosed: list[Any]) -> list[Any]:
    """The values of these names, also as attributes of the modules among them."""
    values = enclosed + [scope[name] for name in names if name in scope]
    searched = set()
    for value in values:  # The list grows as modules are met.
        if isinstance(value, ModuleType) and value not in searched:
            searched.add(value)
            if value.__name__.partition(".")[0] not in _KNOWN_BY_VERSION:
                values += [getattr(value, name) for name in names if hasattr(value, name)]
    return values


@functools.cache
def _source(file: str) -> bytes:
    with suppress(OSError):
        return Path(file).read_bytes()
    return b""
