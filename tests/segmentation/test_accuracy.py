import json

import pytest

import segkit
from segkit.segmentation.gold import read_gold

CONLLU = """\
# text = وللبيت 10 000 _
1-3	وللبيت	_	_	_	_	_	_	_	_
1	و	وَ	CCONJ	C	_	0	root	_	_
2	ل	لِ	ADP	P	_	1	case	_	_
2.1	هو	_	_	_	_	_	_	_	_
3	البيت	بَيت	NOUN	N	Definite=Def	1	obl	_	_
4	10 000	_	NUM	Q	_	1	dep	_	_
5	_	_	PUNCT	G	_	1	punct	_	_

1	كتاب	_	NOUN	_	_	_	_	_	_
"""
TAIL = """
import segkit

class Tail(segkit.WordSegmenter):
    name = "tail"

    def segment_word(self, word):
        return [word[:-1], "+" + word[-1]] if len(word) > 3 else [word]

class Upper(segkit.WordSegmenter):
    name = "upper"
    reversible = False

    def segment_word(self, word):
        return [word.upper()]

@segkit.hookimpl
def segkit_segmenters():
    return [Tail, Upper]
"""


@pytest.fixture
def plugins(tmp_path):
    (tmp_path / "tail.py").write_text(TAIL)
    return [tmp_path / "tail.py"]


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_multi_word_tokens_and_empty_nodes(tmp_path, newline, encoding):
    (tmp_path / "gold").write_text(CONLLU, encoding, newline=newline)
    first, second = read_gold(tmp_path / "gold")
    assert [word.form for word in first + second] == ["وللبيت", "10000", "_", "كتاب"]
    assert [part.form for part in first[0].parts] == ["و", "ل", "البيت"]
    assert first[0].parts[2] == segkit.GoldPart("البيت", "بَيت", "NOUN", "N", "Definite=Def")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\tل\tلِ\tADP\tP\t_\t1\tcase\t_\t_\n", "", "line 2: the rows 1 to 3"),
        ("4\t10 000\t_\tNUM\tQ\t_\t1\tdep\t_\t_", "4 broken", "line 7: this is not a CoNLL-U"),
        (CONLLU, "\n \n", "has no words"),
    ],
)
def test_broken_gold_names_the_line(old, new, message):
    with pytest.raises(segkit.SegkitError, match=message):
        read_gold(CONLLU.replace(old, new).split("\n"))


def test_marked_text():
    (words,) = read_gold(["un+ do +ing C++ +", ""])
    assert [(word.form, len(word.parts)) for word in words] == [
        ("undoing", 3),
        ("C++", 1),
        ("+", 1),
    ]


def test_the_figures(plugins):
    gold = ["cat +s walk +ed a . un+ do +s", "walk +ed"]
    result = segkit.accuracy("tail", gold, train=["cat +s walk +ed"], plugins=plugins)
    assert (result.words, result.word_accuracy) == (5, 40)
    assert (result.precision, result.recall) == pytest.approx((400 / 9, 40))
    assert result.f1 == pytest.approx(800 / 19)
    assert (result.unseen_words, result.unseen_accuracy) == (2, 50)
    assert result.errors == [("walk ed", "walke d", 2), ("un do s", "undo s", 1)]


def test_a_restored_spelling_does_not_move_a_boundary(plugins):
    conllu = ["1-2\tمدرسته\t_\t_\t_\t_", "1\tمدرسة\t_\t_\t_\t_", "2\tه\t_\t_\t_\t_"]
    result = segkit.accuracy("tail", conllu, plugins=plugins)
    assert (result.word_accuracy, result.with_spelling) == (100, 0)


def test_a_lemmatizer_is_judged_by_lemmas(plugins):
    conllu = ["1\tun\tUN\t_\t_\t_", "2\tcats\tcat\t_\t_\t_"]
    result = segkit.accuracy("upper", conllu, plugins=plugins)
    assert (result.compared, result.word_accuracy) == ("lemmas", 50)


def test_chinese_is_judged_by_spans():
    result = segkit.accuracy("chars", ["我们 爱 你"])
    assert (result.precision, result.recall) == pytest.approx((50, 200 / 3))
    assert result.errors == [("我们", "我 们", 1)]


def test_the_command_reads_standard_input(cli):
    gold = "و+ ل+ البيت مدرسة +هم زغزغ\n"
    result = json.loads(cli("accuracy", "crf", "--gold", "-", "--json", stdin=gold).out)
    assert (result["words"], result["word_accuracy"], result["errors"]) == (3, 100, [])
    assert result["unseen_words"] >= 1
    assert "1\tمدرسة هم\tمدرستهم" in cli("accuracy", "tok", "--gold", "-", stdin=gold).out
