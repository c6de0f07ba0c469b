"""A second run gives what a first one would, whatever a plugin reads and the store has lost."""

import json
import shutil
import sys

import pytest

import segkit

QUICK = "combinations={}", "tuning.runs=0"
HEAD = "import pathlib, sys\nimport segkit\nHERE = pathlib.Path(__file__).parent\n"
# Each gives the plugin its length from the file `length.py`.
WAYS = {
    "a file": "exec((HERE / 'length.py').read_text())",
    "a module": "sys.path.insert(0, str(HERE))\nfrom length import LENGTH\nsys.path.pop(0)",
}
LANGUAGE = """
import segkit
from segkit_tagging.language import Language
from segkit_arabic import MODELS, _labelling, join

@segkit.hookimpl
def segkit_tagging_languages():
    return {"xx": Language(_labelling, join, MODELS, ("atb",))}
"""


def trainings(titles):
    return {title for title in titles if title.startswith(("train", "tune"))}


def assert_as_if_fresh(study, *settings):
    results = (study.out / "results.json").read_bytes()
    shutil.rmtree(study.out)
    study.computed(*settings)
    assert (study.out / "results.json").read_bytes() == results


@pytest.mark.parametrize("way", WAYS)
def test_a_change_in_what_a_plugin_reads_recomputes_and_outdates_the_model(study, way):
    study.edit("tail.py", "import segkit\n", HEAD + WAYS[way] + "\n")
    study.edit("tail.py", "self.length", "LENGTH")
    study.write("length.py", ["LENGTH = 2"])
    study.computed(*QUICK)
    model = shutil.copytree(study.out / "models/tail", study.folder / "old")
    study.write("length.py", ["LENGTH = 1"])
    assert "train tail" in study.run(*QUICK, flags=["--dry-run"]).out
    assert trainings(study.computed(*QUICK)) == {"train tail"}
    assert_as_if_fresh(study, *QUICK)
    with pytest.raises(segkit.SegkitError, match="'tail' now splits differently"):
        segkit.load_model(model, plugins=study.folder / "tail.py")


def test_an_edit_that_changes_no_token_trains_nothing(finished):
    finished.edit("tail.py", "return [word]", "return list([word])")
    assert not trainings(finished.computed())
    outcome = finished.cli(
        "translate", finished.out / "models/tail", finished.data / "test.ar",
        "--plugin", finished.folder / "tail.py",
    )  # fmt: skip
    assert outcome.out.splitlines() == finished.lines("out/translations/test/tail.txt")
    assert not outcome.err


def test_a_change_to_one_rare_word_is_noticed_as_the_model_opens(finished):
    word = segkit.segment("tok", finished.data / "train.ar")[-1].split()[-2]
    finished.edit("tail.py", "if len(word) <=", f"if word == {word!r} or len(word) <=")
    with pytest.raises(segkit.SegkitError, match=f"it gives '{word}'"):
        segkit.load_model(finished.out / "models/tail", plugins=finished.folder / "tail.py")


def test_a_change_in_how_the_target_is_joined_translates_again(study):
    settings = *QUICK, "systems.tok.target_segmenter=tail"
    study.computed(*settings)
    join = '    def join(self, tokens):\n        return ["X", *segkit.join_marked(tokens)]\n\n'
    study.edit("tail.py", "    def segment_word", join + "    def segment_word")
    assert not trainings(study.computed(*settings))
    assert all(line.startswith("X ") for line in study.lines("out/translations/test/tok.txt"))


def test_a_change_in_a_language_that_comes_through_a_hook_recomputes(study):
    for name in ("train", "dev", "test"):
        (study.data / f"{name}.ar").rename(study.data / f"{name}.xx")
    (study.folder / "tail.py").write_text(LANGUAGE)
    settings = *QUICK, "source=xx", 'systems={crf={segmenter="crf"}}'
    study.computed(*settings)
    study.edit("tail.py", '"atb"', '"d3"')
    assert trainings(study.computed(*settings)) == {"train crf"}
    assert_as_if_fresh(study, *settings)


def test_a_change_in_what_a_program_reads_recomputes(study):
    study.write("run.py", ["import rules, sys", "print(rules.cut(sys.stdin.read()), end='')"])
    program = json.dumps(f"{sys.executable} -B -X utf8 run.py")
    settings = *QUICK, f'systems={{own={{segmenter="command", options={{program={program}}}}}}}'
    for rule in ("text", "text.replace('ال', 'ال ')"):
        study.write("rules.py", [f"cut = lambda text: {rule}"])
        assert trainings(study.computed(*settings)) == {"train own"}
    assert study.computed(*settings) == set()


def test_a_cut_or_missing_file_in_the_store_is_computed_again(finished, first_run):
    for number, path in enumerate(sorted(finished.out.glob("store/*/*.*"))):
        if number % 3 == 0:
            path.unlink()
        elif number % 3 == 1:
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (finished.out / "store/results.json").write_text("[")
    shutil.rmtree(finished.out / "translations")
    finished.computed()
    for name in ("results.json", "translations/test/all.txt", "models/tok/weights.json"):
        assert (finished.out / name).read_bytes() == (first_run / "out" / name).read_bytes()
