import pytest

from segkit.text.casing import Copies, Truecaser
from segkit.text.casing_training import learn_casing
from segkit.text.vocabulary import Vocabulary

TEXT = [
    "The house in New York is new .",
    "We saw the new house of Tom . It is in New York .",
    "He said : “ The iPhone is new . ”",
    "I don ’t see no new house in New York , I said .",
]


def fitted(sentences):
    words = Vocabulary()
    return learn_casing(words.encode(list(sentences), grow=True), words)


@pytest.mark.parametrize(
    ("words", "source", "expected"),
    [
        ("the house is new . it is tom", "", "The house is new . It is Tom"),
        ("“ we don 't see the iphone in new york", "", "“ We don ’t see the iPhone in New York"),
        ("i saw no mcbride", "No vi a McBride", "I saw no McBride"),
        ("", "", ""),
    ],
)
def test_spelling_survives_saving(tmp_path, words, source, expected):
    fitted(map(str.split, TEXT)).save(tmp_path / "casing.json")
    loaded = Truecaser.load(tmp_path / "casing.json")
    assert loaded.apply(words.split(), "en", Copies(source.split(), "es")) == expected.split()


def test_lower_case_text_stays_so():
    truecaser = fitted(line.lower().split() for line in TEXT)
    assert truecaser.apply(["the", "house"]) == ["the", "house"]
