"""Awkward text through the commands that segment, align, or use a language model."""

import bz2
import gzip
import lzma
import unicodedata

import pytest

import segkit

ARABIC = ["كتب الولد درسا", "", "لا كتاب هنا", "قرأ الولد كتاب"] * 3
ENGLISH = ["the boy wrote", "", "no book here", "the boy read"] * 3
TEXT = "\n".join(ARABIC) + "\n"
SAVED = {
    "crlf": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "unfinished": TEXT[:-1].encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "blanks": TEXT.replace(" ", " \t\xa0").replace("\n\n", "\n  \n").encode(),
    "controls": TEXT.replace(" ", "\r\u2028\x85\f\0", 2).encode(),
    "nfd": unicodedata.normalize("NFD", TEXT).encode(),
}
SPELLED = TEXT.replace("كتب", "\u200fكَتَبَ").replace("كتاب", "كتـــاب").replace("لا", "ﻻ")
SIGNS = "a | b ||| [x] <b> &amp; <s> </s> <unk> C++ +1 + و+ \u064e क्या"
COMMANDS = {
    "segment": ["segment tok TEXT"],
    "desegment": ["desegment TEXT"],
    "fit": ["fit bpe --text TEXT -o fitted", "segment fitted clean.ar"],
    "align": ["align TEXT clean.en"],
    "glossary": ["glossary TEXT clean.en --by probability"],
    "lm train": ["lm train TEXT -o own.arpa", "lm score own.arpa clean.ar --lines"],
    "lm score": ["lm score clean.lm TEXT --lines"],
    "lm unscramble": ["lm unscramble clean.lm TEXT"],
}


@pytest.fixture(params=COMMANDS)
def run(request, cli, tmp_path, monkeypatch):
    """Runs one of the commands on a file with the given bytes."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clean.ar").write_text(TEXT, "utf-8")
    (tmp_path / "clean.en").write_text("\n".join(ENGLISH) + "\n")
    segkit.lm_train("clean.ar", "clean.lm")

    def run(content, *options):
        (tmp_path / "text.ar").write_bytes(content)
        first, *rest = (line.replace("TEXT", "text.ar").split() for line in COMMANDS[request.param])
        outcome = cli(*first, *options)
        assert (tmp_path / "text.ar").read_bytes() == content
        return cli(*rest[0]) if rest and not outcome.code else outcome

    run.name = request.param
    return run


def test_a_file_gives_the_same_however_it_was_saved(run):
    clean = run(TEXT.encode()).out
    assert clean.count("\n") == len(ARABIC) or run.name == "glossary"
    assert {name for name, content in SAVED.items() if run(content).out != clean} == set()
    assert "text.ar, line 1" in run(TEXT.encode("cp1256")).err
    assert run(TEXT.encode("cp1256"), "--encoding", "windows-1256").out == clean
    if run.name != "desegment":
        assert run(SPELLED.encode()).out == clean


@pytest.mark.parametrize("options", [[], ["--tokenized"]])
def test_signs_and_a_long_line_shift_nothing(run, options):
    long = " ".join(f"w{number % 300}" for number in range(1100))
    lines = [SIGNS, "", "a" if run.name == "lm unscramble" else long, *ARABIC[3:]]
    outcome = run("\n".join(lines).encode(), *options)
    assert outcome.code == 0
    if run.name != "glossary":
        assert [bool(line) for line in outcome.out.splitlines()] == list(map(bool, lines))


@pytest.mark.parametrize("function", ["align", "glossary"])
def test_files_of_different_lengths(tmp_path, function):
    (tmp_path / "short").write_text("a\n")
    with pytest.raises(segkit.SegkitError, match=r"has 12 lines, but .*short has 1"):
        getattr(segkit, function)(ARABIC, tmp_path / "short")
