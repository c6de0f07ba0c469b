import pytest

import segkit
from segkit.segmentation.pipeline import Preprocessor


def through(program, lines):
    return segkit.segment("command", lines, options={"program": program})


def test_inner_pluses_become_marks_around_the_stem():
    program = "sed 's/وكتابهم/و+كتاب+هم/'"
    assert through(program, ["وكتابهم a+b"]) == ["و+ كتاب +هم a﹢b"]


def test_blank_lines_keep_their_place():
    assert through("grep .", ["", "a", "", "b"]) == ["", "a", "", "b"]


def test_no_shell_reads_the_arguments():
    assert through("echo $HOME; true", ["a"]) == ["$HOME; true"]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("head -1", "given 2 lines and wrote 1"),
        ("true", "wrote 0"),
        ("false", "status 1"),
        ("segkit-no-such-program", "no program"),
        ("'open", "quotation"),
        (r"printf '\377\n\377\n'", "UTF-8"),
    ],
)
def test_failures(program, message):
    with pytest.raises(segkit.SegkitError, match=message):
        through(program, ["a", "b"])


def test_a_saved_program_runs_only_when_named_again(tmp_path):
    options = {"program": "tr a b"}
    Preprocessor("command", options=options).save(tmp_path / "saved")
    with pytest.raises(segkit.SegkitError, match="--set program"):
        Preprocessor.load(tmp_path / "saved")
    assert Preprocessor.load(tmp_path / "saved", options=options).tokens(["a"]) == [["b"]]


def test_a_script_is_found_from_the_root(tmp_path):
    (tmp_path / "rules.sed").write_text("s/a/b/")
    command = Preprocessor("command", options={"program": "sed -f rules.sed"}, root=tmp_path)
    assert command.tokens(["a"]) == [["b"]]


@pytest.mark.parametrize(
    ("written", "given"),
    [
        (r"C:\tools\new\seg.jar", r"C:\tools\new\seg.jar"),
        (r'"C:\Program Files\x.jar"', r"C:\Program Files\x.jar"),
        (r"\\server\share\..\x", r"\\server\share\..\x"),
        (r"my\ file\'s", "my file's"),
    ],
)
def test_a_windows_path_keeps_its_backslashes(written, given):
    assert through(rf"printf '%s\n' {written}", ["a"]) == [given]
