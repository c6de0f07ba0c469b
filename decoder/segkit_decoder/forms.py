"""Kernels trust their arrays, so each array from a file is first checked for its type and shape."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray


def have_forms(arrays: Iterable[NDArray[Any]], *forms: str, **lengths: int) -> bool:
    """A form is a type and the names of its axes, as in "float16 key label".

    Axes of one name must be equally long, and as long as `lengths` says, if it names them.
    """
    for array, form in zip(arrays, forms, strict=True):
        dtype, *axes = form.split()
        if array.dtype != dtype or array.ndim != len(axes) or not array.flags.c_contiguous:
            return False
        if array.shape != tuple(map(lengths.setdefault, axes, array.shape)):
            return False
    return True
