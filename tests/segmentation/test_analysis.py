import json
import random
import unicodedata

import pytest

import segkit
from segkit.text.normalize import normalize


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("  a\tb,  c ", ["a", "b", ",", "c"]),
        ("كَتَبَ الـــولدُ، ﻻ \u200fبيت", ["كَتَبَ", "الـــولدُ", "،", "ﻻ", "بيت"]),
        ("cafe\u0301 - ﬁn.", ["cafe\u0301", "-", "ﬁn", "."]),
        ("a \u064e b 😀 C++ ￭", ["a", "\u064e", "b", "😀", "C++", "￭"]),
        ('<a href="x">soft\xadly</a>', ['<a href="x">', "soft\xadly", "</a>"]),
        (
            unicodedata.normalize("NFD", "서울 간다"),
            unicodedata.normalize("NFD", "서울 간다").split(),
        ),
    ],
)
def test_offsets_cut_the_line_as_it_was_read(line, words):
    assert [line[word.start : word.end] for word in segkit.analyze("tok", [line])[0]] == words


def test_offsets_give_the_words_of_any_mixture():
    generator = random.Random(0)
    for _ in range(500):
        line = "".join(generator.choices("ab  .-كتَُـﻻ\u200fe\u0301'", k=12))
        for word in segkit.analyze("tok", [line])[0]:
            cut = normalize(word.form).replace("\u200f", "")
            assert cut == word.segments[0].form.replace("\u2010", "-") or not cut.isalpha(), line


@pytest.mark.parametrize("name", ["hmm", "mada"])
@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("d1", "و/و/CCONJ بالكتب/كتاب/NOUN"),
        ("atb", "و/و/CCONJ ب/ب/ADP الكتب/كتاب/NOUN"),
        ("d3", "و/و/CCONJ ب/ب/ADP ال/ال/DET كتب/كتاب/NOUN"),
    ],
)
def test_arabic_segments_have_lemmas_and_tags(name, scheme, expected):
    (line,) = segkit.segment(name, ["وبالكتب"], options={"scheme": scheme}, format="jsonl")
    found = ("/".join(segment.values()) for segment in json.loads(line)[0]["segments"])
    assert " ".join(found) == expected


def test_chinese_words_have_their_own_offsets():
    words = segkit.analyze("crf", ["我们在等。"], lang="zh")[0]
    assert [(word.form, word.start) for word in words] == [
        ("我们", 0),
        ("在", 2),
        ("等", 3),
        ("。", 4),
    ]


def test_a_segmenter_is_perfect_on_its_own_conllu():
    rows = segkit.segment("hmm", ["وببيتهم، قرأ الكتب.", "", "نعم"], format="conllu")
    assert [row for row in rows if "sent_id" in row] == ["# sent_id = 1", "# sent_id = 3"]
    found = segkit.accuracy("hmm", rows)
    assert (found.word_accuracy, found.ud_words, found.ud_lemmas) == (100, 100, 100)


def test_ud_scores_pair_words_by_their_forms_inside_a_multi_word_token():
    rest = "\t_" * 7
    rows = [f"1-3\tوببيت\t_{rest}", f"1\tو\tو{rest}", f"2\tبب\tب{rest}", f"3\tيت\tيت{rest}"]
    found = segkit.accuracy("hmm", [*rows, f"4\tجديد\tx{rest}"])
    assert (found.ud_words, found.ud_lemmas) == (50, 25)
