"""`segkit auto`, on a slice of the demo's sample."""

import json
import re
import shutil

import pytest

import segkit
from segkit.experiment.auto import candidates
from segkit.experiment.auto.budget import Budget, TextSize
from segkit.experiment.context import Context

LANGS = ["--source-lang", "ar", "--target-lang", "en"]
BROKEN = """
import segkit


class Broken(segkit.WordSegmenter):
    name = "broken"

    def segment_word(self, word):
        raise ValueError("no idea")


class Halves(segkit.WordSegmenter):
    name = "halves"
    least: int = 4

    def worth_trying(self):
        return [{"least": 6}]

    def segment_word(self, word):
        return [word] if len(word) < self.least else [word[:3], "+" + word[3:]]


@segkit.hookimpl
def segkit_segmenters():
    return [Broken, Halves]
"""


def tried(folder):
    return {
        one["description"]: one
        for one in json.loads((folder / "search.json").read_bytes())["trials"]
    }


def test_its_experiment_repeats_the_result_and_its_combination_translates(study, cli):
    (study.folder / "more.py").write_text(BROKEN)
    options = ["--minutes", 0.3, "--metric", "chrf++", "--plugin", study.folder / "more.py"]
    outcome = cli("auto", study.data, *LANGS, "-o", study.out, *options)
    assert outcome.code == 0, outcome.err
    assert {"tok", "best", "combined"} <= study.scores().keys()
    assert study.scores()["best"]["chrf++"] > study.scores()["tok"]["chrf++"]
    assert "chrF++" in study.results["tests"]["test"]["verdict"][0]
    assert "no idea" in tried(study.out)["broken"]["outcome"]
    assert tried(study.out)["halves, least 6"]["trial"] > 0
    assert "What was tried" in (study.out / "report.html").read_text("utf-8")

    again = segkit.run(study.out / "experiment.toml", study.folder / "again")
    assert again == study.results
    repeated = cli("auto", study.data, *LANGS, "-o", study.out, *options)
    assert repeated.code == 0 and not re.search(r"\] (try|train|tune) ", repeated.err)

    moved = shutil.move(study.out / "models/combined", study.folder / "moved")
    lines = segkit.translate(moved, study.data / "test.ar", plugins=study.folder / "more.py")
    assert lines == study.lines("out/translations/test/combined.txt")


def test_the_test_set_decides_nothing(study):
    def chosen(out):
        segkit.auto(study.data, study.folder / out, source_lang="ar", target_lang="en", minutes=0.1)
        return tried(study.folder / out)

    first = chosen("first")
    for lang in ("ar", "en"):
        study.write(f"data/test.{lang}", study.lines(f"data/test.{lang}")[::-1])
    assert chosen("second") == first


def test_a_source_without_spaces_gets_the_first_trials(study):
    def unspaced(line):
        return "".join(chr(0x4E00 + sum(map(ord, word)) % 50) for word in line.split()[:1])

    for part in ("train", "dev", "test"):
        study.write(f"data/{part}.zh", map(unspaced, study.lines(f"data/{part}.en")))
    segkit.auto(study.data, study.out, source_lang="zh", target_lang="en", minutes=0.01)
    assert tried(study.out)["crf"]["trial"] is not None


def test_one_text_is_split(study, cli):
    pairs = zip(study.lines("data/train.ar"), study.lines("data/train.en"), strict=True)
    study.write("pairs.tsv", ["ar\ten", *map("\t".join, pairs)])
    outcome = cli("auto", study.folder / "pairs.tsv", *LANGS, "-o", study.out, "--minutes", 0.01)
    assert outcome.code == 0, outcome.err
    assert study.results["experiment"]["data"]["split"]["test"] == 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--source-lang", "tr", "--target-lang", "en"], "Of such pairs it has none"),
        (["--source-lang", "en", "--target-lang", "en"], "Both languages are en"),
        ([*LANGS, "--metric", "comet"], "Choose from bleu"),
        ([*LANGS, "--minutes", "0"], "above 0"),
        ([*LANGS, "--gold", "missing.conllu"], "no such file"),
    ],
)
def test_bad_input_is_named_before_any_work(study, cli, arguments, message):
    outcome = cli("auto", study.data, "-o", study.out, *arguments)
    assert outcome.code == 1 and message in outcome.err and not study.out.exists()


def test_more_minutes_give_more_candidates_and_more_text_a_sample():
    held_out = TextSize(1000, 100_000)

    def budget(minutes, pairs):
        return Budget.of(minutes, TextSize(pairs, 100 * pairs), held_out, held_out, 0)

    assert budget(2, 20_000).trials < budget(5, 20_000).trials
    assert budget(2, 20_000).finalists < budget(5, 20_000).finalists
    assert budget(5, 20_000).trial_pairs is None and budget(5, 500_000).trial_pairs < 100_000


def test_segmenters_that_lack_a_package_are_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(candidates, "find_spec", lambda name: name != "sentencepiece")
    candidates.warn_of_missing_packages(Context(1, tmp_path, []))
    assert "leaves out bpe, unigram. To include them, run: pip install sentencepiece" in caplog.text
