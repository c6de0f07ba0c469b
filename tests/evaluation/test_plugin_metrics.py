"""A plugin's metric in `score`, in the tests and in the report."""

import json
from pathlib import Path

import pytest

import segkit

EXAMPLE = Path(__file__).parents[2] / "docs/examples/metric.py"
SOURCE = [f"izvor {number}" for number in range(40)]
REFERENCE = [f"this is line {number}" for number in range(40)]
GOOD = [line if number % 4 else f"{line} too" for number, line in enumerate(REFERENCE)]
POOR = [line if number == 1 else f"{line} as well" for number, line in enumerate(REFERENCE)]


class Growth(segkit.Metric):
    name, label, digits = "growth", "<Growth>", 3
    higher_is_better, needs_source = False, True

    def statistics(self, lines):
        print("counting")
        return [(len(line.output.split()), len(line.source.split())) for line in lines]

    def score(self, words, source_words):
        return words / source_words if source_words else 0


def scored(*plugins, **options):
    systems = {"poor": POOR, "good": GOOD}
    return segkit.score(systems, [REFERENCE], plugins=plugins, trials=500, **options)


@pytest.mark.parametrize("test", ["randomization", "bootstrap", "sign"])
def test_the_example_is_a_column_with_its_test(cli, tmp_path, monkeypatch, test):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"poor": POOR, "good": GOOD, "ref": REFERENCE}.items():
        Path(name).write_text("\n".join(lines) + "\n")
    command = "score", "poor", "good", "--ref", "ref", "--plugin", EXAMPLE, "--test", test
    found = json.loads(cli(*command, "--json").out)
    assert (found["poor"]["exact"], found["good"]["exact"]) == (2.5, 75)
    assert found["good"]["p"]["exact"] < 0.01
    assert found["good"]["low"]["exact"] < 75 < found["good"]["high"]["exact"]
    assert "good is best, with 75.00 exact" in cli(*command, "--metrics", "exact,bleu").out


def test_counts_are_summed_and_the_source_is_seen(tmp_path, capsys):
    result = scored(Growth, source=SOURCE, metrics=["growth"], report=tmp_path / "page.html")
    assert result.value("good", "growth") == (4 * 40 + 10) / 80
    assert "good is best, with 2.125 <Growth>" in str(result)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "&lt;Growth&gt;" in page and "<Growth>" not in page
    assert capsys.readouterr().out == ""


def test_a_metric_without_its_source_is_left_out_unless_it_was_named():
    assert "growth" not in scored(Growth).metrics
    with pytest.raises(segkit.SegkitError, match=r"growth needs the source.*--source"):
        scored(Growth, metrics=["growth"])


@pytest.mark.parametrize(
    ("name", "statistics", "message"),
    [
        ("BLEU", lambda _, lines: [0] * len(lines), "name is taken"),
        ("odd", lambda _, lines: [0], "gave 1 results for"),
        ("odd", lambda _, lines: [(1, 2)] * len(lines), "Add its method score"),
        ("odd", lambda _, lines: [None if "7" in one.output else 1 for one in lines], "line 8"),
        ("odd", lambda _, lines: 1 / 0, r"odd failed: ZeroDivisionError.*test_plugin_metrics.py"),
    ],
)
def test_a_faulty_metric_is_named(name, statistics, message):
    with pytest.raises(segkit.SegkitError, match=message):
        scored(type("Odd", (segkit.Metric,), {"name": name, "statistics": statistics}))
