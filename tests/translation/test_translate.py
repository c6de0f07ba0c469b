"""`train`, `tune` and `translate`, through the command and the API, on the demo sample."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

import segkit
from segkit.translation.settings import MAX_TOKENS

SAMPLE = files("segkit.experiment") / "sample"
TRAIN, DEV = ([SAMPLE / f"{part}.{lang}" for lang in ("ar", "en")] for part in ("train", "dev"))
TOY = ["a b", "a c", "b c", "c a"], ["x y", "x z", "y z", "z x"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("translate") / "model"
    segkit.train(*TRAIN, path, segmenter="crf")
    return path


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "model")


def bleu(lines, **options):
    import sacrebleu

    return sacrebleu.corpus_bleu(lines, [segkit.read_lines(DEV[1])], **options).score


def test_output_is_cased_detokenized_and_stays_on_its_line(cli, folder):
    lines = cli("translate", folder, stdin="أين الفندق؟\n\n  \nأين\u2028الفندق؟").out.split("\n")
    assert lines == ["Where is the hotel?", "", "", "Where is the hotel?", ""]


def test_threads_batches_and_saving_do_not_change_the_bytes(folder, tmp_path):
    fresh = segkit.train(*TRAIN, tmp_path / "again", segmenter="crf", threads=1)
    for path in folder.glob("*.npy"):
        assert path.read_bytes() == (tmp_path / "again" / path.name).read_bytes()
    lines = segkit.read_lines(DEV[0])
    together = segkit.translate(folder, lines, threads=3)
    assert together == [fresh.translate([line], threads=1)[0] for line in lines]
    assert bleu(together) > 20


@pytest.mark.parametrize("segmenter", ["tok", "crf", "bpe"])
def test_numbers_and_names_keep_their_form(segmenter):
    names = ["McDonald", "1,250.75", "C++", "+1", "iPhone"]
    [line] = segkit.train(*TRAIN, segmenter=segmenter).translate([" في ".join(names)])
    assert set(names) <= set(line.split())


@pytest.mark.parametrize(
    "name", ["Jean-Paul Nîvâ", "COVID-19", "2020-01-02", "The Good Hotel", "US"]
)
def test_a_name_of_several_words_stays_whole(folder, name):
    [line] = segkit.translate(folder, [f"سنعود إلى الفندق في العام القادم {name}."])
    assert name in line
    assert "the" in line.split()


def test_a_number_is_never_translated_as_another():
    model = segkit.train(["a 7", "b 7", "a b"], ["x 8", "y 8", "x y"], tokenized=True)
    assert "7" in model.translate(["a 7"])[0]


def test_unknown_words_are_kept_or_dropped(cli, folder):
    line = "أين ظقظقظ الفندق؟"
    assert "ظقظقظ" in cli("translate", folder, stdin=line).out
    assert cli("translate", folder, "--unknown", "drop", stdin=line).out == "Where is the hotel?\n"


def test_masked_digits_come_back():
    source, target = (
        ["a 12 b 34", "a 56", "b 78", "a", "b"],
        ["x 12 y 34", "x 56", "y 78", "x", "y"],
    )
    model = segkit.train(source, target, tokenized=True, mask_digits=True)
    assert model.translate(["a 90 b 11", "b 4321"]) == ["x 90 y 11", "y 4321"]


def test_the_engines_symbols_and_mosess_separators_are_text():
    words = ["<s>", "</s>", "<unk>", "|||", "[x]", "&amp;"]
    model = segkit.train([*words, "a"], [*words[::-1], "x"], tokenized=True)
    assert model.translate(words) == words[::-1]
    assert all(line.count(" ||| ") == 3 for line in segkit.translate(model, words, n_best=2))


def test_n_best_lines_are_distinct_ordered_and_add_up(cli, folder):
    weights = json.loads((folder / "weights.json").read_text())
    output = cli("translate", folder, "--n-best", 5, stdin="أين الفندق؟\n\nأريد غرفة.\n").out
    rows = [line.split(" ||| ") for line in output.splitlines()]
    assert [row[0] for row in rows] == [*"00000", "1", *"22222"]
    assert len({row[1] for row in rows}) == len(rows)
    assert [float(row[3]) for row in rows[:5]] == sorted(
        (float(r[3]) for r in rows[:5]), reverse=True
    )
    for _, text, features, score in rows:
        values = [float(value) for value in features.split() if not value.endswith("=")]
        flat = [weight for group in weights.values() for weight in group]
        total = sum(value * weight for value, weight in zip(values, flat, strict=True))
        assert not text or total == pytest.approx(float(score), abs=1e-2)


def test_trace_shows_the_span_behind_each_phrase(cli, tmp_path):
    segkit.train(*TOY, tmp_path / "m", tokenized=True, phrase_length=1, alignment=["0-0 1-1"] * 4)
    traced = json.loads(cli("translate", tmp_path / "m", "--trace", stdin="a b").out)
    assert traced["phrases"] == [
        {"start": 0, "end": 1, "source": "a", "target": "x"},
        {"start": 1, "end": 2, "source": "b", "target": "y"},
    ]


def test_a_pipe_is_answered_line_by_line(folder):
    command = [sys.executable, "-c", "from segkit.cli import main; main()", "translate", folder]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as child:
        for line, expected in (("\n", b"\n"), ("أين الفندق؟\n", b"Where is the hotel?\n")):
            child.stdin.write(line.encode())
            assert child.stdout.readline() == expected


def test_a_long_line_is_translated_and_an_endless_one_refused(cli, folder):
    assert segkit.translate(folder, ["أين الفندق؟ " * 550])[0].lower().count("hotel") == 550
    outcome = cli("translate", folder, stdin="في\n" + "في " * (MAX_TOKENS + 1))
    assert outcome.code == 1
    assert "standard input, line 2 has 20,001 tokens" in outcome.err


@pytest.mark.parametrize(
    ("method", "metric"), [("expected", "bleu"), ("mert", "chrf"), ("mira", "ter")]
)
def test_tuning_stores_new_weights(cli, folder, copy, method, metric):
    poor = segkit.load_model(folder).weights | {"LM0": [0.0], "ClassLM0": [0.0]}
    (copy / "weights.json").write_text(json.dumps(poor))
    outcome = cli("tune", copy, *DEV, DEV[1], "--method", method, "--metric", metric, "--rounds", 2)
    assert f"Tuned to {metric}" in outcome.err
    assert segkit.load_model(copy).weights != poor


def test_tuning_raises_bleu_on_dev(folder):
    model = segkit.load_model(folder)
    before = bleu(model.translate(DEV[0]))
    segkit.tune(model, *DEV)
    assert bleu(model.translate(DEV[0])) > before


def test_tuning_again_is_never_worse_at_the_full_beam():
    source, target = (segkit.read_lines(path) for path in DEV)
    model = segkit.train(*TRAIN, tokenized=True)
    scores = []
    for seed in range(4):
        segkit.tune(model, source, target, seed=seed, rounds=1)
        scores.append(bleu(model.translate(source), tokenize="none"))
    assert scores == sorted(scores)


def test_the_standard_preset_has_fourteen_features():
    assert sum(map(len, segkit.train(*TOY, preset="standard").weights.values())) == 14


@pytest.mark.parametrize("preset", ["default", "standard"])
@pytest.mark.parametrize("kind", ["tuple", "word"])
def test_the_other_models_train_save_and_translate(cli, tmp_path, kind, preset):
    cli(
        "train",
        *TRAIN,
        "-o",
        tmp_path / "m",
        "--segmenter",
        "crf",
        "--model",
        kind,
        "--preset",
        preset,
    )
    assert bleu(cli("translate", tmp_path / "m", DEV[0]).out.splitlines()) > 12
    assert segkit.train(*TOY, tokenized=True, model=kind, preset=preset).translate(["a"]) == ["x"]


def test_further_text_and_a_ready_model_decide_between_equal_options(tmp_path):
    pairs = ["a", "a"], ["x", "y"]
    for word in "xy":
        (tmp_path / "more.txt").write_text(f"{word}\n" * 20 + "x y\n")
        segkit.lm_train(tmp_path / "more.txt", tmp_path / f"{word}.arpa", tokenized=True)
        for lm in ({"lm_text": tmp_path / "more.txt"}, {"lm_file": tmp_path / f"{word}.arpa"}):
            assert segkit.train(*pairs, tokenized=True, **lm).translate(["a"]) == [word]


def test_a_lattice_translates_what_only_one_segmentation_knows(tmp_path):
    segkit.train(*TRAIN, tmp_path / "m", segmenter="tok", lattice=["crf", "fst"])
    model = segkit.load_model(tmp_path / "m")
    assert len(model.weights["Lattice0"]) == 3
    assert bleu(model.translate(DEV[0])) > bleu(segkit.train(*TRAIN).translate(DEV[0]))


def test_a_segmented_target_is_joined_again():
    model = segkit.train(*TRAIN[::-1], target_segmenter="crf")
    assert not any("+" in line for line in model.translate(DEV[1]))
    assert model.translate(["Where is the hotel?"]) == ["أين الفندق؟"]


def test_unfit_pairs_are_left_out_and_counted(cli, tmp_path):
    (tmp_path / "s.de").write_text("a b\n\nc\n" + "d " * 101 + "\n")
    (tmp_path / "t.en").write_text("x y\nz\n" + "w " * 10 + "\n" + "v " * 101 + "\n")
    outcome = cli("train", tmp_path / "s.de", tmp_path / "t.en", "-o", tmp_path / "m")
    assert "Kept 1 of 4 pairs; left out 1 with an empty side, 1 too long, 1 lopsided" in outcome.err
    assert segkit.translate(tmp_path / "m", ["c"]) == ["c"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([TRAIN[0], DEV[1]], "has 1227 lines, but"),
        ([TRAIN[0], "absent.en"], "absent.en: no such file"),
        ([*TRAIN, "--segmenter", "crff"], "crff"),
        ([*TRAIN, "--preset", "best"], "preset cannot be 'best'"),
        ([*TRAIN, "--lm-order", 0], "order cannot be 0"),
        ([*TRAIN, "--target-segmenter", "truncate"], "loses information"),
    ],
)
def test_bad_training_input_gets_one_message(cli, tmp_path, arguments, message):
    outcome = cli("train", *arguments, "-o", tmp_path / "m")
    assert (outcome.code, message in outcome.err) == (1, True)
    assert not (tmp_path / "m").exists()


def test_training_keeps_a_users_files(cli, copy):
    (copy / "notes.txt").write_text("mine")
    assert "notes.txt" in cli("train", *TRAIN, "-o", copy).err
    assert (copy / "notes.txt").read_text() == "mine"


def test_edited_weights_are_checked(cli, copy):
    (copy / "weights.json").write_text('{"LM0": [1]}')
    assert "weights.json must hold" in cli("translate", copy, stdin="a").err


def test_an_arabic_target_keeps_its_spelling():
    model = segkit.train(["to", "god"], ["إلى", "الله"], target_lang="ar", target_segmenter="crf")
    assert model.translate(["to"]) == ["إلى"]


def test_a_model_stands_for_its_segmenter(folder):
    assert segkit.segment(folder, ["وببيتهم"]) == segkit.segment("crf", ["وببيتهم"], lang="ar")
