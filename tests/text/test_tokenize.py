import random

import pytest

import segkit
from segkit.text import memo
from segkit.text.language import language_of
from segkit.text.normalize import fold, normalize, target_folding
from segkit.text.spacing import detokenize
from segkit.text.tokenize import tokenizer

REVERSIBLE = [
    ("en", "I don't know, nobody's here.", "I don 't know , nobody 's here ."),
    ("en", "O’Brien’s $5.50 (3%)...", "O’Brien ’s $ 5.50 ( 3 % ) ..."),
    ("en", "well-known - or not—yet", "well - known ‐ or not — yet"),
    ("en", 'He said: "Go to \'Rome\'."', "He said : \" Go to ' Rome ' . \""),
    ("en", 'good," she said of Jesus\' life', "good , \" she said of Jesus ' life"),
    ("en", "C++ +1 + a|b ||| <s> &amp; [x]", "C++ +1 + a|b ||| <s> &amp ; [ x ]"),
    ("en", "Run --help, ./a or http://a.b/c?d.", "Run --help , ./a or http://a.b/c?d ."),
    ("ar", "هل قال «نعم»، أم لا؟", "هل قال « نعم » ، أم لا ؟"),
    ("ar", "صيغة ”DOS“ هنا", "صيغة ” DOS “ هنا"),
    ("hr", "Reče: „Da” i »ne«.", "Reče : „ Da ” i » ne « ."),
    ("es", "¿Qué? ¡Sí!", "¿ Qué ? ¡ Sí !"),
    ("fr", "l'homme est-il là ?", "l' homme est - il là ?"),
    ("hi", "क्या है।", "क्या है ।"),
    ("zh", "“这5000元，够了。”", "“ 这5000元 ， 够了 。 ”"),
    (None, "", ""),
]  # fmt: skip


@pytest.mark.parametrize(("lang", "line", "tokens"), REVERSIBLE)
def test_there_and_back(lang, line, tokens):
    assert tokenizer(lang).words(line) == tokens.split()
    assert detokenize(tokens.split(), lang) == line


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("كَتَبَ", "كتب"),
        ("كتـــاب", "كتاب"),
        ("ﻻ", "لا"),
        ("ٱلرَّب", "الرب"),
        ("\u200fبيت\u200e", "بيت"),
        ("ا\u0654حمد", "أحمد"),
        ("\u064e", "\u064e"),
    ],
)
def test_arabic_is_normalized(written, plain):
    assert tokenizer("ar").words(f"{written} \u200f x") == [plain, "x"]


def test_only_the_source_side_folds_letters():
    assert fold("إلى٣") == "الي3"
    assert target_folding(None)("إلى") == "إلى"
    assert fold("Don’T") == target_folding(None)("Don’T") == "don't"


def test_chinese_words_join_without_spaces():
    assert (
        detokenize(["她", "用", "Mac", "OS", "写", "了", "3", "本", "。"], "zh")
        == "她用Mac OS写了3本。"
    )


def test_no_character_is_lost_or_spaced():
    generator = random.Random(0)
    for _ in range(2000):
        line = "".join(
            generator.choices("ab1 .,'’\"-+()«»%$بَ中。\u0301", k=generator.randrange(12))
        )
        tokens = tokenizer(lang := generator.choice(["en", "fr", "ar", "zh", None])).words(line)
        assert " ".join(tokens).split() == tokens
        assert detokenize(tokens, lang).replace(" ", "") == "".join(map(normalize, line.split()))


def test_memo_stays_bounded(monkeypatch):
    monkeypatch.setattr(memo, "MAX_TYPES", 10)
    lengths = memo.Memo(len)
    assert [lengths["x" * n] for n in range(100)] == list(range(100))
    assert len(lengths) <= 10


@pytest.mark.parametrize(
    ("path", "given", "lang"),
    [
        ("train.ar", None, "ar"),
        ("test.en.1.gz", None, "en"),
        ("news.zh-CN.txt", None, "zh"),
        ("notes.txt", None, None),
        ("text.gz", None, None),
        (["a.ar"], None, None),
        ("train.ar", "PT_br", "pt"),
        *(("x", given, lang) for given, lang in {"deu": "de", "jpn": "ja", "hch": "hch"}.items()),
        ("x", "arb_Arab", "ar"),
        ("dev.arb_Arab", None, "ar"),
        ("ref.jpn.sgm", None, "ja"),
        ("ref.zh-en", None, "en"),
        ("src.zh-en", None, "zh"),
        ("train.zh-en", None, None),
        ("ref.pt-br", None, "pt"),
        ("train.src", None, None),
    ],
)
def test_language_of(path, given, lang):
    assert language_of(path, given) == lang


def test_a_language_name_is_refused():
    with pytest.raises(segkit.SegkitError, match="not a language code"):
        language_of("x", "Arabic")
