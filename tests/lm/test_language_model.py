import json
import math

import pytest

import segkit

TEXT = ["The cat sat.", "The dog sat.", "", "A cat ran!", "The dog ran."]
ARPA = """written by hand
\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.5\ta\t-0.25
-2\tb\u00a0c

\\2-grams:
-0.125\t<s> a
-7.5e-1 a </s>

\\end\\
"""


@pytest.mark.parametrize("name", ["model.arpa", "model.arpa.gz", "model.lm"])
def test_every_format_scores_alike_and_remembers_its_tokenizing(cli, tmp_path, name):
    assert cli("lm", "train", "-", "-o", tmp_path / name, stdin="\n".join(TEXT)).code == 0
    segkit.lm_train(TEXT, tmp_path / "other")
    lines = ["the CAT ran.", "", "A bird"]
    found = json.loads(cli("lm", "score", tmp_path / name, "--json", stdin="\n".join(lines)).out)
    assert found["lines"] == pytest.approx(segkit.lm_score(tmp_path / "other", lines).lines)
    assert (found["words"], found["unknown_words"], found["lines"][1]) == (6, 1, None)


def test_the_models_own_symbols_are_ordinary_text(tmp_path):
    words = ["<s>", "</s>", "<unk>", "\\<s>", "\\data\\", "\\end\\", "|||"]
    scores = []
    for tokens in (words, list("abcdefg")):
        text = [" ".join(tokens), " ".join(tokens[::-2])]
        segkit.lm_train(text, tmp_path / "model.arpa", order=3, tokenized=True)
        scores.append(segkit.lm_score(tmp_path / "model.arpa", text))
    assert scores[0] == scores[1]


@pytest.mark.parametrize("order", [1, 2, 10])
def test_a_tiny_text_gives_a_valid_model(tmp_path, order):
    segkit.lm_train(["a", "a"], tmp_path / "model.arpa", order=order)
    assert 1 < segkit.lm_score(tmp_path / "model.arpa", ["a b"]).perplexity < math.inf


def test_a_foreign_file_backs_off_as_written(cli, tmp_path):
    (tmp_path / "lm").write_text(ARPA, newline="\r\n")
    outcome = cli("lm", "score", tmp_path / "lm", "--lines", stdin="a\n\na a\nA\n")
    assert outcome.out == "-0.8750\n\n-1.6250\n-101.5000\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("\\end\\", "", "ends before"),
        ("2=2", "2=1", "line 14: by the header's counts"),
        ("-0.125", "nan", "line 13: a number is expected"),
        ("-0.125", "0.125", "line 13: a log probability"),
        ("<s> a", "x a", "line 13: this n-gram's context"),
        ("<s> a", "a", "line 13: a probability, 2 word"),
        ("written", "\0" * 99, "binary model"),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "lm").write_text(ARPA.replace(old, new))
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.lm_score(tmp_path / "lm", ["a"])


def test_refusals(cli, tmp_path):
    text, model = tmp_path / "text", tmp_path / "model"
    text.write_text("a b\n")
    assert "the text itself" in cli("lm", "train", text, "-o", text).err
    assert "not a language model" in cli("lm", "train", "-", "-o", text, stdin="a").err
    assert "not a language model" in cli("lm", "train", text, "-o", tmp_path).err
    assert "from 1 to 10" in cli("lm", "train", text, "-o", model, "--order", 0).err
    assert "no words" in cli("lm", "train", "-", "-o", model, stdin=" \n").err
    segkit.lm_train(text, model)
    model.write_bytes(model.read_bytes()[:-50])
    assert "damaged" in cli("lm", "score", model, text).err


def test_perplexity_is_that_of_lmplz(moses_reference, tmp_path):
    folder = moses_reference / "bible-ar-en"
    segkit.lm_train(folder / "train.en.gz", tmp_path / "model", tokenized=True)
    found = segkit.lm_score(tmp_path / "model", folder / "test.en.gz")
    assert found.perplexity == pytest.approx(59.739, abs=5e-4)
    assert found.perplexity_without_unknown == pytest.approx(54.518, abs=5e-4)
    assert found.unknown_words == 524


SMALL_ARPA = """\\data\\
ngram 1=4
ngram 2=1

\\1-grams:
-1.0 <UNK> 0
-99 <s> -0.3
-0.5 </s>
-0.4 a -0.2

\\2-grams:
-0.2 <s> a

\\end\\
"""


def test_an_unknown_word_in_capitals_and_irstlms_own_format(tmp_path):
    (path := tmp_path / "model").write_text(SMALL_ARPA)
    assert segkit.lm_score(path, ["a zebra"]).lines == pytest.approx([-0.2 - 0.2 - 1 - 0.5])
    path.write_text(f"iARPA\n\n{SMALL_ARPA}")
    with pytest.raises(segkit.SegkitError, match="IRSTLM's format iARPA"):
        segkit.lm_score(path, ["a"])


def test_a_name_in_zst_gives_compressed_arpa(tmp_path):
    segkit.lm_train(["a b"], path := tmp_path / "x.arpa.zst", tokenized=True)
    assert path.read_bytes().startswith(b"\x28\xb5\x2f\xfd")
    assert segkit.read_lines(path)[0] == "\\data\\"
