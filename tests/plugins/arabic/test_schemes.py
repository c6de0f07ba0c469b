import random

import pytest

import segkit
from segkit_arabic.grammar import ENCLITICS, NORMALIZED, PROCLITICS, SPLITS
from segkit_arabic.schemes import SCHEMES, join, tokens_of
from segkit_arabic.words import Words

SENTENCE = "وسيكتبها للطالب في مدرستهم"


@pytest.mark.parametrize("method", ["crf", "svm", "hmm", "mada"])
@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("d1", "و+ سيكتبها للطالب في مدرستهم"),
        ("d2", "و+ س+ يكتبها ل+ الطالب في مدرستهم"),
        ("d3", "و+ س+ يكتب +ها ل+ ال+ طالب في مدرسة +هم"),
        ("atb", "و+ سيكتب +ها ل+ الطالب في مدرسة +هم"),
        ("ud", "و+ س+ يكتب +ها ل+ الطالب في مدرسة +هم"),
    ],
)
def test_one_sentence_in_every_scheme(method, scheme, expected):
    assert segkit.segment(method, [SENTENCE], lang="ar", options={"scheme": scheme}) == [expected]
    assert segkit.desegment([expected], lang="ar") == [SENTENCE]


@pytest.mark.parametrize(
    ("marked", "written"),
    [
        ("ل+ البيت", "للبيت"),
        ("ل+ اللغة", "للغة"),
        ("ل+ ال+ لغة", "للغة"),
        ("ل+ الله", "لله"),
        ("ل+ التزام", "لالتزام"),
        ("ل+ إله +ي", "لإلهي"),
        ("مستوى +ه", "مستواه"),
        ("كتبوا +ه", "كتبوه"),
        ("على +ه", "عليه"),
        ("لدى +ي", "لدي"),
        ("لدي +ي", "لدي"),
        ("من +ما", "مما"),
        ("ال+ مدر+ سة +ها", "المدرستها"),
        ("+ه ذهب و+", "ه ذهب و"),
        ("ل+ ال+", "لل"),
    ],
)
def test_join(marked, written):
    assert " ".join(join(marked.split())) == written


def test_every_candidate_of_any_word_joins_back():
    chance = random.Random(0)
    stems = ("".join(chance.choices("التوىةمنعيأ", k=chance.randint(1, 4))) for _ in range(500))
    words = [chance.choice(PROCLITICS) + stem + chance.choice(ENCLITICS) for stem in stems]
    candidates = Words.of(words).candidates
    for word, code, article in zip(
        candidates.word, candidates.code, candidates.definite, strict=True
    ):
        for scheme in SCHEMES.values():
            for normalize, written in (
                (False, words[word]),
                (True, words[word].translate(NORMALIZED)),
            ):
                tokens = tokens_of(words[word], SPLITS[code], article, scheme, normalize)
                assert join(tokens) == [written]
                assert all(token.strip("+") for token in tokens)


@pytest.mark.parametrize("method", ["fst", "crf", "hmm"])
def test_words_that_only_look_definite_stay_whole(method):
    line = "الذي الله التقى التزام الكتاب"
    found = segkit.segment(method, [line], lang="ar", options={"scheme": "d3"})
    assert found == ["الذي الله التقى التزام ال+ كتاب"]


def test_normalizing_is_an_option(cli):
    arguments = "segment", "hmm", "--set", "normalize=true"
    assert cli(*arguments, stdin="وإلى معناه").out == "و+ الي معنا +ه\n"
    assert cli(*arguments[:2], stdin="وإلى معناه").out == "و+ إلى معنى +ه\n"


def test_without_a_language_arabic_is_joined_by_its_rules_and_persian_is_not():
    lines = ["ل+ الطالب في مدرسة +هم", "هوا +ها گرم", "walk +ing"]
    assert segkit.desegment(lines) == ["للطالب في مدرستهم", "هواها گرم", "walking"]
