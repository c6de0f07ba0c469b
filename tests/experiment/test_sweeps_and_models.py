"""Sweeps, the headline metric, and combinations as models."""

import subprocess
import sys

import pytest

import segkit

UNTUNED = "tuning.runs=0"


def test_a_sweep_has_a_row_for_each_value_and_a_curve(study):
    study.computed(UNTUNED, "systems.tail.sweep={length=[3, 1]}")
    assert list(study.scores()) == ["tok", "tail@length=3", "tail@length=1", "all"]
    assert study.results["systems"]["all"]["description"] == "tok + tail@length=3 + tail@length=1"
    assert study.results["systems"]["tail@length=1"]["segmenters"][0][0]["length"] == 1
    assert "Which length is best?" in (study.out / "report.html").read_text("utf-8")


def test_a_target_sweep_shows_the_targets_vocabulary(study):
    swept = '{segmenter="tok", target_segmenter="bpe", target_sweep={size=[80, 200]}}'
    study.computed(UNTUNED, f"systems.pieces={swept}")
    small, large = (study.results["systems"][f"pieces@target.size={size}"] for size in (80, 200))
    assert small["target_train"]["types"] < large["target_train"]["types"]
    assert "Target unknown %" in study.last.out
    page = (study.out / "report.html").read_text("utf-8")
    assert "How far the segmenters of the target agree" in page


def test_the_verdict_and_all_tuning_follow_the_metric(study):
    study.computed(flags=["--metric", "ter"])
    assert "TER" in study.results["tests"]["test"]["verdict"][0]
    written = study.results["experiment"]
    assert written["tuning"]["metric"] == written["combinations"]["all"]["metric"] == "ter"


@pytest.mark.parametrize(
    "settings", [[], [UNTUNED], ["tuning.runs=2", "combinations.all.all_runs=true"]]
)
def test_a_combination_translates_as_in_the_experiment(finished, settings):
    finished.computed(*settings)
    model = segkit.load_model(finished.out / "models/all", plugins=finished.folder / "tail.py")
    assert model.translate(finished.data / "test.ar") == finished.lines(
        "out/translations/test/all.txt"
    )
    assert [bool(line) for line in model.translate(["", "أين الفندق؟", " "])] == [
        False,
        True,
        False,
    ]
    with pytest.raises(segkit.SegkitError, match="one translation of each line"):
        model.n_best(["أين"], 2)


def test_a_combination_answers_each_line_of_a_pipe(finished):
    command = [sys.executable, "-c", "import segkit.cli; segkit.cli.main()", "translate"]
    command += [finished.out / "models/all", "--plugin", finished.folder / "tail.py"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, encoding="utf-8") as process:
        for line, word in [("أين الفندق؟", "hotel"), ("أين المطار؟", "airport")]:
            print(line, file=process.stdin, flush=True)
            assert word in process.stdout.readline()


def test_a_chain_and_a_lattice_have_names(study, cli):
    files = [study.data / f"train.{lang}" for lang in ("ar", "en")]
    assert cli("train", *files, "-o", study.out, "--segmenter", "tok,crf+bpe").code == 0
    assert "on tok, crf > bpe," in repr(segkit.load_model(study.out))
    assert segkit.segment("crf+chars", ["وبيت"], lang="ar") == segkit.segment(
        ["crf", "chars"], ["وبيت"], lang="ar"
    )
    assert "names a lattice" in cli("segment", "tok,crf", stdin="a").err


def test_smaller_copies_stay_out_of_the_correlation_and_the_agreement(study):
    study.write("gold.txt", ["كتا +به جد +يد", "قلم"])
    study.computed(
        UNTUNED, "data.gold=gold.txt", "systems.tail.sizes=[100]", "systems.cut.segmenter=chars"
    )
    page = (study.out / "report.html").read_text("utf-8")
    assert "over 3 systems" in page
    assert "tail@100" not in page.partition("segmenters agree")[2].partition("</section>")[0]


def test_every_shown_sentence_has_its_network(study):
    sets = 'data.test={a="test", b="dev"}', "data.join_tests=true"
    study.computed(UNTUNED, *sets, "systems.outside.segmenter=truncate")
    page = (study.out / "report.html").read_text("utf-8")
    assert page.count("<article") == page.count('class="network"') > 50
    assert 'download="joined.csv"' in page
