"""The examples of Brkić, Matetić and Seljan, in model-written sentences."""

from collections import Counter

import pytest

from segkit.segmentation.pipeline import Preprocessor
from segkit_lemma.citations import learn_citations

TWICE = [
    "Pomažemo djeci u široj zajednici.",
    "Nema djece ni šireg dogovora.",
    "Ministar je predložio kombinaciju, a vlada predlaže detaljnu izjavu.",
    "Treba predložiti detaljan opis kombinacije koju oni predlažu.",
    "Ja sam rekao da smo to proveli, ako ga je tijelo provelo.",
]
TEXT = [*TWICE, *TWICE, "Ona piše o kombinacijama."]


def fitted(**options):
    return Preprocessor("pseudo-lemma", "hr", options=options).fit(TEXT)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("djeci", "djeca"),
        ("široj", "širi"),
        ("predložio", "predložitiS"),
        ("provelo", "provestiS"),
        ("Kombinaciju", "Kombinacija"),
        ("detaljnu", "detaljan"),
        ("predlažu", "predlagati"),
        ("predlaže", "predlaže"),  # third person singular present
        ("sam", "sam"),  # a homograph
        ("izjavu", "izjavu"),  # its root is alone among the candidates
        ("kombinacijama", "kombinacijama"),  # occurs once
        ("kombinacijom", "kombinacijom"),  # unseen
    ],
)
def test_the_papers_rules(form, expected):
    assert fitted().segment([[form]]) == [[[expected]]]


def test_a_wider_band_keeps_the_plural():
    assert fitted(min_frequency=1).tokens(["kombinacijama"]) == [["kombinacije"]]


def test_unseen_forms_become_tokens_of_the_training_text():
    assert fitted(unseen=True).tokens(["kombinacijom knjigom"]) == [["kombinacija", "knjigom"]]


def test_changes_are_counted_by_part_of_speech():
    figures = fitted().figures["pseudo-lemma"]
    assert (figures["changed nouns"], figures["changed adjectives"]) == (4, 3)
    assert figures["forms after"] < figures["forms before"]


def test_a_simple_past_a_negation_and_a_possessor_are_kept():
    past, negated = "VERB|Tense=Past", "VERB|Polarity=Neg|Tense=Past"
    words = [("geldi", "gel", past), ("evlerim", "ev", "NOUN|Case=Nom|Number=Plur|Person[psor]=1")]
    words += [("gelmedi", "gel", negated), ("evler", "ev", "NOUN|Case=Nom|Number=Plur")]
    words += [("evlerde", "ev", "NOUN|Case=Loc|Number=Plur")]
    citations = learn_citations(Counter(words))
    found = [citations.pseudo_lemma(*word) for word in words]
    assert found == ["gelS", "evlerim", "gelmedi", "evler", "evler"]
