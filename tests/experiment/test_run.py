"""What a run writes, and what it computes again."""

import gzip
import json
import shutil
import subprocess
import sys

import filelock
import pytest
import sacrebleu

import segkit


def kinds(titles, *wanted):
    return {title for title in titles if title.split()[0] in wanted}


def test_the_table_has_sacrebleus_scores_of_the_written_translations(finished):
    assert finished.computed() == set()
    references = [finished.lines("data/test.en")]
    assert list(finished.scores()) == ["tok", "tail", "all"]
    for name, scores in finished.scores().items():
        output = finished.lines(f"out/translations/test/{name}.txt")
        assert scores["bleu"] == pytest.approx(sacrebleu.corpus_bleu(output, references).score)
        assert scores["bleu"] > 5
        for ending in ("txt", "md", "tex"):
            assert f"{scores['bleu']:.2f}" in "".join(finished.lines(f"out/tables/test.{ending}"))
        assert f"{scores['bleu']:.2f}" in finished.last.out
    assert finished.scores()["tail"]["unknown_rate"] < finished.scores()["tok"]["unknown_rate"]
    assert finished.results["format"] == 1
    files = {path.name for path in finished.out.iterdir() if path.is_file()}
    assert files == {"report.html", "results.json", "segkit.json", "timings.json"}
    assert "train tail" in json.loads((finished.out / "timings.json").read_bytes())["seconds"]
    assert "train tail" in (finished.out / "report.html").read_text("utf-8")


def test_the_written_model_gives_the_written_translations(finished):
    plugins = [finished.folder / "tail.py"]
    output = segkit.translate(
        finished.out / "models/tail", finished.data / "test.ar", plugins=plugins
    )
    assert output == finished.lines("out/translations/test/tail.txt")


def test_a_finished_run_repeats_without_the_engine(finished):
    finished.edit("study.toml", 'segmenter = "tail"', 'segmenter = "fst"')
    finished.computed()
    code = (
        "import segkit, sys; segkit.run(*sys.argv[1:]); print({'numba', 'dask'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", code, finished.file, finished.out]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_other_threads_and_other_line_ends_give_the_same_bytes(study, first_run):
    train, test = study.data / "train.ar", study.data / "test.ar"
    train.with_suffix(".ar.gz").write_bytes(gzip.compress(train.read_bytes()))
    train.unlink()
    test.write_text(test.read_text("utf-8").rstrip(), "utf-16", newline="\r\n")
    study.file.write_text(study.file.read_text(), "utf-8-sig", newline="\r\n")
    assert kinds(study.computed(flags=["--threads", 3]), "prepare") == {"prepare target"}
    for file in ("results.json", "translations/test/all.txt", "models/tail/weights.json"):
        assert (study.out / file).read_bytes() == (first_run / "out" / file).read_bytes()


def test_an_added_system_costs_only_itself_and_its_combinations(finished):
    titles = finished.computed(
        "systems.cut.segmenter=truncate", 'combinations.new={systems=["tok", "cut"], n_best=3}'
    )
    assert kinds(titles, "prepare", "train", "tune") == {"train cut", "tune cut", "tune new"}
    assert not kinds(titles, "combine") & {"combine all, test", "combine all, dev"}
    assert finished.computed() == set()
    assert not (finished.out / "translations/test/cut.txt").exists()
    assert not (finished.out / "models/cut").exists()


def test_editing_a_plugin_reruns_its_system_alone(finished):
    finished.edit("tail.py", "length: int = 2", "length: int = 1")
    titles = finished.computed()
    assert kinds(titles, "prepare", "train", "tune") == {"train tail", "tune tail", "tune all"}
    assert not [title for title in titles if " tok" in title]


def test_a_further_reference_translates_nothing_again(finished):
    shutil.copy(finished.out / "translations/test/tok.txt", finished.data / "test.en.1")
    assert not kinds(finished.computed(), "train", "tune", "translate")
    assert finished.scores()["tok"]["bleu"] == pytest.approx(100)


def test_a_failed_stage_is_named_and_the_finished_ones_stay(study):
    failing = 'if word == "BOOM":\n            raise KeyError(word)\n        if len(word) <='
    study.edit("tail.py", "if len(word) <=", failing)
    study.computed("combinations={}", "tuning.runs=0")
    (study.out / "results.json").unlink()
    good = (study.data / "dev.ar").read_bytes()
    (study.data / "dev.ar").write_bytes(b"BOOM " + good)
    outcome = study.run("combinations={}")
    assert outcome.code == 1
    assert 'The stage "segment dev.ar by tail" failed' in outcome.err and "line 1" in outcome.err
    assert not (study.out / "results.json").exists()
    (study.data / "dev.ar").write_bytes(good)
    assert "train tail" not in study.computed("combinations={}")


def test_the_users_files_in_the_output_folder_stay(finished):
    mine = finished.out / "translations/test/cut.txt"
    mine.write_text("mine")
    finished.computed("combinations={}")
    outcome = finished.run("systems.cut.segmenter=truncate")
    assert "cut.txt was not written by segkit" in outcome.err and "train cut" not in outcome.err
    assert mine.read_text() == "mine"


def test_an_output_cannot_be_an_input(finished):
    outcome = finished.run("systems.old.translations.test=out/translations/test/tok.txt")
    assert "is an input, and also an output" in outcome.err


def test_a_second_run_in_one_folder_is_refused(finished):
    with filelock.FileLock(finished.out / "store/lock"):
        assert "Another run is using" in finished.run().err


def test_a_path_on_the_command_line_starts_at_the_current_folder(finished, monkeypatch):
    shutil.copytree(finished.data, finished.folder / "elsewhere/data")
    (finished.folder / "elsewhere/data/test.en").write_text("short\n")
    monkeypatch.chdir(finished.folder / "elsewhere")
    assert finished.run().code == 0
    assert "elsewhere/data/test.en has 1" in finished.run("data.root=data").err


def test_testing_on_dev_gets_a_warning(finished):
    assert "The test set dev is the dev set" in finished.run("data.test=dev").err


def test_the_demo_runs_and_keeps_edits(cli, tmp_path):
    outcome = cli("demo", tmp_path, "--set", "tuning.runs=0")
    scores = json.loads((tmp_path / "results.json").read_bytes())["tests"]["test"]["scores"]
    assert outcome.code == 0 and list(scores) == ["tok", "fst", "crf", "all"]
    assert scores["crf"]["bleu"] > scores["tok"]["bleu"] + 3
    file = tmp_path / "experiment.toml"
    edited = file.read_text().replace("all = ", "both = ").replace("runs = 1", "runs = 0")
    file.write_text(edited)
    assert "both" in cli("demo", tmp_path).out
    assert file.read_text() == edited


def test_the_demo_refuses_a_folder_of_the_users(cli, study):
    assert "is not a segkit experiment" in cli("demo", study.folder).err
