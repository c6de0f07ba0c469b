import itertools
import re

import pytest

import segkit
from segkit.alignment.links import Side, format_links, read_links
from segkit.alignment.stems import productive_prefixes, stem_classes
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.vocabulary import Vocabulary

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


def links_between(links, source, target, segmenter="tok"):
    def side(lines, preprocessor):
        return Side(lines, preprocessor.apply(lines), preprocessor)

    sides = side(source, Preprocessor(segmenter)), side(target, Preprocessor("tok"))
    return format_links(read_links(links, "utf-8", *sides))


def test_links_are_read_sorted_and_once():
    links = links_between(["1-0 0-1 1-0", "", "0?0"], ["a b", "", "c"], ["x y", "x y z", "x"])
    assert links == ["0-1 1-0", "", "0-0"]


@pytest.mark.parametrize(
    ("given", "segmenter", "expected"),
    [
        ("0-0 1-1", "tok", "0-0 2-1 3-2"),  # As other aligners count: between blanks.
        ("0-0 2-1", "tok", "0-0 2-1"),  # As `segkit align` counts.
        ("0-0 1-1", "chars", "0-0 1-0 3-1 4-1 5-2"),
        ("0-0 2-1", "chars", "0-0 1-0 3-1 4-1"),
        ("1-0 4-1", "chars", "1-0 4-1"),
    ],
)
def test_links_count_the_coarsest_units_that_they_fit(given, segmenter, expected):
    assert links_between([given], ["ja, du!"], ["yes you."], segmenter) == [expected]


def test_one_stray_link_does_not_change_how_all_are_counted():
    with pytest.raises(segkit.SegkitError, match="line 20: the link 2-1 lies outside"):
        links_between(["0-0 1-1"] * 19 + ["2-1"], ["ja, du"] * 20, ["yes you"] * 20)


def test_given_links_decide_what_is_learned():
    source, target = ["ja, danke", "nein, bitte"] * 3, ["yes thanks", "no please"] * 3
    model = segkit.train(source, target, alignment=["0-0 1?1"] * 6)
    assert model.translate(["danke", "bitte"]) == ["thanks", "please"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["0-0"], "has 1 lines"), (["", "0-2"], "line 2: the link 0-2"), (["0:1", ""], "line 1")],
)
def test_bad_links(lines, message):
    with pytest.raises(segkit.SegkitError, match=message):
        links_between(lines, ["a b"] * 2, ["x y"] * 2)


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
