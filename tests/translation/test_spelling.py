"""A system writes as its training text does, and copies what it should. All is model-written."""

import pytest

import segkit
from segkit.text.letters import find_letters

WORDS = ["dog", "cat", "house", "tree", "river", "stone", "bird", "road"]


def trained(pairs, source_lang, target_lang, **options):
    source, target = zip(*pairs * 4, strict=True)
    langs = {"source_lang": source_lang, "target_lang": target_lang}
    return segkit.train(list(source), list(target), **langs, **options)


@pytest.mark.parametrize(
    ("lang", "frame"),
    [
        ("fr", "Il dit « {} » ici !"),
        ("sv", "Han sa ”{}” igen."),
        ("ko", "그는 서울({})에서 50%가"),
        ("th", "วันนี้ฝนตก {} พรุ่งนี้ แดดออก"),
        ("tr", "İyi {} fiyatı %50."),
    ],
)
@pytest.mark.parametrize("segmenter", ["tok", "bpe"])
def test_spacing_and_case_are_learned(lang, frame, segmenter):
    pairs = [(f"He said {word} here again today.", frame.format(word)) for word in WORDS]
    model = trained(pairs, "en", lang, target_segmenter=segmenter)
    assert model.translate([pairs[0][0]]) == [pairs[0][1]]


def test_a_model_finds_its_letters_and_keeps_them(tmp_path):
    pairs = [(f"{word} is here", f"m+k+ '{word}a 'ena puwe'") for word in WORDS]
    trained(pairs, "en", "hch", output=tmp_path / "model")
    model = segkit.load_model(tmp_path / "model")
    assert model.target.preprocessor.words(["'ena puwe'"]) == [["'ena", "puwe'"]]
    assert model.translate([pairs[1][0]]) == [pairs[1][1]]


def test_quotation_marks_are_no_letters():
    lines = [f"The {word} said 'the {word}' to '{word}' and the {word}." for word in WORDS]
    assert find_letters(lines * 3) == ""


@pytest.fixture(scope="module")
def model():
    pairs = [(f"Where is my {word} room?", f"Gdje je moja {word}a soba?") for word in WORDS]
    pairs += [("%s", "%d"), ("hotel", "hotelska"), ("good dog.", "Dobar pas.")]
    return trained(pairs, "en", "hr")


@pytest.mark.parametrize(
    "token", ["https://Example.org/my-hotel-room", "My.room@hotel.org", "%s", "{Room}", "@my"]
)
def test_what_is_no_word_is_copied(model, token):
    lines = [f"Where is {token}?", token]
    assert model.translate(lines, unknown="drop") == [f"Gdje je {token}?", token]


def test_a_tag_is_copied_with_its_spaces(model):
    assert model.translate(['<a href="my room">hotel</a>']) == ['<a href="my room">hotelska</a>']


def test_numbers_convert_whole_and_a_name_keeps_its_spelling():
    model = trained([("هنا بيت", "here house"), ("بيت", "house")], "ar", "en")
    lines = ["٣٫٥", "١٬٠٠٠", "إيزابيلا"]
    assert model.translate(lines) == ["3.5", "1,000", "إيزابيلا"]


@pytest.mark.parametrize(
    ("lang", "small", "capitals"),
    [
        ("tr", "iyi ılık", "İyi Ilık"),
        ("de", "große straße", "GROSSE STRASSE"),
        ("el", "οδος", "ΟΔΟΣ"),
    ],
)
def test_capitals_hide_no_word(lang, small, capitals):
    assert trained([(small, "known words")], lang, "en").translate([capitals]) == ["known words"]
    scores = segkit.score([[capitals]], [[small]], lang=lang, lowercase=True, trials=1)
    assert scores.value("system 1", "chrf") == 100


def test_an_ordinals_stop_is_told_from_a_sentences():
    pairs = [
        ("he came 5. may", "Došao je 5. svibnja"),
        ("he came. she stays", "On je došao. Ona ostaje"),
        ("she came. he stays", "Ona je došla. On ostaje"),
        ("he and she in may", "I on i ona sredinom svibnja"),
        ("5", "5"),
    ]
    source, target = map(list, zip(*pairs, strict=True))
    assert trained(pairs, "en", "hr").translate(source) == target


@pytest.mark.parametrize(
    ("lang", "clause"), [("th", "วันนี้ฝนตกหนักมากที่บ้านของฉัน"), ("bo", "དེ་རིང་ཆར་པ་ཆེན་པོ་འབབ་སོང་")]
)
def test_lengths_and_scores_of_unspaced_scripts(lang, clause):
    from segkit.text.scripts import word_count

    assert 30 < word_count([clause * 10]) < 100
    scores = segkit.score([[clause[:-3]]], [[clause]], lang=lang, trials=1)
    assert 70 < scores.value("system 1", "bleu") < 100
