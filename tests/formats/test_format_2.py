"""What was stored with checksums must open, and mean the same, in every later release.

Never make format-2.tar.xz again. It was trained on model-written lines of the demo's sample, and
`expected/` in it holds the outputs of the release that wrote it.
"""

from pathlib import Path

import pytest

ARCHIVE = "format-2.tar.xz"


@pytest.mark.parametrize(
    "line",
    [
        "translate model test.ar",
        "segment segmenter test.ar",
        "combine tok.txt fst.txt crf.txt --weights weights.json",
        "align test.ar test.en --model aligner",
        "judge results study",
    ],
)
def test_a_stored_thing_gives_the_same_output(cli, line):
    outcome = cli(*line.split())
    assert outcome.out == Path("expected", line.split()[0]).read_text("utf-8"), outcome.err


def test_a_stored_model_knows_its_training_text(cli):
    assert "trained on every line" in cli("tune", "model", "train.ar", "train.en").err


def test_a_stored_experiment_folder_knows_which_file_was_edited(cli):
    outcome = cli("run", "experiment.toml", "-o", "results")
    assert outcome.code == 0 and outcome.err.count("changed since segkit wrote it") == 1
    assert [path.read_text() for path in Path("results").rglob("test.md")].count("mine\n") == 1
