import bz2
import gzip
import lzma

import pytest
from xopen import xopen

from segkit import SegkitError
from segkit.text import decoding
from segkit.text.reader import read_batches, read_lines, read_parallel

LINES = ["كتاب جديد", "", "café <s> a | b"]
TEXT = "\n".join(LINES) + "\n"


@pytest.mark.parametrize("block", [3, 1 << 18])
@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT[:-1].encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("é", "e\u0301").encode(),
        TEXT.replace(" ", " \t\u00a0").replace("\n", " \n").encode(),
        *(TEXT.replace(" ", odd).encode() for odd in "\r\u2028\x85\f\0"),
        *(module.compress(TEXT.encode()) for module in (gzip, bz2, lzma)),
    ],
)
def test_every_way_of_saving_gives_the_clean_lines(tmp_path, monkeypatch, content, block):
    monkeypatch.setattr(decoding, "_BLOCK_BYTES", block)
    (tmp_path / "text").write_bytes(content)
    assert read_lines(tmp_path / "text") == LINES


def test_another_encoding_is_named_with_its_line_and_read_when_given(tmp_path):
    (tmp_path / "old.ar").write_bytes("one\nكتاب\n".encode("cp1256"))
    with pytest.raises(SegkitError, match=r"old\.ar, line 2: .*--encoding"):
        read_lines(tmp_path / "old.ar")
    assert read_lines(tmp_path / "old.ar", "windows-1256") == ["one", "كتاب"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("كتاب جديد وقلم\n".encode("utf-16-le"), "--encoding"),
        (b"one\rtwo\rthree\r", "carriage returns"),
        (gzip.compress(TEXT.encode())[:-12], "cannot be read"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, content, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(SegkitError, match=message):
        read_lines(tmp_path / "text")


def test_given_lines_are_cleaned_and_must_be_strings():
    assert read_lines(["a\nb\n", " c "]) == ["a b", "c"]
    with pytest.raises(SegkitError, match="must be a string"):
        read_lines([["a"]])
    with pytest.raises(SegkitError, match="list of lines"):
        read_lines("a sentence of text")


def test_unequal_files_are_both_named(tmp_path):
    (tmp_path / "a").write_text("1\n2\n")
    (tmp_path / "b").write_text("1\n")
    with pytest.raises(SegkitError, match=r"a has 2 lines, but .*b has 1"):
        read_parallel(tmp_path / "a", tmp_path / "b")


def test_a_long_line_is_refused_by_its_number(tmp_path):
    (tmp_path / "text").write_text("a\n" + "b" * (decoding.MAX_LINE + 1) + "\n")
    for source in (tmp_path / "text", ["a", "b" * (decoding.MAX_LINE + 1)]):
        with pytest.raises(SegkitError, match="line 2: a line may have up to 1,000,000"):
            read_lines(source)


def test_the_size_limit_counts_decompressed_text_and_spares_streams(tmp_path, monkeypatch):
    monkeypatch.setenv("SEGKIT_MAX_GB", "0.0001")
    (tmp_path / "text.gz").write_bytes(gzip.compress(b"word\n" * 30_000))
    with pytest.raises(SegkitError, match=r"more than 0\.0001 GB"):
        read_lines(tmp_path / "text.gz")
    assert sum(map(len, read_batches(tmp_path / "text.gz"))) == 30_000


@pytest.mark.parametrize("name", ["latin-1", "latin_1", "cp1252", "mac_roman", "cp850"])
def test_an_encoding_may_have_its_python_name(tmp_path, name):
    (tmp_path / "text").write_bytes("café".encode(name))
    assert read_lines(tmp_path / "text", name) == ["café"]


@pytest.mark.parametrize("ending", ["gz", "zst", "xz", "bz2"])
def test_damaged_compression_is_named(tmp_path, ending):
    path = tmp_path / f"text.{ending}"
    with xopen(path, "w", threads=0) as file:
        file.writelines(f"{number**2}\n" for number in range(5000))
    content = path.read_bytes()
    path.write_bytes(content[:30] + b"\xff" * 60 + content[90:-9])
    with pytest.raises(SegkitError, match=rf"text\.{ending} cannot be read"):
        read_lines(path)
