"""The commands segment, desegment and fit, and the Preprocessor behind them."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import segkit
from segkit.segmentation.pipeline import Preprocessor

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TAIL, ENDINGS = EXAMPLES / "tail.py", EXAMPLES / "segkit-endings" / "segkit_endings.py"
TEXT = ["walk walked walking", "talk talked"]


def test_a_plugin_file_with_an_option(cli):
    ran = cli("segment", "tail", "--plugin", TAIL, "--set", "length=3", stdin="Walking on.\n")
    assert ran.out == "Walk +ing on .\n"


def test_json_has_each_words_tokens(cli):
    ran = cli("segment", "tail", "--plugin", TAIL, "--json", "--tokenized", stdin="C++ on.\n\n")
    assert list(map(json.loads, ran.out.splitlines())) == [[["C", "+++"], ["o", "+n."]], []]


@pytest.mark.parametrize("segmenter", ["tok", "tail", "chars", "crf"])
@pytest.mark.parametrize("flags", [[], ["--tokenized"]])
def test_the_users_own_signs_survive(cli, segmenter, flags):
    text = "C++ +1 a + b و+ بيت +هم a+b\n\na | b ||| <s> </s> <unk> <b>\n"
    segmented = cli("segment", segmenter, "--lang", "ar", "--plugin", TAIL, *flags, stdin=text).out
    assert cli("desegment", "--lang", "ar", *flags, stdin=segmented).out == text


def test_files_as_people_save_them(cli, tmp_path):
    text = "a\u2028b\x00c\td\r\n  \r\nكَتَبَ"
    (tmp_path / "text.ar.gz").write_bytes(gzip.compress(text.encode("utf-16")))
    assert cli("segment", "tok", tmp_path / "text.ar.gz").out == "a b c d\n\nكتب\n"
    legacy = "كتب".encode("cp1256")
    assert "--encoding" in cli("segment", "tok", stdin=legacy).err
    assert cli("segment", "tok", "--encoding", "windows-1256", stdin=legacy).out == "كتب\n"


def test_folding_is_an_option():
    assert segkit.segment("tok", ["إلى Rome"]) == ["إلى Rome"]
    assert segkit.segment("tok", ["إلى Rome"], fold=True) == ["الي rome"]


def test_the_engines_tokens():
    assert Preprocessor("tok").tokens(["إلى C++."]) == [["الي", "c++", "."]]
    assert Preprocessor("tok").tokens(["إلى C++."], target=True) == [["إلى", "c++", "."]]
    assert Preprocessor("tok", tokenized=True).tokens(["و+ It."]) == [["و+", "It."]]


def test_marks_with_nothing_to_attach_to_are_dropped():
    assert segkit.desegment(["+a b+ +c + d+"]) == ["a bc + d"]


def test_a_fitted_folder_stands_for_its_segmenter(cli, tmp_path):
    folder, plugin = tmp_path / "fitted", ("--plugin", ENDINGS)
    assert "segkit fit endings" in cli("segment", "endings", *plugin, stdin="a").err
    ran = cli("fit", "endings", *plugin, "--text", "-", "-o", folder, stdin="\n".join(TEXT))
    assert ran.out == 'endings: ["ed", "ing"]\n'
    assert cli("segment", folder, *plugin, stdin="Jumped").out == "Jump +ed\n"
    assert "fit it again" in cli("segment", folder, *plugin, "--set", "count=1").err
    assert "--plugin" in cli("segment", folder, stdin="Jumped").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segment", "tokk"], "Did you mean 'tok'?"),
        (["segment", "truncate", "--set", "lenght=3"], "Its options are length"),
        (["segment", "truncate", "--set", "length=0"], "option length"),
        (["segment", "mada", "--lang", "hr"], "is for ar"),
        (["segment", "tok", "--tags"], "offers no tags"),
        (["segment", "no/folder"], "does not exist"),
        (["desegment", "--segmenter", "truncate"], "loses information"),
        (["fit", "tok", "--text", "-", "-o", "out"], "learns nothing"),
        (["fit", "bpe", "--gold", "-", "-o", "out"], "learns from --text"),
        (["fit", "bpe", "--text", "-", "-o", "out"], "nothing to learn from"),
        (["fit", "bpe", "--text", "-", "-o", "."], "Choose another folder"),
    ],
)
def test_refusals(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    ran = cli(*arguments, stdin="\n")
    assert (ran.code, ran.out) == (1, "")
    assert message in ran.err


def test_a_chain_keeps_marks_and_spelling_rules(tmp_path):
    links = ["crf", {"name": "tail", "options": {"length": 1}}]
    Preprocessor(links, "ar", plugins=[TAIL]).save(tmp_path / "chain")
    chain = Preprocessor.load(tmp_path / "chain", [TAIL])
    [tokens] = chain.tokens(["وسيارتهم"])
    assert tokens == ["و+", "سيار", "+ة", "+ه", "+م"]
    assert chain.join(tokens) == ["وسيارتهم"]


def test_a_later_link_learns_from_the_earlier_ones_tokens():
    chain = Preprocessor(["truncate", "endings"], options={"length": 5}, plugins=[ENDINGS])
    assert chain.fit(TEXT).figures == {"endings": {"endings": ["e", "i"]}}


def test_uses_that_a_segmenter_cannot_serve():
    with pytest.raises(segkit.SegkitError, match="source side only"):
        Preprocessor(["tok", "truncate"]).check(target=True)
    with pytest.raises(segkit.SegkitError, match="which a lattice needs"):
        Preprocessor("command", options={"program": "cat"}).check(aligned_for="a lattice")


def test_the_fingerprint_follows_options(tmp_path):
    plugin = Path(shutil.copy(TAIL, tmp_path))

    def fingerprint(name, **options):
        return Preprocessor(name, options=options, plugins=[plugin]).fingerprint()

    tail, tok = fingerprint("tail"), fingerprint("tok")
    assert fingerprint("tail", length="2") == tail != fingerprint("tail", length=3)
    assert tail != tok


def test_a_word_segmenter_sees_each_type_once():
    asked = []

    class Spy(segkit.WordSegmenter):
        name = "spy"

        def segment_word(self, word):
            asked.append(word)
            return [word]

    assert len(segkit.segment("spy", ["a b a"] * 5000, plugins=[Spy])) == 5000
    assert asked == ["a", "b"]
