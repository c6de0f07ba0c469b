"""Files that do not belong together are refused by every command, and bad systems are not."""

import random
import re
import shutil
from pathlib import Path

import pytest

import segkit
from segkit.corpus.belonging import NamedText, check_belonging, check_same_language

SAMPLE = Path(segkit.__file__).parent / "experiment" / "sample"
COMMANDS = {
    "run": "run experiment.toml -o out --set data.root=.",
    "train": "train dev.ar dev.en -o new",
    "tune": "tune model dev.ar dev.en",
    "score": "score outputs/a.txt --ref dev.en",
    "combine": "combine outputs/a.txt outputs/b.txt --dev outputs --dev-ref dev.en",
}


def write(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def without_line(lines, row):
    return [*lines[:row], *lines[row + 1 :], lines[row]]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("stock") / "files")
    (folder / "outputs").mkdir()
    for name, segmenter in (("a", "fst"), ("b", "tok")):
        model = segkit.train(
            SAMPLE / "train.ar", SAMPLE / "train.en", folder / "model", segmenter=segmenter
        )
        write(folder / "outputs" / f"{name}.txt", model.translate(SAMPLE / "dev.ar"))
    return folder


@pytest.fixture
def files(stock, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stock, tmp_path / "files"))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("row", [0, 60])
def test_a_reference_that_slips_is_refused_with_the_line(cli, files, command, row):
    weights = Path("model/weights.json").read_bytes()
    write("dev.en", without_line(segkit.read_lines("dev.en"), row))
    outcome = cli(*COMMANDS[command].split())
    named = re.search(r"dev\.en slips out of line with \S+ at line (\d+)", outcome.err)
    assert (outcome.code, outcome.out) == (1, "") and abs(int(named[1]) - row - 1) <= 3
    assert Path("model/weights.json").read_bytes() == weights and not list(Path().glob("out/m*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_of_another_text_is_refused(cli, files, command):
    write("dev.en", random.Random(0).sample(segkit.read_lines("test.en"), 150))
    outcome = cli(*COMMANDS[command].split())
    assert outcome.code == 1 and "dev.en has next to nothing in common" in outcome.err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_in_another_script_is_refused(cli, files, command):
    shutil.copy("dev.ar", "dev.en")
    outcome = cli(*COMMANDS[command].split())
    assert outcome.code == 1 and "dev.en should be in the language en" in outcome.err


@pytest.mark.parametrize("name", ["dev", "test"])
def test_a_short_slip_is_found_by_the_translation(cli, files, name):
    write(f"{name}.en", without_line(segkit.read_lines(f"{name}.en"), 141))
    outcome = cli(*COMMANDS["run"].split())
    assert outcome.code == 1 and f"{name}.en slips out of line" in outcome.err


def test_the_output_that_slips_gets_the_blame(cli, files):
    write("c.txt", ["A heading", *segkit.read_lines("outputs/b.txt")[:-1]])
    for others in (["outputs/a.txt"], ["outputs/a.txt", "outputs/b.txt", "dev.en"]):
        outcome = cli("combine", *others, "c.txt")
        assert outcome.err.startswith("Error: c.txt slips") and "at line 1" in outcome.err


def test_swapped_files_of_one_script_are_refused_in_tuning():
    def backwards(name):
        return [line[::-1] for line in segkit.read_lines(SAMPLE / name)]

    model = segkit.train(backwards("train.en"), SAMPLE / "train.en")
    with pytest.raises(segkit.SegkitError, match="in the model's source language"):
        segkit.tune(model, SAMPLE / "dev.en", backwards("dev.en"))


def test_a_romanized_text_passes_when_its_code_says_so_or_the_user_overrules(monkeypatch):
    text = SAMPLE / "dev.en"
    with pytest.raises(segkit.SegkitError, match="as in ar-Latn"):
        segkit.train(text, text, source_lang="ar")
    assert segkit.train(text, text, source_lang="ar-Latn")
    monkeypatch.setenv("SEGKIT_TRUST_FILES", "1")
    assert segkit.train(text, text, source_lang="ar")


def test_bad_systems_are_scored():
    reference, chance = segkit.read_lines(SAMPLE / "dev.en"), random.Random(0)
    words = " ".join(reference).split()
    outputs = [
        segkit.read_lines(SAMPLE / "dev.ar"),
        ["the the the the the the"] * 150,
        [""] * 150,
        [" ".join(chance.choices(words, k=len(line.split()))) for line in reference],
    ]
    for output in outputs:
        assert segkit.score([output], [reference], trials=1).value("system 1", "bleu") < 3


def test_a_lost_document_and_moved_documents_are_found():
    lines = segkit.read_lines(SAMPLE / "train.en")
    for moved in (lines[:500] + lines[540:] + lines[500:540], lines[300:] + lines[:300]):
        with pytest.raises(segkit.SegkitError, match="slips out of line"):
            segkit.score([moved], [lines])


def test_a_test_line_over_the_limit_is_refused_before_training(cli, files):
    lines = segkit.read_lines("test.ar")
    for line, setting in (("في " * 6000, "seed=0"), ("كتاب" * 6000, "systems.tok.segmenter=chars")):
        write("test.ar", [lines[0], line, *lines[2:]])
        outcome = cli(*COMMANDS["run"].split(), "--set", setting)
        assert "test.ar, line 2" in outcome.err and not list(Path().glob("out/store/train*"))


def named(path, lang=None):
    return NamedText(str(path), segkit.read_lines(path), lang)


def test_no_real_corpus_is_refused(data):
    sets = 0
    for folder in sorted((data / "parallel").iterdir()):
        for part in ("train", "dev", "test"):
            files = [file for file in sorted(folder.glob(f"{part}.*")) if "origin" not in file.name]
            texts = [named(file, file.name.split(".")[1]) for file in files]
            check_belonging(sources=texts[:1], references=texts[1:])
            sets += bool(texts)
    assert sets > 20


def test_no_real_output_is_refused_but_the_source_as_a_reference_is(data):
    folders = sorted(data.glob("combination/*/dev")) + sorted(data.glob("combination/*/test"))
    for folder in folders:
        outputs = list(map(named, sorted(folder.glob("systems/*"))))
        references, source = list(map(named, folder.glob("ref.*"))), named(folder / "source.txt")
        check_belonging(sources=[source], references=references, outputs=outputs)
        for reference in references:
            check_same_language(reference, outputs)
        with pytest.raises(segkit.SegkitError, match="another language"):
            check_same_language(source, outputs)
    assert folders
