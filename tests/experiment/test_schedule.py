"""The scheduler, on random graphs of stages that only wait."""

import random
import threading
import time
from pathlib import Path

import pytest

from segkit.experiment.context import Context
from segkit.experiment.runner import Runner
from segkit.experiment.stage import Stage, stage
from segkit.experiment.store import Store
from segkit.memory import PROGRAM_BYTES


def compute(work, inputs, store, threads, memory=10**10):
    """Each of `inputs` is a stage's file and the numbers of the stages that it needs."""

    @stage
    class Work(Stage):
        number: int
        file: Path | None
        earlier: list[Stage]

        def run(self, folder, context):
            (folder / "number").write_text(str(self.number))
            work(self, context)

    Work.__module__, stages = Stage.__module__, []
    for number, (file, needs) in enumerate(inputs):
        earlier = [stages[need] for need in needs]
        stages.append(Work(title=f"train {number}", number=number, file=file, earlier=earlier))
    runner = Runner(Store(store), Context(threads, store, [], memory=memory))
    runner.compute(runner.missing(stages))


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_stages_run_once_in_order_within_the_threads(threads, tmp_path):
    lock, busy, peaks, ran = threading.Lock(), [], [], []

    def work(own, context):
        assert all(context.folder(need).is_dir() for need in own.earlier)
        with lock:
            busy.append(context.threads)
            peaks.append(sum(busy))
            ran.append(own.number)
        time.sleep(0.002 * (own.number % 3))
        with lock:
            busy.remove(context.threads)

    chance = random.Random(threads)
    inputs = [(None, chance.sample(range(n), min(n, chance.randint(1, 3)))) for n in range(30)]
    for _ in range(2):
        compute(work, inputs, tmp_path, threads)
    assert sorted(ran) == list(range(30))
    assert peaks[0] == max(peaks) == threads


def test_an_unexpected_error_names_its_stage_and_leaves_nothing(tmp_path):
    with pytest.raises(KeyError, match='The stage "train 0" failed'):
        compute(lambda *_: {}["key"], [(None, [])], tmp_path, 2)
    assert not list(tmp_path.iterdir())


def test_stages_that_would_not_fit_in_memory_together_take_turns(tmp_path):
    given, large = [], tmp_path / "large"
    large.write_bytes(b"x" * 1000)
    inputs, memory = [(large, [])] * 4, PROGRAM_BYTES + 150_000
    compute(lambda _, context: given.append(context.threads), inputs, tmp_path / "s", 4, memory)
    assert given == [4] * 4
