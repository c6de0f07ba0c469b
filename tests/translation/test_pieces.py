"""Systems on pieces of words, on either side. The toy corpora are model-written."""

import random
from importlib.resources import files

import pytest

import segkit

SAMPLE = files("segkit.experiment") / "sample"
TRAIN, DEV = ([SAMPLE / f"{part}.{lang}" for lang in ("ar", "en")] for part in ("train", "dev"))
NOUNS = {"ev": "house", "el": "hand", "kedi": "cat", "gemi": "ship", "deniz": "sea", "ip": "rope"}
CASES = {"": "the", "de": "in the", "den": "from the"}


@pytest.fixture(scope="module")
def splitter(tmp_path_factory):
    rules = tmp_path_factory.mktemp("rules") / "rules.toml"
    rules.write_text('min_stem = 2\nsuffixes = [["de", "den"], ["dir"]]\n')
    return {"rules": str(rules)}


@pytest.fixture(scope="module")
def corpus():
    """`gemiden` never occurs, and `dir` means nothing."""
    generator = random.Random(0)
    forms = [(noun, case) for noun in NOUNS for case in CASES if noun + case != "gemiden"]
    rows = [generator.sample(forms, generator.randint(1, 3)) for _ in range(300)]
    return (
        [
            " ".join(noun + case + generator.choice(["", "", "dir"]) for noun, case in row)
            for row in rows
        ],
        [" ".join(f"{CASES[case]} {NOUNS[noun]}" for noun, case in row) for row in rows],
    )


@pytest.fixture(scope="module")
def into_english(corpus, splitter):
    return segkit.train(*corpus, source_lang="tr", segmenter="fst", options=splitter)


@pytest.fixture(scope="module")
def from_english(corpus, splitter):
    return segkit.train(
        *corpus[::-1], target_lang="tr", target_segmenter="fst", target_options=splitter
    )


def test_a_new_form_of_a_known_stem_is_translated(into_english):
    assert into_english.translate(["gemidendir"]) == ["from the ship"]


def test_a_piece_may_translate_to_nothing_but_a_word_may_not(into_english):
    weights = into_english.weights | {"Null0": [50.0, 50.0, 0.0, 0.0]}
    assert into_english.translate(["gemiden"], weights=weights)[0].split()[-1] == "ship"
    assert "from" not in into_english.translate(["gemiden"], weights=weights)[0]


def test_a_word_with_an_unknown_stem_is_copied_whole(into_english):
    [line] = into_english.translate(["evde zzzdendir"])
    assert "zzzdendir" in line.split() and "house" in line


@pytest.mark.parametrize("segmenter", ["bpe", "unigram", "morfessor"])
def test_no_mark_reaches_the_output(segmenter):
    model = segkit.train(*TRAIN, segmenter=segmenter, target_segmenter=segmenter)
    lines = ["أين 3D و1945年 ظقظقظغ؟", "東京駅にABC3000がある", *segkit.read_lines(DEV[0])]
    found = [one.text for own in model.n_best(lines, 5) for one in own]
    assert all(found) and not any("+" in text for text in found)


def test_a_word_that_no_text_has_can_be_built_at_a_cost(from_english):
    def translated(cost):
        weights = from_english.weights | {"NonWord0": [cost]}
        return from_english.n_best(["from the ship"], 1, weights=weights, explain=True)[0][0]

    cheap, dear = translated(0.0), translated(50.0)
    assert cheap.text.startswith("gemiden") and cheap.features["NonWord0"] == [-1]
    assert dear.score == pytest.approx(cheap.score - 50) or dear.features["NonWord0"] == [0]


def test_further_text_teaches_joined_words(corpus, splitter, tmp_path):
    (tmp_path / "more.tr").write_text("gemiden\n" * 20)
    model = segkit.train(
        *corpus[::-1],
        target_lang="tr",
        target_segmenter="fst",
        target_options=splitter,
        lm_text=[tmp_path / "more.tr"],
    )
    [[best]] = model.n_best(["from the ship"], 1, explain=True)
    assert (best.text, best.features["NonWord0"]) == ("gemiden", [0])


@pytest.mark.parametrize("name", ["into_english", "from_english"])
def test_a_saved_model_translates_alike(request, corpus, name, tmp_path):
    model, lines = request.getfixturevalue(name), corpus[name == "from_english"][:20]
    model.save(tmp_path / "model")
    assert segkit.load_model(tmp_path / "model").n_best(lines, 3) == model.n_best(lines, 3)


@pytest.mark.parametrize(("metric", "penalty"), [("chrf", -8.0), ("bleu", 6.0)])
def test_tuning_reaches_the_references_length_from_afar(metric, penalty):
    model = segkit.train(*TRAIN, segmenter="unigram", target_segmenter="bpe")
    model.weights["WordPenalty0"] = [penalty]

    def length():
        return len("".join(model.translate(DEV[0]))) / len("".join(segkit.read_lines(DEV[1])))

    assert not 0.85 < length() < 1.15
    segkit.tune(model, *DEV, metric=metric)
    assert 0.9 < length() < 1.1


def test_tuning_never_returns_weights_that_decode_worse(monkeypatch):
    model = segkit.train(*TRAIN)
    segkit.tune(model, *DEV)
    good = model.weights
    monkeypatch.setattr("segkit_decoder.tuning.loop.optimize", lambda _, __, start, **___: -start)
    segkit.tune(model, *DEV)
    assert model.weights == good
