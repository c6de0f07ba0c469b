"""What the first release stored must open, and mean the same, in every later one.

Never make format-1.tar.xz again: for a new format, add an archive beside it. It was trained on
model-written lines of the demo's sample, and `expected/` in it holds that release's outputs.
"""

from pathlib import Path

import pytest

ARCHIVE = "format-1.tar.xz"


@pytest.mark.parametrize(
    "line",
    [
        "translate model test.ar",
        "segment segmenter test.ar",
        "combine tok.txt fst.txt crf.txt --weights weights.json",
        "align test.ar test.en --model aligner",
        "lm score english.lm test.en",
    ],
)
def test_a_stored_model_gives_the_same_output(cli, line):
    outcome = cli(*line.split())
    assert outcome.out == Path("expected", line.split()[0]).read_text("utf-8"), outcome.err


def test_a_stored_experiment_file_means_the_same(cli):
    stages = cli("run", "experiment.toml", "-o", "out", "--dry-run").out
    assert all(stage in stages for stage in ("train fitted", "combine all", "combine vote"))
    assert cli("run", "experiment.toml", "-o", "out", "--prepare-only").code == 0
    texts = (Path("out/prepared", name, "test.ar") for name in ("chain", "fitted", "tok"))
    assert b"".join(text.read_bytes() for text in texts) == Path("expected/run").read_bytes()
