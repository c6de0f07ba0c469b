"""The scheduler, on random graphs of stages that only wait."""

import random
import threading
import time
from types import SimpleNamespace

import pytest

from segkit.experiment.context import Context
from segkit.experiment.schedule import compute_here
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.store import Store


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_stages_run_once_in_order_within_the_threads(threads, tmp_path, monkeypatch):
    lock, busy, peaks, ran = threading.Lock(), [], [], []

    def work(folder, context, number, needs):
        assert all(need.is_dir() for need in needs)
        with lock:
            busy.append(context.threads)
            peaks.append(sum(busy))
            ran.append(number)
        time.sleep(0.002 * (number % 3))
        with lock:
            busy.remove(context.threads)

    monkeypatch.setattr(Stage, "function", staticmethod(work))
    chance, stages = random.Random(threads), []
    for number in range(30):
        needs = chance.sample(stages, min(number, chance.randint(1, 3)))
        stages.append(Stage("wait", "texts.wait", number=number, needs=needs))
    for _ in range(2):
        store = Store(tmp_path)
        compute_here(with_needs(stages, store.__contains__), store, Context(threads, tmp_path, []))
    assert sorted(ran) == list(range(30))
    assert peaks[0] == max(peaks) == threads


def test_an_unexpected_error_names_its_stage_and_leaves_nothing(tmp_path, monkeypatch):
    def work(folder, _context):
        (folder / "half").write_text("written")
        raise KeyError

    monkeypatch.setattr(Stage, "function", staticmethod(work))
    with pytest.raises(KeyError, match='The stage "train x" failed'):
        compute_here([Stage("train x", "texts.fail")], Store(tmp_path), Context(2, tmp_path, []))
    assert not list(tmp_path.iterdir())


def test_stages_that_would_not_fit_in_memory_together_take_turns(tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(Stage, "function", staticmethod(lambda _, c, **__: given.append(c.threads)))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    (tmp_path / "large").write_bytes(b"x" * 1000)
    stages = [Stage("x", "texts.x", number=n, file=tmp_path / "large") for n in range(4)]
    compute_here(stages, Store(tmp_path / "store"), Context(4, tmp_path, []))
    assert given == [4] * 4
