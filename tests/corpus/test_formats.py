import gzip

import pytest

from segkit import SegkitError
from segkit.corpus.formats import read_pairs

EXPECTED = [["نعم، هنا", "قال"], ["Yes, here; now", 'He said "no"']]
NAMED, NUMBERED = {"ar": "arabic", "en": "English"}, {"ar": 2, "en": 1}
TMX = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><body>
<tu><tuv xml:lang="EN-US"><seg>Yes, <bpt i="1">&lt;b></bpt><hi>here</hi><ept i="1">&lt;/b></ept>;
 now</seg></tuv><tuv xml:lang="ar"><seg>نعم، هنا</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Alone</seg></tuv></tu>
<tu><tuv lang="ar_EG"><seg>قال</seg></tuv><tuv lang="en"><seg>He said &quot;no"</seg></tuv></tu>
</body></tmx>"""


def read(tmp_path, name, text, columns, encoding="utf-8"):
    content = text.encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    return read_pairs(tmp_path / name, ["ar", "en"], columns)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.tsv.gz", 'Yes, here; now\tنعم، هنا\tx\n\nHe said "no"\tقال\t\n', NUMBERED),
        ("a.tsv", 'en\tAR\r\nYes, here; now\tنعم، هنا\r\n"He said ""no"""\tقال\r\n', None),
        ("a.csv", '"Yes,\nhere; now",نعم، هنا\n,\n"He said ""no""", قال', NUMBERED),
        ("a.CSV", 'Title\nArabic;English\nنعم، هنا;"Yes, here; now"\nقال;"He said ""no"""', NAMED),
        ("a.tmx", TMX, None),
    ],
)
def test_every_form_gives_the_same_pairs(tmp_path, name, text, columns, encoding):
    assert read(tmp_path, name, text, columns, encoding) == EXPECTED


def test_quotes_in_a_tsv_file_never_join_lines(tmp_path):
    pairs = read(tmp_path, "a.tsv", '"Go\ta\n"Now"\tb\nthen"\tc', NUMBERED)
    assert pairs[1] == ['"Go', '"Now"', 'then"']


@pytest.mark.parametrize(
    ("name", "text", "columns", "message"),
    [
        ("a.tsv", "a\tb\n", None, "has no columns ar and en"),
        ("a.tsv", "a\tb\n", {"ar": 1, "en": 3}, "has no columns 1 and 3"),
        ("a.tsv", "a\tb\nc\td\te\n", NUMBERED, "line 2 has 3 cells"),
        ("a.csv", "a,b\nc, d,e\n", NUMBERED, "line 2 has 3 cells"),
        ("a.csv", 'a,b\n"c,d\ne,f\n', NUMBERED, "stray quote"),
        ("a.tmx", TMX[:-20], None, "not valid XML"),
        (
            "a.tmx",
            TMX.replace('"ar', '"fr'),
            None,
            "which of its texts is ar. Its fields are en, en-us, fr, fr-eg",
        ),
    ],
)
def test_a_file_that_could_be_misread_is_refused(tmp_path, name, text, columns, message):
    with pytest.raises(SegkitError, match=message):
        read(tmp_path, name, text, columns)


def test_a_tab_table_with_all_text_in_quotes(tmp_path):
    (tmp_path / "pairs.tsv").write_text('"id"\t"hr"\t"en"\n1\t"pas"\t"dog"\n')
    assert read_pairs(tmp_path / "pairs.tsv", ["hr", "en"]) == [["pas"], ["dog"]]


def test_a_tab_table_with_commas_names_the_cause(tmp_path):
    (tmp_path / "pairs.tsv").write_text("hr,en\npas,dog\n")
    with pytest.raises(SegkitError, match="has no tabs"):
        read_pairs(tmp_path / "pairs.tsv", ["hr", "en"])


def test_a_long_cell(tmp_path):
    assert read(tmp_path, "a.csv", f"{'a' * 140_000},b", NUMBERED) == [["b"], ["a" * 140_000]]
