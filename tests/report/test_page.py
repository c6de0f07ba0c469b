import re
from pathlib import Path

import pytest
from markupsafe import Markup

import segkit
from segkit.evaluation.scoring import compare
from segkit.evaluation.verdict import format_p
from segkit.report.agreement import agreement
from segkit.report.names import marked_verdict
from segkit.report.plots import Axis


def test_the_view_and_the_report_do_not_replace_each_other(tmp_path):
    lines = [["كتاب is a book on the table"], ["كتاب is one book on the table"]]
    segkit.combine(lines, view=tmp_path / "view.html")
    segkit.score(lines, lines[:1], report=tmp_path / "report.html")
    assert '<dd dir="ltr">كتاب is one book' in (tmp_path / "view.html").read_text("utf-8")
    with pytest.raises(segkit.SegkitError, match="not a segkit view"):
        segkit.combine(lines, view=tmp_path / "report.html")
    with pytest.raises(segkit.SegkitError, match="not a segkit report"):
        segkit.score(lines, lines[:1], report=tmp_path / "view.html")


def test_the_verdict_folds_many_groups_of_ties():
    def output(wrong):
        return ["x"] * wrong + ["a b c d"] * (400 - wrong)

    runs = {f"s{number}": [output(30 * (number // 2))] for number in range(20)}
    comparison = compare(runs, [output(0)], "en", metrics=["chrf"], test="sign")
    (ties,) = (one for one in marked_verdict(comparison) if "from each other" in one)
    shown = Markup(re.sub('<span class="folded">.*</span>', "", ties)).striptags()
    assert shown.endswith(": s2 and s3; s4 and s5; 6 more groups s18 and s19.")


def test_a_p_value_shows_its_side():
    assert list(map(format_p, (0.04996, 0.05, 0.0504, 0.2))) == [
        "0.04996",
        "0.050",
        "0.0504",
        "0.200",
    ]


@pytest.mark.parametrize("outputs", [[[""]], [["a"], ["a"]], [["a b"], ["a"]]])
@pytest.mark.parametrize("metrics", [["bleu", "ter"], ["length_ratio"]])
def test_the_smallest_comparisons_have_a_page(tmp_path, outputs, metrics):
    segkit.score(outputs, [["a"]], metrics=metrics, report=tmp_path / "page.html")
    assert "1 sentence," in (tmp_path / "page.html").read_text("utf-8")


def test_only_a_report_is_overwritten(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text("a b\n")
    for _ in range(2):
        assert cli("score", "text", "--ref", "text", "--report", "page.html").code == 0
    assert "not a segkit report" in cli("score", "text", "--ref", "text", "--report", "text").err
    assert Path("text").read_text() == "a b\n"


def test_agreement_counts_words():
    words = [["ab", "ab", "c", "."]]
    split = [[["a+", "b"], ["a+", "b"], ["C"], ["."]]]
    found = agreement(words, {"x": [[[word] for word in words[0]]], "y": split, "outside": [[]]})
    assert found.same["x", "y"] == pytest.approx(100 / 3)
    assert found.disputes == [("ab", 2, {("ab",): ["x"], ("a+", "b"): ["y"]})]


def test_systems_with_the_same_tokens_share_a_row_of_the_agreement():
    whole, split = [[["ab"]]], [[["a+", "b"]]]
    found = agreement([["ab"]], {"x": whole, "y": split, "z": whole})
    assert found.systems == ["x", "y"]
    assert found.stands_for == {"x": ["z"]}
    assert agreement([["ab"]], {"x": whole, "z": whole}) is None


def test_unspaced_text_agrees_gap_by_gap():
    splits = {"words": ["我们", "去", "北京"], "pieces": ["我们", "+去北", "+京"]}
    found = agreement([["我们去北京"]], {name: [[split]] for name, split in splits.items()})
    assert found.same["words", "pieces"] == 50
    assert [dispute.word for dispute in found.disputes] == ["去北", "北京"]


def test_ticks_are_round():
    assert Axis(0.95, 1.45).ticks() == {"1": 10, "1.1": 30, "1.2": 50, "1.3": 70, "1.4": 90}
    assert list(Axis(0, 2_000_000).ticks())[-2:] == ["1,500,000", "2,000,000"]
