import json
import random
from itertools import product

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
    ud = segkit.GoldPart("x", "", "VERB", "", "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin")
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


STEMS = ["".join(letters) for letters in product("bdgk", "aiu", "mnp", "ao")]


def treebank(words):
    """Each of the forms and lemmas in a sentence of its own."""
    return [row for form, lemma in words for row in (f"1\t{form}\t{lemma}\tNOUN\t_\t_", "")]


def lemmas_after_training(tmp_path, rows, line, lang="xx"):
    segkit.fit("lemma", tmp_path / "model", lang=lang, gold=rows)
    return segkit.segment(tmp_path / "model", [line])[0]


def test_suffixes_are_taken_off_in_stacks_that_the_treebank_lacks(tmp_path):
    endings = ["", "ler", "imiz", "den", "lerimiz", "imizden", "lerden"]
    words = [(stem + ending, stem) for stem, ending in product([*STEMS, "ip"], endings)]
    rows = treebank(random.Random(0).sample(words, len(words)))
    assert lemmas_after_training(tmp_path, rows, "İplerimizden", "tr") == "ip"


def test_a_prefix_is_changed_together_with_an_ending(tmp_path):
    forms = product(STEMS, ["wa", "mu", "ku"], ["", "ni"])
    words = [(prefix + stem + suffix, "ku" + stem) for stem, prefix, suffix in forms]
    rows = treebank(random.Random(0).sample(words, len(words)))
    assert lemmas_after_training(tmp_path, rows, "wasotoni mulefo") == "kusoto kulefo"


def test_a_new_multi_word_token_gives_the_lemmas_of_its_parts(tmp_path):
    rows = treebank((stem + "s", stem) for stem in STEMS)
    for stem in STEMS[1:]:
        rows += [f"1-2\tve{stem}s\t_\t_\t_\t_", "1\tve\tve\tCCONJ\t_\t_"]
        rows += [f"2\t{stem}s\t{stem}\tNOUN\t_\t_", ""]
    assert lemmas_after_training(tmp_path, rows, f"ve{STEMS[0]}s") == f"ve {STEMS[0]}"


def test_marks_inside_lemmas_are_learned(tmp_path):
    pairs = [
        (first + last + "d", f"{first}_{last}") for first, last in product(STEMS, ["su", "te"])
    ]
    rows = treebank(pairs[1:] + [(stem + "d", stem) for stem in STEMS])
    assert lemmas_after_training(tmp_path, rows, pairs[0][0]) == pairs[0][1]
