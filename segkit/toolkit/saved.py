"""Saved arrays are checked as they open, because kernels trust them."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit.errors import SegkitError
from segkit.storage.files import load_arrays
from segkit_decoder.forms import have_forms


def require(condition: object, folder: Path) -> None:
    """Refuse the model in `folder` as damaged, unless the condition holds."""
    if not condition:
        raise SegkitError(f"The model in {folder} is damaged. Copy or fit it again.")


def load_checked(folder: Path, **forms: str) -> list[NDArray[Any]]:
    """Load the named arrays, and refuse them unless they are finite and have these forms.

    A form is a type and the names of its axes, as in `weights="float32 key label"`. Axes of one
    name must be equally long.
    """
    arrays = load_arrays(folder, *forms)
    require(have_forms(arrays, *forms.values()), folder)
    require(all(np.isfinite(array).all() for array in arrays if array.dtype.kind == "f"), folder)
    return arrays


def is_sorted(keys: NDArray[Any]) -> bool:
    """Whether the keys are in ascending order."""
    return bool((keys[:-1] <= keys[1:]).all())
