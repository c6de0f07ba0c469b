import os
import time

import numpy as np
import pytest

import segkit
from segkit import SegkitError, load_arrays
from segkit.storage import checksums
from segkit.storage.folders import new_folder, open_folder
from segkit.storage.formats import Format


def write(folder, text, kind="thing", version=2):
    with new_folder(folder, Format(kind, version)) as draft:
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
    write(tmp_path / "out", "", version=3)
    with pytest.raises(SegkitError, match="Upgrade segkit"):
        open_folder(tmp_path / "out", Format("thing", 2))


def test_pickled_arrays_are_never_opened(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}], object))
    with pytest.raises(SegkitError, match="damaged"):
        load_arrays(tmp_path, "a")


def test_a_file_managers_files_are_ignored_and_a_killed_save_is_cleared(tmp_path):
    killed = [tmp_path / ".out.1a2b3c4d.partial", tmp_path / ".out.1a2b3c4d-99999999.partial"]
    running = tmp_path / f".out.1a2b3c4d-{os.getppid()}.partial"
    for folder in (tmp_path / "out", running, *killed):
        folder.mkdir()
        (folder / ".DS_Store").touch()
    for text in ("first", "second"):
        write(tmp_path / "out", text)
        (tmp_path / "out" / "Thumbs.db").touch()
    assert open_folder(tmp_path / "out", Format("thing", 2))["files"] == ["data"]
    assert sorted(tmp_path.iterdir()) == [running, tmp_path / "out"]


def test_an_edited_result_or_a_file_in_a_subfolder_is_not_replaced(tmp_path):
    segkit.corpus_clean(["a"], ["b"], tmp_path / "clean")
    (tmp_path / "clean/source").write_text("mine")
    with pytest.raises(SegkitError, match="source has changed since segkit wrote it"):
        segkit.corpus_clean(["a"], ["b"], tmp_path / "clean")
    segkit.train(["a"], ["b"], tmp_path / "model")
    (tmp_path / "model/source-1/1/notes").write_text("mine")
    with pytest.raises(SegkitError, match="also holds source-1/1/notes"):
        segkit.train(["a"], ["b"], tmp_path / "model")


def test_a_large_file_is_read_once_for_each_change(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGKIT_CACHE", str(tmp_path / "cache"))
    reads, read = [], checksums._read_checksum
    monkeypatch.setattr(checksums, "_read_checksum", lambda path: reads.append(1) or read(path))
    path, found = tmp_path / "large", []
    for byte in b"ab":
        path.write_bytes(bytes([byte]) * 5_000_000)
        os.utime(path, (0.5, 0.5))  # Neither the size nor the date shows the change.
        time.sleep(2.1 if path.stat().st_ctime.is_integer() else 0.1)
        found += [checksums.file_checksum(path) for _ in range(3)]
    assert len(reads) == len(set(found)) == 2
