import json
import re
import shutil
from pathlib import Path

import pytest

import segkit

SAMPLE = Path(segkit.__file__).parent / "experiment" / "sample"

EXPERIMENT = """
source = "ar"
target = "en"
plugins = ["tail.py"]

[data]
root = "data"

[tuning]
rounds = 1

[systems.tok]
segmenter = "tok"

[systems.tail]
segmenter = "tail"

[combinations.all]
systems = ["tok", "tail"]
n_best = 3
"""

TAIL = """
import segkit


class Tail(segkit.WordSegmenter):
    name = "tail"
    length: int = 2

    def segment_word(self, word):
        if len(word) <= self.length:
            return [word]
        return [word[: -self.length], "+" + word[-self.length :]]


@segkit.hookimpl
def segkit_segmenters():
    return [Tail]
"""


class Study:
    """A folder with a slice of the sample, a plugin and an experiment file."""

    def __init__(self, folder, cli):
        self.folder, self.cli = folder, cli
        self.file, self.data, self.out = folder / "study.toml", folder / "data", folder / "out"

    def run(self, *settings, flags=()):
        arguments = [word for setting in settings for word in ("--set", setting)]
        self.last = self.cli("run", self.file, "-o", self.out, *arguments, *flags)
        return self.last

    def computed(self, *settings, flags=()):
        """Run, and give the titles of the stages that had to be computed."""
        outcome = self.run(*settings, flags=flags)
        assert outcome.code == 0, outcome.err
        return set(re.findall(r"^\[\d+/\d+\] (.*) \(", outcome.err, re.MULTILINE))

    def refusal(self, *settings):
        """The one message of a run that must stop before any stage."""
        outcome = self.run(*settings)
        assert outcome.code == 1
        assert outcome.err.startswith("Error: ") and outcome.err.count("Error: ") == 1
        assert not list(self.out.glob("store/train-*"))
        return outcome.err

    def edit(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), "utf-8")

    def lines(self, name):
        return (self.folder / name).read_text("utf-8").splitlines()

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")

    @staticmethod
    def sample(name):
        return segkit.read_lines(SAMPLE / name)

    @property
    def results(self):
        return json.loads((self.out / "results.json").read_bytes())

    def scores(self, test="test"):
        return self.results["tests"][test]["scores"]


@pytest.fixture(autouse=True)
def every_stage_logged(caplog):
    caplog.set_level("DEBUG", "segkit.stages")


def write_study(folder):
    (folder / "data").mkdir()
    for split, size in (("train", 400), ("dev", 30), ("test", 25)):
        for lang in ("ar", "en"):
            lines = (SAMPLE / f"{split}.{lang}").read_bytes().splitlines(keepends=True)
            (folder / "data" / f"{split}.{lang}").write_bytes(b"".join(lines[:size]))
    (folder / "study.toml").write_text(EXPERIMENT)
    (folder / "tail.py").write_text(TAIL)


@pytest.fixture
def study(tmp_path, cli):
    write_study(tmp_path)
    return Study(tmp_path, cli)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_study(folder)
    segkit.run(folder / "study.toml", folder / "out", threads=1)
    return folder


@pytest.fixture
def finished(first_run, tmp_path, cli):
    """A study that has run, in a copy of its own."""
    shutil.copytree(first_run, tmp_path / "copy")
    return Study(tmp_path / "copy", cli)
