import itertools

import numpy as np
import pytest

import segkit
from segkit import toolkit
from segkit_tagging.hmm_search import best_readings
from segkit_tagging.text import NumberedWords

METHODS = ["fst", "crf", "svm", "hmm", "mada"]
GOLD = [
    "و+ قال الرجل إن +ه في بيت +ه",
    "ذهب الولد ل+ المدرسة ب+ سيارة +ها",
    "و+ كتب الولد درس +ه ب+ القلم",
    "ل+ الرجل بيت و+ سيارة",
]


@pytest.mark.parametrize("method", METHODS)
def test_hard_inputs(method):
    def split(*lines, **arguments):
        return segkit.segment(method, lines, lang="ar", **arguments)

    assert split("", "  ", "والكتاب") == ["", "", "و+ الكتاب"]
    assert split("") == [""]
    for tokenized in (False, True):
        odd = "وَالْكِتَابُ والكتـــاب \u200fوالكتاب ﻭﺍﻟﻜﺘﺎﺏ"
        assert split(odd, tokenized=tokenized) == [" ".join(["و+ الكتاب"] * 4)]
    assert split("َ والكتاب ـ", tokenized=True, json=True) == [[["َ"], ["و+", "الكتاب"], ["ـ"]]]
    own = ["و+ C++ +1 + ظغظغظغ و <s> 𝒳 " + "و" * 3000]
    assert segkit.desegment(split(*own), lang="ar") == own
    assert split("والكتاب " * 1100) == [" ".join(["و+ الكتاب"] * 1100)]


@pytest.mark.parametrize("method", METHODS[1:])
def test_everyday_words(method):
    lines = ["لست متأكدا أنك ستجدني في غرفتي", "هل يمكنني مساعدتك"]
    expected = ["لست متأكدا أن +ك ستجد +ني في غرفة +ي", "هل يمكن +ني مساعدة +ك"]
    assert segkit.segment(method, lines, lang="ar") == expected


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in METHODS),
        *((tagger, {"features": "paper"}) for tagger in ("crf", "svm")),
    ],
)
def test_a_model_fitted_on_marked_text_reproduces_it(method, options, tmp_path):
    segkit.fit(method, tmp_path / "model", lang="ar", gold=GOLD * 30, options=options)
    text = segkit.desegment(GOLD, lang="ar")
    assert segkit.segment(tmp_path / "model", text) == GOLD


def test_gold_without_clitics_is_refused(tmp_path):
    with pytest.raises(segkit.SegkitError, match="splits no Arabic word"):
        segkit.fit(
            "hmm", tmp_path / "model", gold=["a +b c", "كتاب"], options={"scheme": "ud"}, lang="ar"
        )


def test_a_later_format_is_refused(tmp_path, drop_checksums):
    segkit.fit("fst", tmp_path / "model", gold=GOLD)
    drop_checksums(tmp_path / "model")
    next((tmp_path / "model").rglob("format")).write_text("99\n")
    with pytest.raises(segkit.SegkitError, match="Upgrade segkit"):
        segkit.segment(tmp_path / "model", ["كتاب"])


def test_fst_needs_one_seen_stem(tmp_path):
    segkit.fit("fst", tmp_path / "gold", gold=["و+ قال وعد عد"])
    assert segkit.segment(tmp_path / "gold", ["فقال وعد وكتب"]) == ["ف+ قال وعد وكتب"]
    assert segkit.segment("fst", ["وزغزغها"]) == ["وزغزغها"]
    segkit.fit("fst", tmp_path / "text", text=["زغزغ زغزغ وزغزغ"])
    assert segkit.segment(tmp_path / "text", ["وزغزغها والكتاب"]) == ["و+ زغزغ +ها و+ الكتاب"]


def test_hmm_gives_tags():
    tags = segkit.load_segmenter("hmm").tags([["وقال", "لصديقه", "."], []])
    assert tags == [["CCONJ+VERB", "ADP+NOUN+PRON", "PUNCT"], []]


def test_viterbi_equals_exhaustive_search():
    chance = np.random.default_rng(0)
    text = toolkit.Sentences(chance.integers(3, 8, 600, np.int32), np.arange(0, 601, 6))
    model = toolkit.compile_model(toolkit.estimate(text, 3))
    tags = np.where(chance.random((12, 4)) < 0.5, -1, chance.integers(3, 8, (12, 4)))
    tags[:, 2] = chance.integers(3, 8, 12)
    scores, firsts = -chance.random(12), np.array([0, 5, 6, 9, 12])

    def score(path):
        sequence = tags[list(path)][tags[list(path)] >= 0].astype(np.int32)
        sentence = toolkit.Sentences(sequence, np.array([0, len(sequence)]))
        return toolkit.score_tokens(model, sentence).sum() + scores[list(path)].sum()

    for _ in range(10):
        words = chance.integers(0, 4, 4)
        paths = itertools.product(*(range(firsts[word], firsts[word + 1]) for word in words))
        found = best_readings(
            model, NumberedWords([], words, np.array([0, 4])), firsts, tags, scores
        )
        assert score(found) == pytest.approx(max(map(score, paths)), abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_real_accuracy(method, data):
    gold = data / "morphology/ar-padt/dev.conllu"
    result = segkit.accuracy(method, gold, options={"scheme": "ud"})
    assert result.word_accuracy > (96 if method == "fst" else 99.2)
