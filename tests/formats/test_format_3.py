"""Models on pieces of words, models made of models, and taggers and lemmatizers for any language.

Never make format-3.tar.xz again. It was trained on model-written text, and `expected/` in it holds
the outputs of the release that wrote each folder. The folders `earlier-…` are from 0.3.0.
"""

from pathlib import Path

import pytest

ARCHIVE = "format-3.tar.xz"
FITTED = [f"fitted-{name}" for name in ("crf", "svm", "hmm", "fst", "lemma")]


@pytest.mark.parametrize(
    "line",
    [
        *(f"translate {folder} test.ar" for folder in ["pieces", "combined", "cascade"]),
        *(f"segment {folder} test.tr" for folder in [*FITTED, "earlier-crf", "earlier-lemma"]),
    ],
)
def test_a_stored_thing_gives_the_same_output(cli, line):
    outcome = cli(*line.split())
    assert outcome.out == Path("expected", line.split()[1]).read_text("utf-8"), outcome.err
