import itertools
import re

import numpy as np
import pytest

import segkit
from segkit.text.vocabulary import Vocabulary
from segkit.translation.links import format_links, read_links
from segkit.translation.stems import productive_prefixes, stem_classes

NOUNS = {"casa": "house", "flor": "flower", "mesa": "table", "|||": "<s>"}
COLOURS = {"roja": "red", "azul": "blue", "verde": "green", "gris": "grey"}
PAIRS = [
    (f"{noun} {colour}", f"{COLOURS[colour]} {NOUNS[noun]}")
    for noun, colour in itertools.product(NOUNS, COLOURS)
] * 3


@pytest.fixture
def corpus(tmp_path):
    paths = tmp_path / "text.es", tmp_path / "text.en"
    for path, lines in zip(paths, zip(*PAIRS, ("casa", " "), ("", ""), strict=True), strict=True):
        path.write_text("\n".join(lines) + "\n")
    return paths


def test_a_line_of_links_for_each_pair(cli, corpus):
    assert cli("align", *corpus, "--tokenized").out == "0-1 1-0\n" * len(PAIRS) + "\n\n"


def test_a_saved_model_aligns_new_text_as_it_read_its_own(cli, corpus, tmp_path):
    trained = cli("align", *corpus, "--save", tmp_path / "model")
    assert cli("align", *corpus, "--model", tmp_path / "model").out == trained.out
    new = ["Flor azul", "", "mesa nueva"], ["blue flower", "", "new table"]
    links = segkit.align(*new, model=tmp_path / "model")
    assert links[:2] == ["0-1 1-0", ""]
    assert "0-1" in links[2]
    swapped = cli("align", *reversed(corpus), "--model", tmp_path / "model")
    assert "order of the files" in swapped.err


@pytest.mark.parametrize("lines", [[], [""], ["", " "]])
def test_a_text_without_words(lines):
    assert segkit.align(lines, lines) == [""] * len(lines)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--symmetrize", "grow"], "grow-diag-final-and"),
        (["--threshold", "50"], "between 0 and 1"),
        (["--save", "."], "not a segkit aligner"),
        (["--model", "missing"], "does not exist"),
    ],
)
def test_bad_options(cli, corpus, options, message):
    outcome = cli("align", *corpus, *options)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


def test_links_are_read_sorted_and_once():
    links = read_links(
        ["1-0 0-1 1-0", "", "0-0"], "utf-8", np.array([2, 0, 1]), np.array([2, 3, 1])
    )
    assert format_links(links) == ["0-1 1-0", "", "0-0"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["0-0"], "has 1 lines"), (["", "0-2"], "line 2: the link 0-2"), (["0:1", ""], "line 1")],
)
def test_bad_links(lines, message):
    with pytest.raises(segkit.SegkitError, match=message):
        read_links(lines, "utf-8", np.array([2, 2]), np.array([2, 2]))


def test_stems_look_past_a_productive_prefix():
    words = ["".join(letters) + "ed" for letters in itertools.permutations("abcd")]
    vocabulary = Vocabulary([*words, *("un" + word for word in words), "Abcing", "unit"])
    assert productive_prefixes(vocabulary) == ["un"]
    stems = dict(zip(vocabulary.tokens, stem_classes(vocabulary, ["un"]), strict=True))
    assert stems["unabcded"] == stems["abcded"] == stems["Abcing"] != stems["abdced"]


def test_real_text_aligns_well(data):
    folder = data / "alignment/hansard-fr-en"
    texts = [
        segkit.read_lines(folder / f"train.{lang}") + segkit.read_lines(folder / f"test.{lang}")
        for lang in ("fr", "en")
    ]
    gold, hits, total = segkit.read_lines(folder / "test.align"), 0, 0
    for line, expected in zip(
        segkit.align(*texts, tokenized=True)[-len(gold) :], gold, strict=True
    ):
        found, sure = set(line.split()), set(re.findall(r"\d+-\d+", expected))
        hits += len(found & sure) + len(found & set(expected.replace("?", "-").split()))
        total += len(found) + len(sure)
    assert 1 - hits / total < 0.11
