import pytest

import segkit

STEMS = ["walk", "talk", "jump", "play", "read", "paint", "cook", "climb", "shout", "listen"]
TEXT = [" ".join(stem + ending for ending in ("", "s", "ed", "ing", "er")) for stem in STEMS] * 5


@pytest.mark.parametrize(
    ("name", "lang", "line", "expected"),
    [
        ("chars", "hi", "क्या ab", "क् +या a +b"),
        ("chars", "zh", "她在2019年用Mac。", "她 在 2019 年 用 Mac 。"),
        ("truncate", "hr", "Kućama je 123456", "Kuća je 123456"),
        ("stem", "en", "Walking ponies", "walk poni"),
        ("stem", "hr", "knjigama", "knjig"),
    ],
)
def test_segmenters_that_learn_nothing(name, lang, line, expected):
    assert segkit.segment(name, [line], lang=lang) == [expected]


def test_every_stemmer_exists():
    assert all(
        segkit.segment("stem", ["a"], lang=lang) == ["a"] for lang in segkit.STEMMED_LANGUAGES
    )


@pytest.mark.parametrize(
    ("name", "options"), [("bpe", {"size": 60}), ("unigram", {"size": 40}), ("morfessor", {})]
)
def test_learned_pieces_ignore_case_and_lose_nothing(tmp_path, name, options):
    segkit.fit(name, tmp_path / "model", text=TEXT, options=options)
    lines = ["Walkering", "walkering", "İ▁x 中 क्या"]
    upper, lower, _ = segmented = segkit.segment(tmp_path / "model", lines)
    assert upper.lower() == lower
    assert 1 < len(lower.split()) < 6
    assert segkit.desegment(segmented) == lines


def test_too_few_pieces_are_refused(tmp_path):
    with pytest.raises(segkit.SegkitError, match="size of at least"):
        segkit.fit("bpe", tmp_path / "model", text=TEXT, options={"size": 5})


def test_a_small_text_leaves_pieces_for_new_words(tmp_path):
    segkit.fit("bpe", tmp_path / "model", text=TEXT)
    [*seen, new] = segkit.segment(tmp_path / "model", [*TEXT, "walkers cooked readings"])
    assert set(new.split()) <= set(" ".join(seen).split())


def test_a_segmenter_of_batches_also_splits_one_word():
    assert segkit.load_segmenter("stem", "en").segment_word("Walking") == ["walk"]


def test_morfessor_follows_gold(tmp_path):
    text = ["walked talked parked barked walks talks"]
    gold = ["walked\twalk @@e @@d", "talked\ttalk @@e @@d", "jumped\tjump @@e @@d"]
    segkit.fit("morfessor", tmp_path / "model", text=text, gold=gold)
    assert segkit.segment(tmp_path / "model", ["jumped parked"]) == ["jump +e +d park +e +d"]
