import json

import pytest

import segkit
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit_lemma.lexicon import harmonized, read_lexicon
from segkit_lemma.tags import tag_of

LINE = "Ministri čitaju nove knjige"
NOUNS = {"dogs": "dog", "eggs": "egg", "mice": "mouse", "walls": "wall", "cities": "city"}
TREEBANK = "".join(
    f"1\tWe\twe\tPRON\t_\t_\n2\tsaw\tsee\tVERB\t_\t_\n3\t{form}\t{lemma}\tNOUN\t_\t_\n\n"
    for form, lemma in NOUNS.items()
).splitlines()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "ministar čitati nov knjiga"),
        ({"pos": "NOUN,ADJ"}, "ministar čitaju nov knjiga"),
        ({"features": "Person"}, "ministar Person=3 čitati nov knjiga"),
        (
            {"features": ["Number"], "attach": "joined", "pos": "VERB"},
            "Ministri čitati_Plur nove knjige",
        ),
    ],
)
def test_variants(options, expected):
    assert segkit.segment("lemma", [LINE], lang="hr", options=options) == [expected]


def test_context_decides():
    lines = ["Oni žele pomoći djeci", "Nema novčane pomoći"]
    assert [line.split()[2] for line in segkit.segment("lemma", lines, lang="hr")] == [
        "pomoći",
        "pomoć",
    ]


def test_only_rare_words():
    rare = Preprocessor("lemma", "hr", options={"max_frequency": 1}).fit([LINE, "nove knjige"])
    assert rare.tokens([LINE]) == [["ministar", "čitati", "nove", "knjige"]]


@pytest.mark.parametrize(
    ("name", "lang", "options", "message"),
    [
        ("lemma", "es", {}, "--gold FILE"),
        ("lemma", "hr", {"max_frequency": 1}, "needs counts"),
        ("lemma", "hr", {"lexicon": "words.tsv"}, "built into the model"),
        ("lemma", "hr", {"pos": "noun"}, "option pos"),
        ("pseudo-lemma", "hr", {}, "--text FILE"),
        ("pseudo-lemma", "hr", {"min_frequency": 3}, "not be above"),
        ("simplemma", "xx", {}, "--lang must be"),
    ],
)
def test_refusals(name, lang, options, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.segment(name, [LINE], lang=lang, options=options)


def test_multext_and_ud_give_one_tag():
    ud = segkit.GoldPart(
        "x", "", "VERB", "", "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
    )
    assert tag_of(segkit.GoldPart("x", xpos="Vmr3s")) == tag_of(ud)
    assert tag_of(segkit.GoldPart("x", xpos="NNS")) == "NNS"


def test_learns_from_a_treebank_and_a_lexicon(tmp_path):
    (tmp_path / "lexicon").write_text(json.dumps({**NOUNS, "geese": "goose"}))
    options = {"lexicon": tmp_path / "lexicon"}
    segkit.fit("lemma", tmp_path / "model", lang="en", gold=TREEBANK, options=options)
    (tmp_path / "lexicon").unlink()
    found = segkit.segment(tmp_path / "model", ["We saw cats", "We saw geese"])
    assert found == ["we see cat", "we see goose"]


@pytest.mark.parametrize("text", ['{"Psi": "pas"}', "# note\r\nPsi\tpas\tN\r\n\r\npsi\tpas"])
def test_lexicon_formats(tmp_path, text):
    (tmp_path / "lexicon").write_text(text)
    assert read_lexicon(tmp_path / "lexicon") == {"psi": ("pas",)}


def test_the_lexicons_citation_form_wins():
    words = [("državnog", "državan", "ADJ"), ("da", "da", "SCONJ")]
    [changed] = harmonized([words], {"državnog": ("državni",), "da": ("dati",)})
    assert [lemma for _, lemma, _ in changed] == ["državni", "da"]


def test_simplemma_serves_croatian():
    assert segkit.segment("simplemma", ["knjigama"], lang="hr") == ["knjiga"]


def test_accuracy_of_the_bundled_model(data):
    gold = read_gold(data / "morphology/hr-set/dev.conllu")
    found = segkit.load_segmenter("lemma", "hr").segment(
        [[w.form for w in words] for words in gold]
    )
    pairs = (pair for both in zip(gold, found, strict=True) for pair in zip(*both, strict=True))
    right = [tokens == [word.parts[0].lemma] for word, tokens in pairs]
    assert sum(right) / len(right) > 0.958


def test_a_lexicon_with_a_spreadsheets_quotes(tmp_path):
    (tmp_path / "lexicon.tsv").write_text('"\t"\n"mice"\t"mouse"\n')
    assert read_lexicon(tmp_path / "lexicon.tsv") == {'"': ('"',), "mice": ("mouse",)}


def test_a_lexicon_with_the_lemma_first_is_refused(tmp_path):
    rows = (f"stem{lemma}\tstem{lemma}{ending}\tN" for lemma in "abcde" for ending in "aeiouy")
    (tmp_path / "unimorph").write_text("\n".join(rows))
    with pytest.raises(segkit.SegkitError, match="Swap its first two columns"):
        read_lexicon(tmp_path / "unimorph")
