"""Text comes back from `segment` and `desegment` as it went in. All lines are model-written."""

import random

import pytest

import segkit

HARD = [
    ("hch", "m+k+ 'ena puwe"),
    ("en", "The dogs' bowls and the cats' beds."),
    ("en", "a 27\" screen in the '90s is small (.05). f(x) :)"),
    ("he", 'בארה"ב בבית־ספר'),
    ("sv", "sa ”hej” igen"),
    ("fr", "« merci » et l'homme?"),
    ("it", "l'11 maggio"),
    ("tr", "Fiyat %50"),
    ("fi", "TÖ:n"),
    ("ko", "서울(Seoul)에서 50%가"),
    ("th", "วันนี้ฝนตก พรุ่งนี้แดดออก"),
    ("km", "ខ្ញុំ\u200bទៅ ផ្សារ។"),
    ("zh", "气温25℃，价格$5，用.NET写。👩\u200d🔬 很好"),
    ("ar", "الفواكه يواكب أشواك ، وللبيت مدرستهم😀"),
    (None, "own marks: ￭ a␣b ﹢ ␛j C++ <a href='x y'>b</a> a / b"),
]
PIECES = [
    *"aB1 .,:'’\"-+()«»„“%$/#@<>{}￭␣﹢…",
    *("  ", " ", "中", "文", "。", "ก", "ו", "😀", "%s", "<b>", "'s", "http://a.org/b"),
    *("و", "ل", "ال", "بيت", "مدرسته", "أشواك", "هم", "على", "ه"),
]


def random_lines(seed, count=400):
    generator = random.Random(seed)
    lines = ("".join(generator.choices(PIECES, k=generator.randrange(12))) for _ in range(count))
    return [" ".join(line.split()) for line in lines]


def assert_returns(segmenter, lines, lang, folder):
    if any(name in segmenter for name in ("bpe", "unigram", "morfessor")):
        segkit.fit(segmenter, folder / "fitted", lang=lang, text=random_lines(99, 100))
        segmenter = folder / "fitted"
    tokens = segkit.segment(segmenter, lines, lang=lang)
    assert segkit.desegment(tokens, segmenter=segmenter, lang=lang) == lines
    assert segkit.desegment(tokens, lang=lang) == lines


@pytest.mark.parametrize("segmenter", ["tok", "chars", "bpe"])
@pytest.mark.parametrize(("lang", "line"), HARD)
def test_a_hard_line_returns(tmp_path, segmenter, lang, line):
    assert_returns([segmenter], [line], lang, tmp_path)


@pytest.mark.parametrize(
    ("lang", "segmenter"),
    [
        *((lang, ["tok"]) for lang in ("en", "fr", "hr", "ar", "zh", None)),
        *((lang, [name]) for lang in ("ar", "zh", None) for name in ("chars", "bpe", "unigram")),
        *(("ar", [name]) for name in ("fst", "crf", "svm", "hmm", "mada")),
        *(("ar", chain) for chain in (["crf", "bpe"], ["fst", "chars"], ["bpe", "crf"])),
        *(("zh", chain) for chain in (["crf"], ["crf", "bpe"])),
        ("en", ["morfessor"]),
        ("en", ["tok", "bpe", "chars"]),
    ],
)
def test_any_line_returns(tmp_path, lang, segmenter):
    own = [line for code, line in HARD if code == lang]
    assert_returns(segmenter, random_lines(0) + own, lang, tmp_path)


def test_ordinary_text_has_no_marks():
    line = 'He said: "It isn\'t well-known (yet), at $5."'
    expected = 'He said : " It isn \'t well - known ( yet ) , at $ 5 . "'
    assert segkit.segment("tok", [line], lang="en") == [expected]


@pytest.mark.parametrize(
    "token",
    [
        "https://example.org/my-hotel-room?a=1",
        "www.example.org/a_(b)",
        "first.last@my-mail.example.org",
        "@some_name",
        "/usr/local/bin",
        "</span>",
        "%1$s",
        "%(count)d",
        "{Name}",
        "👩\u200d🔬",
        "🇭🇷",
    ],
)
@pytest.mark.parametrize("segmenter", ["chars", "stem", "truncate"])
def test_no_segmenter_cuts_what_is_no_word(segmenter, token):
    [words] = segkit.segment(segmenter, [f"See ({token}), {token}."], lang="en", json=True)
    assert words[2] == words[5] == [token]


def test_a_sign_does_not_hide_a_word():
    lines = ["ومدرستهم😀", "#ومدرستهم", "ومدرستهم/ومدرستهم"]
    assert all("و+ مدرسة +هم" in line for line in segkit.segment("crf", lines, lang="ar"))


@pytest.mark.parametrize("segmenter", ["fst", "crf", "hmm", "mada"])
def test_persian_kaf_and_ya_split_as_usual(segmenter):
    line = "وبيتكم في كتابي"
    typed = line.replace("ك", "ک").replace("ي", "ی")
    usual, found = segkit.segment(segmenter, [line, typed], lang="ar")
    assert usual == found != line


def test_letters_can_be_declared():
    options = {"letters": "':"}
    tokens = segkit.segment("tok", ["'ena TÖ:n ka', ' a"], lang="hch", options=options)
    assert tokens[0].startswith("'ena TÖ:n ka' ,")
    with pytest.raises(segkit.SegkitError, match="letters cannot be"):
        segkit.segment("tok", ["a"], options={"letters": "a b"})


@pytest.mark.parametrize("segmenter", ["stem", "bpe"])
def test_turkish_capitals_are_cut_as_small_letters_are(tmp_path, segmenter):
    small, capitals = "izmirde ışıkları ılık", "İZMİRDE IŞIKLARI ILIK"
    if segmenter == "bpe":
        segkit.fit("bpe", segmenter := tmp_path / "bpe", lang="tr", text=[small, "izmir ışık ları"])
    usual, found = segkit.segment(segmenter, [small, capitals], lang="tr", fold=True)
    assert usual == found
