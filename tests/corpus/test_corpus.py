import gzip
import json
from pathlib import Path

import pytest

import segkit
from segkit.corpus.cleaning import kept_pairs


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return name


def test_each_pair_falls_to_its_first_fault():
    cleaning = kept_pairs([0, 200, 101, 100, 9, 10, 1], [5, 0, 1, 100, 1, 1, 10])
    assert cleaning.kept.tolist() == [False, False, False, True, True, False, False]
    assert cleaning[1:] == (2, 1, 2)


def test_clean_keeps_the_sides_in_step(cli):
    write("a.hr", "Dobar\u2028dan.", " ", "da", "riječ " * 101, "a ||| b")
    lines = ["Good day.", "Hello", "word " * 10, "word " * 50, "<s>"]
    Path("a.en.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))
    message = cli("corpus", "clean", "a.hr", "a.en.gz", "-o", "clean").err
    assert "Kept 2 of 5 pairs; left out 1 with an empty side, 1 too long, 1 lopsided." in message
    assert Path("clean/a.hr").read_bytes() == b"Dobar dan.\na ||| b\n"
    assert Path("clean/a.en").read_bytes() == b"Good day.\n<s>\n"


def test_a_chinese_sentence_is_not_one_word():
    english = "we are going to visit our old friends in the city tomorrow"
    assert segkit.corpus_clean(["我们明天去城里看老朋友"], [english], "clean").kept.all()


def test_clean_overwrites_nothing(cli):
    sides = write("a.hr", "da", ""), write("a.en", "yes", "no")
    assert "not a segkit" in cli("corpus", "clean", *sides, "-o", ".").err
    assert cli("corpus", "clean", *sides, "-o", "clean").code == 0
    assert "would be lost" in cli("corpus", "clean", "clean/a.hr", "clean/a.en", "-o", "clean").err
    assert "2 lines" in cli("corpus", "clean", "a.hr", "clean/a.en", "-o", "other").err
    assert not Path("other").exists()


def test_stats_compare_each_file_with_the_first_of_its_language(cli):
    files = [
        write("train.en", "The cat sat.", "the dog", ""),
        write("train.hr", "mačka"),
        write("test.en", "The dog", "the cats cats ran", ""),
    ]
    train, test, other = json.loads(cli("corpus", "stats", *files, "--json").out)
    assert [train[key] for key in ("tokens", "types", "singletons", "max_length")] == [6, 5, 4, 4]
    assert (test["unknown_rate"], test["unknown_type_rate"]) == (50, 50)
    assert test["overlap"] == pytest.approx(100 / 3)
    assert (other["file"], other["unknown_rate"]) == ("train.hr", None)
    assert "33.33" in cli("corpus", "stats", *files).out


def test_stats_for_each_segmentation():
    found = segkit.corpus_stats([["cat sat"], ["cats"]], segmenters=["tok", "chars"], lang="en")
    assert [row.statistics.tokens for row in found] == [2, 1, 6, 4]
    assert found[1].statistics.unknown_rate == 100 > found[3].statistics.unknown_rate


def test_clean_counts_words_by_the_given_language(cli, tmp_path):
    (tmp_path / "a").write_text("l'homme\n")
    (tmp_path / "b").write_text("man\n")
    arguments = "corpus", "clean", tmp_path / "a", tmp_path / "b", "--max-words", 1
    assert "Kept 1 of 1" in cli(*arguments, "-o", tmp_path / "any").err
    assert "1 too long" in cli(*arguments, "-o", tmp_path / "fr", "--source-lang", "fr").err


def test_filter_takes_given_tokens_whole(tmp_path):
    source, target = ["a+b+c+d+e+f", "a", "b"], ["x", "y", "z"]
    assert segkit.corpus_filter(source, target, tmp_path / "raw", 2, method="random") == [1, 2]
    kept = (
        segkit.corpus_filter(
            source, target, tmp_path / "x", 2, method="random", tokenized=True, seed=n
        )
        for n in range(5)
    )
    assert any(0 in rows for rows in kept)
