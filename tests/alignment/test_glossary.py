import itertools
import math

import pytest

import segkit

NOUNS = [("casa", "house"), ("casa", "house"), ("casa", "home"), ("|||", "<s>"), ("flor", "flower")]
COLOURS = [("roja", "red"), ("azul", "blue"), ("verde", "green"), ("gris", "grey")]
ROWS = [
    (f"{noun[0]} {colour[0]}", f"{colour[1]} {noun[1]}")
    for noun, colour in itertools.product(NOUNS, COLOURS)
] * 10
SOURCE, TARGET = map(list, zip(*ROWS, ("", ""), ("sola", ""), strict=True))


def test_pairs_come_by_mutual_information():
    entries = segkit.glossary(SOURCE, TARGET, tokenized=True)
    assert {entry[:2] for entry in entries} == {*NOUNS, *COLOURS}
    assert {entry.source for entry in entries[:2]} == {"|||", "flor"}
    assert entries[0].information == pytest.approx(math.log2(10), abs=0.05)
    assert entries[0].links == pytest.approx(40, abs=1)


def test_a_words_translations_come_by_probability(cli, tmp_path):
    (tmp_path / "text.en").write_text("\n".join(TARGET) + "\n")
    options = "--by", "probability", "--word", "Casa"
    ran = cli("glossary", "-", tmp_path / "text.en", *options, stdin="\n".join(SOURCE))
    _, *rows = (line.split("\t") for line in ran.out.splitlines())
    assert [row[1] for row in rows] == ["house", "home"]
    assert [float(row[3]) for row in rows] == pytest.approx([2 / 3, 1 / 3], abs=0.02)


def test_top_counts_each_words_translations():
    entries = segkit.glossary(SOURCE, TARGET, by="probability", top=1, tokenized=True)
    assert entries[0][:2] == ("casa", "house")
    assert len(entries) == len({entry.source for entry in entries}) == 7


@pytest.mark.parametrize("by", ["information", "probability"])
def test_a_text_without_words(by):
    assert segkit.glossary([""], [""], by=by) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "count"}, "information or probability"),
        ({"top": 0}, "1 or more"),
        ({"words": "casa"}, "must be a list"),
        ({"words": ["house"]}, "'house' is not in"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.glossary(SOURCE, TARGET, **options)


def test_no_cell_is_a_formula(cli, tmp_path):
    (text := tmp_path / "text").write_text('=1+1\n"\nword\n' * 6)
    rows = cli("glossary", text, text, "--tokenized").out.splitlines()[1:]
    assert sorted(row.split("\t")[0] for row in rows) == ["'\"", "'=1+1", "word"]
