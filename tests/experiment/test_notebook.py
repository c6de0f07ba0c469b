import subprocess
import sys
from types import ModuleType

import pytest

import segkit

CELL = """
import segkit

class Cut(segkit.WordSegmenter):
    name = "notebook"
    reversible = False

    def segment_word(self, word):
        return [word[:LENGTH]]
"""


def test_an_edit_in_a_notebook_is_not_answered_from_the_store(study, monkeypatch):
    notebook = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", notebook)
    exec(CELL, vars(notebook))
    (study.folder / "study.toml").write_text(
        'source = "ar"\ntarget = "en"\n[data]\nroot = "data"\n'
        'train = "train"\ndev = "dev"\ntest = "test"\n[systems.cut]\nsegmenter = "notebook"\n'
    )
    for notebook.LENGTH in (2, 3):
        files = segkit.run(study.file, study.out, plugins=notebook.Cut, prepare_only=True)
        text = next(file for file in files["prepared"] if file.endswith("train.ar"))
        assert max(map(len, " ".join(segkit.read_lines(text)).split())) == notebook.LENGTH
    missing = segkit.run(study.file, study.out, plugins=notebook.Cut, dry_run=True)["missing"]
    assert len(missing) == len(set(missing))


class Two(segkit.WordSegmenter):
    name = "two"
    reversible = False

    def segment_word(self, word):
        return [word[:2]]


def test_a_class_stands_for_its_name_in_settings_and_results_print_as_tables(study):
    settings = {"systems.two.segmenter": Two, "tuning.runs": 0}
    results = segkit.run(study.file, study.out, settings=settings)
    assert results["systems"]["two"]["segmenters"] == [[{"name": "two"}]]
    assert str(results).endswith((study.out / "tables/test.txt").read_text("utf-8"))


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("sys.ps1 = '> '", "", "hello\n"),
        ("sys.ps1 = '> '", "logging.basicConfig()", "INFO:segkit:hello\n"),
        ("", "", ""),
    ],
)
def test_progress_shows_at_a_prompt_unless_logging_is_configured(before, after, shown):
    code = f"import logging, sys\n{before}\nimport segkit\n{after}\n"
    code += "logging.getLogger('segkit').info('hello')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr == shown


def test_an_error_shows_without_a_traceback_and_with_keywords():
    with pytest.raises(segkit.SegkitError) as caught:
        segkit.segment("crf", ["a"])
    message, hint = caught.value._render_traceback_()
    assert str(caught.value) in message
    assert hint == "In Python, --lang is lang="


def test_scores_print_as_a_table_and_name_what_they_lack():
    scores = segkit.score({"a": ["x y z " * 3], "b": ["x y z x"]}, [["x y z x"]], trials=10)
    assert str(scores).startswith("System")
    assert "The output of a is 2.25 times as long as the references." in str(scores)
    with pytest.raises(segkit.SegkitError, match="Choose one of: bleu"):
        scores.value("a", "BLEU")
