"""Sentences of dev and test never reach training."""

import pytest

import segkit


def add_to_training(study, *sets, change=str):
    for lang in ("ar", "en"):
        added = [change(line) for name in sets for line in study.lines(f"data/{name}.{lang}")]
        study.write(f"data/train.{lang}", study.lines(f"data/train.{lang}") + added)


@pytest.mark.parametrize("change", [str, lambda line: line.upper().rstrip(".") + " !"])
def test_overlap_gives_the_clean_result_and_is_counted(finished, change):
    clean = finished.scores()
    add_to_training(finished, "dev", "test", change=change)
    assert finished.computed() == {"write the report"}
    assert finished.scores() == clean
    assert finished.results["overlap"] == {"lines": {"data": 55}, "left_out": True}
    page = (finished.out / "report.html").read_text("utf-8")
    for text in (finished.last.out, page):
        assert "also stand in a dev or test set: 55. They were left out" in text


def test_the_key_keeps_the_overlap_and_says_so(finished):
    add_to_training(finished, "test")
    finished.computed("data.keep_overlap=true", "tuning.runs=0")
    assert finished.scores()["tok"]["bleu"] > 80
    assert "25. They were trained on" in finished.last.out


def test_further_corpora_and_language_model_text_are_cleaned_too(study):
    more = 'corpora.more={languages=["en", "ar"], train=["test", "train"]}'
    system = 'systems={tok={segmenter="tok", train="more", lm={text="data/dev.en"}}}'
    study.computed(more, system, "combinations={}", "tuning.runs=0")
    assert study.results["overlap"]["lines"] == {"more": 25, "dev.en": 30}
    assert study.results["systems"]["tok"]["train"]["sentences"] == 400


@pytest.mark.parametrize("train", ["data/train.ar", "out/prepared/tok/train.ar"])
def test_segmented_text_may_have_the_overlap_or_lack_it(study, train):
    add_to_training(study, "test")
    study.computed(flags=["--prepare-only"])
    assert len(study.lines("out/prepared/tok/train.ar")) == 400
    system = f'systems={{own={{segmented={{train="{train}", test="data/test.ar"}}}}}}'
    study.computed(system, "combinations={}", "tuning.runs=0")
    assert study.results["systems"]["own"]["train"]["sentences"] == 400


def test_testing_on_the_training_set_is_refused(study):
    assert "nothing is left to train on" in study.refusal("data.test=train")


def test_tune_leaves_out_the_lines_that_the_model_was_trained_on(study):
    train = [study.lines(f"data/train.{lang}") for lang in ("ar", "en")]
    dev = [study.lines(f"data/dev.{lang}") for lang in ("ar", "en")]
    mixed = [seen[:50] + unseen for seen, unseen in zip(train, dev, strict=True)]
    weights = []
    for text, keep_overlap in ((dev, False), (mixed, False), (mixed, True)):
        segkit.train(*train, study.out)
        segkit.tune(study.out, *text, keep_overlap=keep_overlap)
        weights.append((study.out / "weights.json").read_bytes())
    assert weights[0] == weights[1] != weights[2]
    with pytest.raises(segkit.SegkitError, match="trained on every line"):
        segkit.tune(study.out, *train)
