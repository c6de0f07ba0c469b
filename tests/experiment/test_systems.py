"""The kinds of system and combination, and the example files."""

import json
import re
import sys
from pathlib import Path

import pytest

import segkit
from segkit.experiment.context import Context
from segkit.experiment.loading import load_experiment
from segkit.experiment.plan import Plan

QUICK = ("tuning.runs=0", "combinations={}")
EXAMPLES = sorted((Path(__file__).parents[2] / "docs/examples").glob("*.toml"))


def only(**systems):
    return "systems={" + ", ".join(f"{name}={table}" for name, table in systems.items()) + "}"


def translations(study, name):
    return study.lines(f"out/translations/test/{name}.txt")


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_an_example_needs_only_a_corpus(file, tmp_path):
    for stem in {"train", "dev", "test", *re.findall(r'"([\w-]+/\w+)"', file.read_text("utf-8"))}:
        (tmp_path / stem).parent.mkdir(exist_ok=True)
        for lang in ("ar", "hr", "en", "es", "zh"):
            (tmp_path / f"{stem}.{lang}").write_text("a\n")
    loaded = load_experiment(file, {"data.root": tmp_path})
    report = Plan(
        loaded, Context(1, loaded.folder, [*loaded.folder.glob("segkit-transformer/*.py")])
    ).report()
    assert list(report.findings.rows) == [
        *loaded.experiment.systems,
        *loaded.experiment.combinations,
    ]


def test_untuned_systems_need_no_dev_set(study):
    for lang in ("ar", "en"):
        (study.data / f"dev.{lang}").unlink()
    assert not [title for title in study.computed("tuning.runs=0") if title.startswith("tune")]
    assert study.scores()["all"]["bleu"] > 5


def test_several_runs_repeat_the_combination_and_keep_the_best_on_dev(finished):
    titles = finished.computed("tuning.runs=2", "combinations.all.all_runs=true")
    assert {"tune tok, run 2", "tune all, run 2"} <= titles and "tune tok, run 1" not in titles
    assert len(finished.scores()["all"]["runs"]["bleu"]) == 2
    assert finished.scores()["all"]["tuning_deviation"]["bleu"] is not None
    dev = finished.results["systems"]["tok"]["dev"]["runs"]
    output = segkit.translate(finished.out / "models/tok", finished.data / "dev.ar")
    assert segkit.score([output], [finished.data / "dev.en"]).summary().popitem()[1][
        "bleu"
    ] == pytest.approx(max(dev))
    weights = json.loads((finished.out / "models/all/weights.json").read_bytes())
    assert {*weights["systems"], *weights["ignored"]} == {"tok", "tok/2", "tail", "tail/2"}


def test_another_seed_shares_the_model_and_is_tuned_anew(finished):
    titles = finished.computed('systems.again={segmenter="tok", seed=1}')
    assert "tune again" in titles and "train again" not in titles
    assert finished.lines("out/models/tok/weights.json") != finished.lines(
        "out/models/again/weights.json"
    )


def test_test_sets_are_scored_apart_and_joined(finished):
    for lang in ("ar", "en"):
        lines = finished.lines(f"data/test.{lang}")[:10]
        (finished.data / f"ten.{lang}").write_text("\n".join(lines), "utf-8")
    titles = finished.computed('data.test=["test", "ten"]', "data.join_tests=true")
    assert "translate tok, ten" in titles and "translate tok, test" not in titles
    tests = finished.results["tests"]
    assert {name: test["lines"] for name, test in tests.items()} == {
        "test": 25,
        "ten": 10,
        "joined": 35,
    }
    own = translations(finished, "tok")
    assert finished.lines("out/translations/joined/tok.txt") == own + own[:10]


def test_training_settings_reach_the_model(study):
    systems = only(
        a='{segmenter="tok", preset="default", mask_digits=true}',
        b='{segmenter="tok", lm={text="more.en"}, target_segmenter="tail"}',
    )
    study.write("more.en", study.sample("train.en")[400:500])
    study.computed(*QUICK, systems, 'defaults={preset="standard", lm={order=3}}')
    first, second = (
        segkit.load_model(study.out / "models" / name, plugins=[study.folder / "tail.py"])
        for name in "ab"
    )
    assert first.source.masks_digits and "LM1" in second.weights
    assert sum(map(len, second.weights.values())) == 14 + 1
    assert study.results["experiment"]["systems"]["b"]["lm"]["order"] == 3
    assert "+" not in "".join(translations(study, "b")) and study.scores()["b"]["bleu"] > 5


def test_chains_and_lattices(study):
    systems = only(
        chain='{segmenter=["fst", {name="tail", options={length=1}}]}',
        both='{segmenter={lattice=["tok", "tail"]}}',
    )
    study.computed(*QUICK, systems)
    assert study.results["systems"]["chain"]["description"] == "fst > tail, length 1"
    model = segkit.load_model(study.out / "models/both", plugins=[study.folder / "tail.py"])
    assert [source.name for source in model.source.preprocessors] == ["tok", "tail"]
    assert min(scores["bleu"] for scores in study.scores().values()) > 5


def test_a_segmenter_learns_from_its_own_gold_and_is_measured(study):
    marked = segkit.segment("crf", study.data / "train.ar", options={"scheme": "ud"})
    (study.folder / "learn.txt").write_text("\n".join(marked[:200]), "utf-8")
    (study.folder / "gold.txt").write_text("\n".join(marked[200:]), "utf-8")
    systems = only(tok='{segmenter="tok"}', own='{segmenter="crf", gold="learn.txt"}')
    study.computed(*QUICK, systems, "data.gold=gold.txt")
    accuracy = {
        name: system["accuracy"]["word_accuracy"]
        for name, system in study.results["systems"].items()
    }
    assert 50 < accuracy["tok"] < accuracy["own"] < 100


def test_an_outside_program_runs_in_the_experiments_folder(study):
    (study.folder / "copy_lines.py").write_text("print(open(0, encoding='utf-8').read(), end='')")
    program = json.dumps(f"{sys.executable} -X utf8 copy_lines.py")
    command = f'{{segmenter="command", options={{program={program}}}}}'
    study.computed(*QUICK, only(tok='{segmenter="tok"}', copy=command))
    assert translations(study, "copy") == translations(study, "tok")


def test_prepared_text_comes_back_as_a_system(study):
    titles = study.computed(flags=["--prepare-only"])
    assert {title.split()[0] for title in titles} == {"fit", "segment"}
    plugins = [study.folder / "tail.py"]
    for name in ("train", "dev", "test"):
        expected = segkit.segment("tail", study.data / f"{name}.ar", plugins=plugins)
        assert study.lines(f"out/prepared/tail/{name}.ar") == expected
        assert study.lines(f"out/prepared/tail/{name}.en") == study.lines(f"data/{name}.en")
    files = ", ".join(f'{name}="out/prepared/tail/{name}.ar"' for name in ("train", "test"))
    # Given tokens are taken as they are, as this preset takes those of any segmenter.
    study.computed(*QUICK, 'defaults.preset="standard"', f"systems.ready={{segmented={{{files}}}}}")
    assert study.scores()["ready"]["chrf"] == pytest.approx(study.scores()["tail"]["chrf"], abs=3)


def test_outside_translations_are_joined_scored_and_combined(finished):
    files = 'translations={dev="nmt/dev.en", test="nmt/test.en"}'
    system = f'systems.nmt={{segmenter="tok", target_segmenter="tail", {files}}}'
    finished.computed(system, flags=["--prepare-only"])
    assert "+" in finished.lines("out/prepared/nmt/test.en")[0]
    (finished.out / "prepared/nmt").rename(finished.folder / "nmt")
    titles = finished.computed(system, 'combinations.all.systems=["tok", "nmt"]')
    assert "train nmt" not in titles
    assert translations(finished, "nmt") == finished.lines("data/test.en")
    assert finished.scores()["all"]["bleu"] > 95


def test_outside_translations_alone_need_no_training_text(study):
    for lang in ("ar", "en"):
        (study.data / f"train.{lang}").unlink()
    (study.folder / "blank").write_text("\n" * 25)
    files = {'"<script>"': "data/test.en", '"=1+1"': "blank"}
    tables = {name: f'{{translations={{test="{file}"}}}}' for name, file in files.items()}
    study.computed(only(**tables), "combinations={}")
    assert [row["bleu"] for row in study.scores().values()] == pytest.approx([100, 0])
    assert "&lt;script&gt;" in (study.out / "report.html").read_text("utf-8")
    assert not [row for row in study.lines("out/tables/test.csv") if row.startswith("=")]


def test_target_gold_trains_the_target_segmenter(study):
    rows = ["cities\tcity @@s", "went\tgo @@ed", "hotels\thotel @@s", "rooms\troom @@s", "the\tthe"]
    study.write("words.tsv", rows)
    assert "Remove target_gold" in study.refusal("systems.tok.target_gold=words.tsv")
    study.computed("systems.tok.target_gold=words.tsv", "systems.tok.target_segmenter=hmm")
    target = study.out / "models/tok/target"
    assert segkit.segment(target, ["hotels cities"]) == ["hotel +s citie +s"]
