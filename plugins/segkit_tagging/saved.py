"""Saved arrays are checked as they open, because kernels trust them."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import segkit


def require(condition: object, folder: Path) -> None:
    if not condition:
        raise segkit.SegkitError(f"The model in {folder} is damaged. Copy or fit it again.")


def load_checked(folder: Path, **forms: str) -> list[NDArray[Any]]:
    """The named arrays. A form is a type and the names of its axes, as in "float16 key label".

    Axes of one name must be equally long, and no number may be infinite or undefined.
    """
    arrays = segkit.load_arrays(folder, *forms)
    sizes: dict[str, int] = {}
    for array, (kind, *axes) in zip(arrays, map(str.split, forms.values()), strict=True):
        require(
            array.dtype == kind and array.ndim == len(axes) and array.flags.c_contiguous, folder
        )
        expected = tuple(map(sizes.setdefault, axes, array.shape))
        require(array.shape == expected and np.isfinite(array).all(), folder)
    return arrays


def is_sorted(keys: NDArray[Any]) -> bool:
    return bool((keys[:-1] <= keys[1:]).all())
