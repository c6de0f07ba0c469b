"""`crf`, `svm` and `hmm` on a made-up language, whose words are model-written."""

import random
from itertools import product

import pytest

import segkit
from segkit_tagging.respelling import Edit
from segkit_tagging.surface import Segment, align_morphs

STEMS = ["".join(letters) for letters in product("pkt", "aiu", "mnr", ["a", "y", "o+"])]


def row(prefix, stem, suffix, respell):
    written = stem[:-1] + "i" if respell and suffix == "es" and stem[-1] == "y" else stem
    return f"{prefix}{written}{suffix}\t{' @@'.join(filter(None, [prefix, stem, suffix]))}"


def gold(stems, *, respell):
    return [row(*parts, respell) for parts in product(["", "'e"], stems, ["", "es", "lu"])]


@pytest.mark.parametrize("tagger", ["crf", "svm", "hmm"])
@pytest.mark.parametrize("respell", [False, True])
def test_new_stems_are_split_and_respelled(tmp_path, tagger, respell):
    stems = random.Random(0).sample(STEMS, len(STEMS))
    segkit.fit(tagger, tmp_path / "model", lang="xx", gold=gold(stems[:60], respell=respell))
    found = segkit.accuracy(tmp_path / "model", gold(stems[60:], respell=respell))
    assert found.morph_f1 > 97 and found.unseen_words == found.words


def test_a_model_with_no_way_back_keeps_the_letters_on_a_target_side(tmp_path):
    model = tmp_path / "model"
    rows = [f"{stem}{ending}\t{stem} @@a" for stem, ending in product(STEMS, ["es", "us"])]
    segkit.fit("crf", model, lang="xx", gold=rows)
    assert segkit.segment(model, ["Pamyes"]) == ["Pamy +a"]
    with pytest.raises(segkit.SegkitError, match="no way back"):
        segkit.desegment(["Pamy +a"], segmenter=model)
    trained = segkit.train(["a", "b"], ["pamyes", "pamyus"], target_segmenter=model)
    assert trained.translate(["a", "b"]) == ["pamyes", "pamyus"]


def test_a_language_without_a_model_is_told_how_to_get_one():
    with pytest.raises(segkit.SegkitError, match="segkit fit crf --lang hch --gold"):
        segkit.segment("crf", ["a"], lang="hch")


@pytest.mark.parametrize("name", ["crf", "svm", "hmm", "fst"])
def test_gold_overrules_the_arabic_grammar(tmp_path, name):
    rows = [
        f"م{verb}ش\tم+{verb}+ش" for verb in ("كتب", "شرب", "لعب", "فهم", "عرف", "سكت", "طلع", "سمح")
    ]
    segkit.fit(name, tmp_path / "model", lang="ar", gold=rows)
    assert segkit.segment(tmp_path / "model", ["مسمعش"]) == ["م+ سمع +ش"]


def test_thai_is_cut_into_words(tmp_path):
    lines = ["ฉัน กิน ข้าว", "เขา กิน ปลา", "ฉัน ชอบ ปลา"]
    segkit.fit("crf", tmp_path / "model", lang="th", gold=lines * 5)
    assert segkit.segment(tmp_path / "model", ["ฉันกินข้าว"]) == lines[:1]


def test_aligned_segments_spell_the_word_and_their_edits_the_morphs():
    generator = random.Random(0)

    def text():
        return "".join(generator.choices("abcİ", k=generator.randint(1, 6)))

    for _ in range(1000):
        word, morphs = text(), [text() for _ in range(generator.randint(1, 4))]
        segments = align_morphs(word, morphs)
        assert "".join(one.written for one in segments) == word
        assert [part for one in segments for part in one.morphs.split()] == morphs
        assert all(Edit.of(one).apply(one.written) == one.morphs for one in segments)


def test_a_suffix_keeps_the_letters_that_it_shares():
    assert align_morphs("hoped", ["hope", "ed"]) == [Segment("hop", "hope"), Segment("ed", "ed")]


@pytest.mark.parametrize("name", ["crf", "svm", "hmm"])
def test_the_sentence_decides_where_the_gold_has_sentences(tmp_path, name):
    rows = ["see the walks .\tsee the walks .", "now she walks .\tnow she walk @@s ."] * 15
    segkit.fit(name, tmp_path / "model", lang="xx", gold=sorted(rows))
    found = segkit.segment(tmp_path / "model", ["she walks.", "the walks."])
    assert found == ["she walk +s .", "the walks ."]


@pytest.mark.parametrize("name", ["crf", "hmm"])
def test_regular_respelling_is_undone(tmp_path, name):
    model = tmp_path / "model"
    segkit.fit(name, model, lang="xx", gold=gold(STEMS, respell=True))
    tokens = segkit.segment(model, ["Pamies, pamo+lu."])
    assert tokens == ["Pamy +es , pamo﹢ +lu ."]
    assert segkit.desegment(tokens, segmenter=model) == ["Pamies, pamo+lu."]
