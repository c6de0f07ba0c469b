"""JSON and NumPy files, which open without running code."""

import json
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segkit.errors import SegkitError
from segkit.storage.drafts import new_file

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ONE_HEADER_AT_A_TIME = threading.Lock()
"""numpy reads an array's header with Python's parser, which in 3.11 can fail in two threads."""


def damaged(path: Path, reason: object) -> SegkitError:
    return SegkitError(f"{path} is missing or damaged ({reason}). Copy or make it again.")


def write_json(path: Path, content: object) -> None:
    with new_file(path) as draft:
        text = json.dumps(content, ensure_ascii=False, indent=1) + "\n"
        draft.write_text(text, "utf-8", newline="\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def write_packed_json(path: Path, content: object) -> None:
    """For much data that only segkit reads. The path's ending names the compression."""
    from xopen import xopen

    with xopen(path, "wb", threads=0) as file:
        file.write(json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())


def read_packed_json(path: Path) -> Any:
    from xopen import xopen

    with xopen(path, "rb", threads=0) as file:
        return json.loads(file.read())


def save_arrays(folder: Path, arrays: Mapping[str, "NDArray[Any]"]) -> None:
    """Write each array to `folder` as NAME.npy."""
    import numpy as np  # Commands that meet no array start sooner without it.

    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(array), allow_pickle=False)


def load_arrays(folder: Path, *names: str) -> list["NDArray[Any]"]:
    """Map the named arrays into memory.

    They are copy-on-write rather than read-only, because numba would compile every kernel a
    second time for read-only arrays.
    """
    import numpy as np

    arrays = []
    for name in names:
        path = folder / f"{name}.npy"
        try:
            with _ONE_HEADER_AT_A_TIME:
                arrays.append(np.asarray(np.load(path, mmap_mode="c", allow_pickle=False)))
        except Exception as error:  # numpy parses the header as Python, with all its errors.
            raise damaged(path, error) from error
    return arrays
