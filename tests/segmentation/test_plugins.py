"""The registry, and the plugin author's path."""

import itertools
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import segkit
from segkit.testing import check_segmenter

DOCS = Path(__file__).parents[2] / "docs"
TAIL = DOCS / "examples" / "tail.py"


def plugin_with(body, **attributes):
    members = {"name": "odd", "segment_word": lambda _, word: body(word), **attributes}
    return type("Odd", (segkit.WordSegmenter,), {"__module__": __name__, **members})


@pytest.mark.parametrize("name", [listing.name for listing in segkit.plugins_list()])
def test_every_built_in_keeps_the_contract(name):
    assert check_segmenter(name).words_per_second > 0


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (lambda word: word, "must be a list of tokens"),
        (lambda word: [], "must be a list of tokens"),
        (lambda word: [word, ""], "without spaces"),
        (lambda word: [f"{word} x"], "without spaces"),
        (lambda word: [word.encode("ascii").decode()], "hard inputs: .*UnicodeEncodeError"),
        (lambda word, n=itertools.count(): [word, str(next(n))], "same result each time"),  # noqa: B008
        (list, "join gives the words back"),
    ],
)
def test_the_check_finds_faults(body, fault):
    with pytest.raises(AssertionError, match=fault):
        check_segmenter(plugin_with(body), lang="en")


def test_the_check_finds_a_model_that_is_not_saved():
    class Forgetful(segkit.WordSegmenter):
        name = "forgetful"
        _seen: bool = False

        def fit(self, data):
            self._seen = True

        def segment_word(self, word):
            return [word + "+", "+x"] if self._seen else [word]

    assert (
        "The loaded model gave"
        in segkit.plugins_check("forgetful", plugins=[Forgetful]).faults["save and load"]
    )


def test_a_failure_names_plugin_and_line():
    odd = plugin_with(lambda word: [str(1 / int(word))])
    with pytest.raises(segkit.SegkitError, match=r"'odd' failed on line 3001 .*ZeroDivisionError"):
        segkit.segment("odd", ["1"] * 3000 + ["2 0"], plugins=[odd])


def test_a_missing_package_is_named():
    with pytest.raises(segkit.SegkitError, match="pip install segkit_absent"):
        segkit.segment("odd", [], plugins=[plugin_with(list, requires=("segkit_absent",))])


@pytest.mark.parametrize(
    "source",
    [
        "import segkit_absent",
        "def (",
        "raise SystemExit",
        "",
        TAIL.read_text().replace("[Tail]", "Tail"),
        TAIL.read_text().replace('name = "tail"', ""),
    ],
)
def test_a_broken_plugin_leaves_the_others(cli, tmp_path, source):
    (broken := tmp_path / "broken.py").write_text(source)
    ran = cli("segment", "tail", "--plugin", broken, "--plugin", TAIL, stdin="abc")
    assert ran.out == "a +bc\n"
    assert "broken.py is broken" in ran.err


def test_two_of_one_name_are_an_error(cli, tmp_path):
    (twin := tmp_path / "twin.py").write_text(TAIL.read_text())
    for command in (["segment", "tail"], ["plugins", "list"]):
        assert "Two segmenters" in cli(*command, "--plugin", twin, "--plugin", TAIL).err


def test_the_list_shows_options_and_licences(cli):
    listed = cli("plugins", "list", "--plugin", TAIL).out
    assert "--set length=2  How many letters to split off." in listed
    assert "non-commercial" in listed


def test_finding_plugins_imports_nothing_heavy():
    code = "import segkit, sys; segkit.segment('tok', ['a']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "sklearn", "scipy", "sentencepiece"}.intersection(modules)


def run_own_tests(package, monkeypatch):
    monkeypatch.syspath_prepend(package)
    [file] = package.glob("test_*.py")
    tests = [test for name, test in runpy.run_path(str(file)).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


def test_a_new_package_passes_its_test_and_is_found_by_its_entry_point(cli, tmp_path, monkeypatch):
    package = tmp_path / "package"
    assert cli("plugins", "new", "my-cut", "-o", package).code == 0
    assert "exists already" in cli("plugins", "new", "other", "-o", package).err
    run_own_tests(package, monkeypatch)
    points = tomllib.loads((package / "pyproject.toml").read_text())["project"]["entry-points"]
    (installed := package / "segkit_my_cut-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: segkit-my-cut\n")
    lines = [f"{name} = {module}\n" for name, module in points["segkit"].items()]
    (installed / "entry_points.txt").write_text("".join(["[segkit]\n", *lines]))
    code = "import segkit; print(*segkit.segment('my-cut', ['abc']))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=package) == b"a +bc\n"


@pytest.mark.parametrize("name", ["../x", "tok", "lemma", "a b"])
def test_names_that_a_new_plugin_cannot_have(cli, tmp_path, name):
    assert cli("plugins", "new", name, "-o", tmp_path / "new").code == 1
    assert not (tmp_path / "new").exists()


def test_the_tutorial_shows_the_tested_examples(monkeypatch):
    package = DOCS / "examples" / "segkit-endings"
    run_own_tests(package, monkeypatch)
    examples = "".join(
        file.read_text() for file in [TAIL, TAIL.with_name("metric.py"), *package.glob("*.py")]
    )
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "plugins.md").read_text(), re.DOTALL)
    *blocks, notebook = blocks
    assert len(blocks) == 4 and notebook.startswith("segkit.segment(Tail")
    assert all(block in examples for block in blocks)


class Halves(segkit.WordSegmenter):
    name = "halves"

    def segment_word(self, word):
        return [word[:2], "+" + word[2:]] if len(word) > 2 else [word]


def test_a_class_stands_for_a_name_or_a_file():
    assert segkit.segment(Halves, ["walk"]) == ["wa +lk"]
    assert segkit.segment("halves", ["walk"], plugins=Halves) == ["wa +lk"]
    for segmenter, plugins in ((Halves(), None), ("halves", [Halves()]), ("halves", Halves())):
        with pytest.raises(segkit.SegkitError, match="without calling it"):
            segkit.segment(segmenter, ["walk"], plugins=plugins)


def test_a_plugin_file_in_place_of_a_name(cli):
    assert f"add --plugin {__file__}" in cli("segment", __file__).err
