"""Gold in the forms in which it is published. The words are model-written."""

import random

import pytest

import segkit
from segkit.segmentation.accuracy import _common_length
from segkit.segmentation.gold import read_gold

WORDS = [("unkind", ["un", "kind"]), ("dog", ["dog"]), ("cats", ["cat", "s"])]


def analyses(lines):
    return [
        (word.form, [part.form for part in word.parts])
        for line in read_gold(lines)
        for word in line
    ]


def conllu(*rows):
    return [f"{n}\t{form}" + "\t_" * 7 + f"\t{misc}" for n, (form, misc) in enumerate(rows, 1)]


@pytest.mark.parametrize("separator", [" @@", "|", "+", "-", " ", " + ", "/", "·"])
@pytest.mark.parametrize("between", ["\t", " ", ",", ";"])
def test_a_word_beside_its_morphs(separator, between):
    assert analyses([word + between + separator.join(morphs) for word, morphs in WORDS]) == WORDS


def test_headings_name_the_columns():
    rows = [f"7\tA\t1\t{word}\t{'+'.join(morphs)}\tX" for word, morphs in WORDS]
    assert analyses(["Fold\tPart\tId\tWord\tSegmentation\tPOS", *rows]) == WORDS


def test_sentences_with_continuing_morphs():
    assert analyses(["unkind dog cats\tun @@kind dog cat @@s"]) == WORDS


def test_any_of_several_analyses_is_right():
    rows = ["dogs\tdog:dog_N s:+PL, dogs:dogs_N", "a:b\ta:a ~:+X \\::colon b:b"]
    assert analyses(rows) == [("dogs", ["dog", "s"]), ("a:b", ["a", ":", "b"])]
    assert segkit.accuracy("tok", rows).word_accuracy == 50


def test_a_plus_may_be_a_letter():
    found = segkit.accuracy("chars", ["a+\ta @@+", "b+c\tb @@+ @@c"])
    assert found.with_spelling == found.morph_f1 == 100


def test_words_that_touch_are_one_written_word():
    rows = conllu(("و", "SpaceAfter=No"), ("كتب", "SpaceAfter=No"), (".", "_"))
    assert analyses(["ID\tFORM\tLEMMA", *rows]) == [("وكتب", ["و", "كتب"]), (".", ["."])]
    assert segkit.accuracy("tok", rows).word_accuracy == 0


def test_a_space_between_latin_words_stays_in_chinese():
    rows = conllu(("在", "SpaceAfter=No"), ("New", "_"), ("York", "_"))
    assert segkit.accuracy("crf", rows, lang="zh").word_accuracy == 100


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (conllu(("_", "_"), ("_", "_")), "withhold the text"),
        (["un kind", "cat s"], "No word in .* has parts"),
        (["tries,try @@s", "t+x,t+ @@y"], "no tab before them"),
        (["cats\tNOUN", "ran\tVERB"], "'NOUN' does not look like the morphs of 'cats'"),
        (["cats\tcat|s", "dogs\tdog|s", "ran"], "line 3: this row lacks"),
    ],
)
def test_what_is_no_gold_is_refused(lines, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.accuracy("tok", lines)


def test_segment_reads_the_words_of_conllu():
    assert segkit.segment("tok", ["# text = a b", *conllu(("a", "_"), ("b", "_"))]) == ["a b"]


def test_the_common_subsequence_equals_a_slow_one():
    def slow(first, second):
        if not (first and second):
            return 0
        if first[0] == second[0]:
            return 1 + slow(first[1:], second[1:])
        return max(slow(first[1:], second), slow(first, second[1:]))

    generator = random.Random(0)
    for _ in range(300):
        first, second = (generator.choices("abc", k=generator.randrange(7)) for _ in range(2))
        assert _common_length(first, second) == slow(first, second)
