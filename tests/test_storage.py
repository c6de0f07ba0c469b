import numpy as np
import pytest

from segkit import SegkitError, load_arrays
from segkit.storage import new_folder, read_manifest


def write(folder, text, kind="thing", version=1):
    with new_folder(folder, kind, version) as draft:
        (draft / "data").write_text(text)


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    write(tmp_path / "out", "first")
    write(tmp_path / "out", "second")
    with pytest.raises(TypeError):
        write(tmp_path / "out", None)
    assert (tmp_path / "out" / "data").read_text() == "second"
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_other_folders_are_refused(tmp_path):
    write(tmp_path / "out", "first")
    for folder, kind in ((tmp_path, "thing"), (tmp_path / "out", "other")):
        with pytest.raises(SegkitError, match="Choose another folder"):
            write(folder, "second", kind)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    write(tmp_path / "out", "", version=2)
    with pytest.raises(SegkitError, match="Upgrade segkit"):
        read_manifest(tmp_path / "out", "thing", 1)


def test_pickled_arrays_are_never_opened(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}], object))
    with pytest.raises(SegkitError, match="damaged"):
        load_arrays(tmp_path, "a")
