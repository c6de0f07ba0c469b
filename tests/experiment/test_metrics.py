"""Metrics in an experiment."""

import json
import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs/examples/metric.py"


def test_a_plugins_metric_is_in_every_table_and_follows_its_code(study):
    shutil.copy(EXAMPLE, study.folder)
    settings = 'plugins=["tail.py", "metric.py"]', "tuning.metric=chrf++"

    def score():
        results = json.loads((study.out / "results.json").read_text("utf-8"))
        return results["tests"]["test"]["scores"]["tail"]["exact"]

    study.computed(*settings)
    assert "exact ↑" in study.last.out and "chrF++ ↑" in study.last.out
    assert "exact ↑" in (study.out / "report.html").read_text("utf-8")
    before = score()
    study.edit("metric.py", "100 if line.output in line.references else 0", "len(line.source)")
    assert not [title for title in study.computed(*settings) if title.startswith(("train", "tune"))]
    lines = (study.data / "test.ar").read_text("utf-8").splitlines()
    assert before != score() == sum(map(len, lines)) / len(lines)
