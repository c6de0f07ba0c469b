"""Training within a budget. The sizes are scaled down, so that the sample is a large text."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import segkit
from segkit import memory
from segkit.experiment.cluster import _Workers
from segkit.translation import needs, pruning
from segkit.translation.settings import TrainingSettings
from segkit_decoder.resources import Resources

SAMPLE = Path(segkit.__file__).parent / "experiment" / "sample"
TEXT = SAMPLE / "train.ar", SAMPLE / "train.en"
SPLIT = {"segmenter": "crf", "target_segmenter": "bpe", "target_options": {"size": 300}}


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr("segkit_decoder.runs._LEAST_SHARD_TOKENS", 3000)
    monkeypatch.setattr("segkit_decoder.align.aligner._CHUNK_CELLS", 5000)
    monkeypatch.setattr("segkit_decoder.align.aligner._SHARD_CELLS", 30_000)
    monkeypatch.setattr("segkit_decoder.align.aligner._SMALL_CELLS", 50_000)
    monkeypatch.setattr("segkit.segmentation.batches.BATCH_LINES", 500)
    monkeypatch.setattr(pruning, "LARGE_TEXT", 0)


def trained_with(resources, folder, monkeypatch):
    monkeypatch.setattr(needs.Needs, "resources", lambda *_: resources)
    segkit.train(*TEXT, folder, **SPLIT)
    return files_of(folder)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*")}


def test_the_disk_and_processes_give_the_same_model_as_memory(large, tmp_path, monkeypatch):
    expected = trained_with(Resources(1), tmp_path / "memory", monkeypatch)
    monkeypatch.setattr("segkit.segmentation.batches._LEAST_LINES_FOR_PROCESSES", 1)
    assert trained_with(Resources(2, 0, tmp_path), tmp_path / "disk", monkeypatch) == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["disk", "memory"]


def test_two_workers_give_the_same_model_as_none(large, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = trained_with(Resources(1), tmp_path / "here", monkeypatch)
    monkeypatch.setattr("segkit.segmentation.batches._LEAST_LINES_FOR_PROCESSES", 1)
    local = {"processes": False, "n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    resources = Resources(1, 0, tmp_path, _Workers())
    monkeypatch.setattr(needs.Needs, "resources", lambda *_: resources)
    folder = tmp_path / "there"
    with distributed.Client(**local) as client, distributed.get_task_stream() as tasks:
        client.submit(lambda: repr(segkit.train(*TEXT, folder, **SPLIT))).result()
    assert files_of(folder) == expected
    assert len({task["worker"] for task in tasks.data if "run_task" in task["key"]}) == 2


def test_a_pruned_model_is_smaller_and_still_translates(large):
    pruned, whole = (segkit.train(*TEXT, keep_rare=keep) for keep in (False, True))
    assert len(pruned.engine.table.features) < len(whole.engine.table.features)
    for small, full in zip(
        pruned.engine.models.automata, whole.engine.models.automata, strict=True
    ):
        assert len(small) < len(full)
    assert pruned.translate(["أين الفندق؟"]) == ["Where is the hotel?"]


@pytest.mark.parametrize(
    ("size", "message"),
    [("100M", r"needs 0.3\d GB of memory, and may use 0.1 GB"), ("lots", "such as 3G")],
)
def test_too_little_memory_is_refused_with_the_figure(tmp_path, size, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.train(*TEXT, tmp_path / "model", memory=size)
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.demo(tmp_path / "demo", memory=size)
    assert not list(tmp_path.glob("model")) + list(tmp_path.glob("demo/store/segment-*"))


def test_a_full_disk_is_refused_with_the_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(segkit.SegkitError, match=r"needs .* on disk, and .* free"):
        segkit.train(*TEXT, tmp_path / "model")


def test_a_tight_budget_gets_fewer_threads(tmp_path):
    wanted = needs.Needs.of_tokens([10**7], 10**7, TrainingSettings())
    budgets = [wanted.memory + count * wanted.further_thread for count in (0, 2, 50)]
    assert [wanted.resources(budget, 8, tmp_path).threads for budget in budgets] == [1, 3, 8]


def test_a_containers_memory_limit_is_seen(tmp_path, monkeypatch):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "limit").write_text("1000\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "missing"])
    assert memory.allowed_memory("2M") == 2_000_000
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / "limit"])
    assert memory.allowed_memory(None) == memory.allowed_memory("2M") == 1000
