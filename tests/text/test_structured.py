"""SGML, XML, TMX, JSON Lines and Parquet give the same sentences as plain text."""

import json
import re

import pytest

import segkit
from segkit.corpus.formats import read_pairs

GERMAN, ENGLISH = ["Nacht & Tag", "", "a < b"], ["night & day", "nothing", "a < b"]
SGML = """<refset setid="t" trglang="en">
<DOC sysid="ref" docid="1"><p>
<seg id="1"> night &amp; day </seg><seg id=2>nothing</seg>
</p></DOC><doc sysid="ref" docid="2"><seg id="1">a < b</seg></doc></refset>
"""
XML = """<?xml version='1.0' encoding='utf-8'?>
<dataset id="t"><collection id="general"><doc id="1">
<src lang="de"><p><seg id="1">Nacht &amp; Tag</seg><seg id="2"/><seg id="3">a &lt; b</seg></p></src>
<ref lang="en" translator="A"><p><seg id="1">night &amp; day</seg><seg id="2">nothing</seg>
<seg id="3">a &lt; b</seg></p></ref>
<hyp language="en" system="one"><p><seg id="1">x</seg><seg id="3">z</seg></p></hyp>
</doc><doc id="2" testsuite="x"><src lang="de"><seg id="1">No</seg></src></doc>
</collection></dataset>"""
PAIRS = list(zip(GERMAN, ENGLISH, strict=True))
NESTED = [{"id": "7", "translation": {"de": de, "en": en}} for de, en in PAIRS]
BY_ROLE = [{"doc_id": "a", "source": de, "target": en, "score": 1} for de, en in PAIRS]


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def memory(*units, encoding="UTF-8"):
    versions = (
        "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in unit.items())
        for unit in units
    )
    body = "".join(f"<tu>{unit}</tu>" for unit in versions)
    text = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx><body>{body}</body></tmx>'
    return text.encode(encoding)


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "content", "field"),
    [
        ("ref.en.sgm", SGML, ""),
        ("ref.txt", SGML.encode("utf-16"), ""),
        ("test.xml", XML, "#ref.A"),
        ("a.jsonl", json_lines(ENGLISH) + "\n", ""),
        ("a.txt", json_lines({"id": "1", "text": line} for line in ENGLISH), ""),
        ("a.jsonl", json_lines(NESTED), "#translation.en"),
    ],
)
def test_one_text_is_read(save, name, content, field):
    assert segkit.read_lines(f"{save(name, content)}{field}") == ENGLISH


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", XML), ("a.jsonl", json_lines(NESTED)), ("a.jsonl", json_lines(BY_ROLE))],
)
def test_each_command_takes_the_text_that_it_needs(save, tmp_path, name, content):
    file = save(name, content)
    assert read_pairs(file, ["de", "en"]) == [GERMAN, ENGLISH]
    assert segkit.segment("tok", file, lang="de") == GERMAN
    assert segkit.score([ENGLISH], [file], lang="en").value("system 1", "chrf") == 100
    model = segkit.train(file, file, source_lang="de", target_lang="en")
    assert model.translate(file)[0] == "night & day"


def test_parquet(tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.Table.from_pylist(NESTED), file := tmp_path / "a.parquet")
    assert read_pairs(file, ["de", "en"]) == [GERMAN, ENGLISH]
    assert segkit.segment("tok", file, lang="en") == ENGLISH
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(segkit.SegkitError, match="cannot be read as Parquet"):
        segkit.read_lines(file)


def test_markup_earns_no_score_and_a_reference_is_no_output(save):
    output = save("out.sgm", re.sub("night|day|nothing|a < b", "x", SGML).replace("&amp;", ""))
    assert segkit.score([output], [save("ref.sgm", SGML)]).value(str(output), "bleu") == 0
    file = save("test.xml", XML)
    assert segkit.score([file], [file]).value(str(file), "bleu") == 0
    file = save("a.jsonl", json_lines(BY_ROLE))
    with pytest.raises(segkit.SegkitError, match="does not show which"):
        segkit.score([file], [file])


def test_an_experiment_finds_structured_files(save, tmp_path):
    for name, lines in (("train", ["eins zwei", "one two"]), ("test", ["zwei drei", "two three"])):
        for lang, line in zip(("de", "en"), lines, strict=True):
            save(f"{name}.{lang}.sgm", f"<srcset><doc><seg>{line}</seg></doc></srcset>")
    save("dev.xml", XML)
    text = 'source="de"\ntarget="en"\ndata.dev="dev.xml"\nsystems.tok.segmenter="tok"'
    segkit.run(save("x.toml", text), tmp_path / "out", prepare_only=True)
    prepared = tmp_path / "out/prepared/tok"
    assert segkit.read_lines(prepared / "dev.en") == ENGLISH
    assert segkit.read_lines(prepared / "test.de") == ["zwei drei"]


@pytest.mark.parametrize(
    ("name", "content", "field", "message"),
    [
        ("a.xml", XML, "", r"Its fields are src, ref\.A, hyp\.one\. Name one"),
        ("a.xml", XML, "#ref.B", r"has no field ref\.B"),
        ("a.xml", XML[:-9], "#src", "not valid XML"),
        ("a.xml", "<html><p>a</p></html>", "", "has no <seg>"),
        ("a.sgm", SGML.replace("nothing</seg>", "nothing"), "", "line 3: this <seg> has no"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "", "line 2: this is not JSON"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "", "line 1: this is not JSON"),
        ("a.txt", "a\n", "#src", "is plain text"),
    ],
)
def test_what_could_be_misread_is_refused(save, name, content, field, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.read_lines(f"{save(name, content)}{field}")


@pytest.mark.parametrize("lines", [["<b>bold</b>", "x"], ['{"a": "b"}', "x"], ["{name}", "{x}"]])
def test_text_that_starts_like_a_format_stays_text(save, lines):
    assert segkit.read_lines(save("a.txt", "\n".join(lines))) == lines


def test_a_memory_is_read_as_declared_and_a_break_is_a_space(save):
    unit = {"en": 'one<ph type="lb"/>two<ph>&lt;br/></ph>th<ph>&amp;</ph>ree', "hr": "noć"}
    file = save("a.tmx", memory(unit, encoding="ISO-8859-2"))
    assert read_pairs(file, ["en", "hr"]) == [["one two three"], ["noć"]]


def test_two_variants_of_a_language_are_never_mixed(save):
    file = save("a.tmx", memory({"en-US": "door", "zh-TW": "門"}, {"en-GB": "book", "zh-CN": "书"}))
    with pytest.raises(segkit.SegkitError, match="zh-cn, zh-tw"):
        read_pairs(file, ["en", "zh"])
    assert read_pairs(file, ["en", "zh"], {"en": "en", "zh": "zh-CN"}) == [["book"], ["书"]]
    assert read_pairs(file, ["en", "zh-TW"]) == [["door"], ["門"]]
