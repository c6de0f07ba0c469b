"""The last stage: gathers what the others found into the files that the user reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import mode
from typing import Any

from segkit.evaluation.comparison import Comparison
from segkit.evaluation.verdict import verdict
from segkit.experiment import stages as files
from segkit.experiment.context import Context
from segkit.experiment.stages.scoring import best_first
from segkit.experiment.stages.texts import TEXT, count_lines, text_of
from segkit.experiment.store import TIMING, read_timing
from segkit.report import tables
from segkit.report.content import Evaluation, Report, System
from segkit.report.page import write_page
from segkit.segmentation.pipeline import Preprocessor
from segkit.storage import read_json, write_json
from segkit.translation.combination.weights import Weights
from segkit.translation.weights import WEIGHTS_FILE

RESULTS_FORMAT = 1
_TABLES = {"md": tables.markdown, "csv": tables.comma_separated, "tex": tables.latex}


@dataclass
class Row:
    """A system or a combination. Each path is the folder of a stage."""

    description: str
    outputs: dict[str, list[Path]]
    ranking: Path | None
    model: Path | None
    weights: list[Path]
    members: list[str] = field(default_factory=list)
    segmenters: list[list[dict[str, Any]]] = field(default_factory=list)
    train: Path | None = None
    curve: list[str] = field(default_factory=list)
    described: Path | None = None
    measured: Path | None = None

    @cached_property
    def facts(self) -> dict[str, Any]:
        return dict(read_json(self.described / files.DESCRIPTION)) if self.described else {}

    @cached_property
    def accuracy(self) -> dict[str, Any]:
        return dict(read_json(self.measured / files.ACCURACY)) if self.measured else {}

    def best(self, runs: list[Path]) -> Path:
        return best_first(runs, self.ranking)[0]


@dataclass
class Test:
    source: Path
    references: list[Path]
    comparison: Path


def report(
    folder: Path,
    _: Context,
    rows: dict[str, dict[str, Any]],
    tests: dict[str, dict[str, Any]],
    written: dict[str, Any],
    stages: dict[str, list[Path]],
) -> None:
    """Also lists, in `files.PUBLISHED`, where in the store each file of the output folder lies."""
    table = {name: Row(**row) for name, row in rows.items()}
    seconds = {
        title: sum(read_timing(stage)["seconds"] for stage in folders)
        for title, folders in stages.items()
    }
    shared = {key: written[key] for key in written.keys() - {"systems", "combinations", "format"}}
    content = Report(
        title=f"Segmenters compared, {written['source']} to {written['target']}",
        source_lang=written["source"],
        target_lang=written["target"],
        tests={name: _evaluation(name, Test(**tests[name]), table, written) for name in tests},
        systems={name: _system(name, row, written) for name, row in table.items()},
        curves={
            name: _curve([*row.curve, name], table) for name, row in table.items() if row.curve
        },
        seconds=seconds,
        settings=dict(sorted(shared.items())),
    )
    _add_accuracy(content, table)
    write_page(content, folder / "report.html")
    write_json(folder / "results.json", _results(content, table, written))
    write_json(folder / "timings.json", {"format": RESULTS_FORMAT, "seconds": seconds})
    for name, evaluation in content.tests.items():
        _write_tables(folder / "tables", name, evaluation)
    made = (file for file in folder.rglob("*") if file.is_file() and file.name != TIMING)
    own = [file.relative_to(folder).as_posix() for file in made]
    places = {name: str(file.relative_to(folder.parent)) for name, file in _kept(table).items()}
    write_json(folder / files.PUBLISHED, {"own": sorted(own), "stored": places})


def _evaluation(
    name: str, test: Test, table: Mapping[str, Row], written: Mapping[str, Any]
) -> Evaluation:
    comparison = Comparison.model_validate(read_json(test.comparison / files.COMPARISON))
    best = {system: row.best(row.outputs[name]) for system, row in table.items()}
    described = {system: row.facts["tests"][name] for system, row in table.items() if row.facts}
    shown = {str(example.index) for example in comparison.examples}
    networks = {system: run / files.NETWORKS for system, run in best.items()}
    source = text_of(test.source)
    return Evaluation(
        comparison=comparison,
        references=list(map(text_of, test.references)),
        outputs={system: text_of(run) for system, run in best.items()},
        source=source,
        statistics={system: facts["statistics"] for system, facts in described.items()},
        words=Preprocessor("tok", written["source"]).words(source),
        segmentations={system: facts["segmentation"] for system, facts in described.items()},
        networks={
            system: {int(line): view for line, view in read_json(file).items() if line in shown}
            for system, file in networks.items()
            if file.exists()
        },
    )


def _system(name: str, row: Row, written: Mapping[str, Any]) -> System:
    figures = row.facts.get("figures", {})
    if row.members:
        options = written["combinations"][name]
        if row.weights:
            figures = {"tuning": Weights.load(row.best(row.weights) / WEIGHTS_FILE).summary()}
    else:
        options = {key: value for key, value in written["systems"][name].items() if value}
        links = [link for chain in row.segmenters for link in chain]
        options["segmenter"] = dict(enumerate(links, 1))
        options.pop("options", None)
    return System(
        description=row.description,
        train=row.facts.get("train"),
        figures=figures,
        options=options,
    )


def _curve(names: list[str], table: Mapping[str, Row]) -> dict[int, str]:
    trained = {name: table[name].train for name in names}
    return dict(sorted((count_lines(text), name) for name, text in trained.items() if text))


def _add_accuracy(content: Report, table: Mapping[str, Row]) -> None:
    """Boundaries and lemmas are not on one scale, so the plot shows the commoner kind."""
    measured = {name: row.accuracy for name, row in table.items() if row.accuracy}
    for name, accuracy in measured.items():
        if accuracy["compared"] == mode(other["compared"] for other in measured.values()):
            content.systems[name].accuracy = accuracy["word_accuracy"]


def _write_tables(folder: Path, name: str, evaluation: Evaluation) -> None:
    figures = evaluation.comparison, evaluation.unknown_rates
    texts = {ending: write(*figures) for ending, write in _TABLES.items()}
    folder.mkdir(exist_ok=True)
    for ending, text in (texts | {"txt": tables.terminal(*figures, brief=True)}).items():
        (folder / f"{name}.{ending}").write_bytes(text.encode())


def _results(
    content: Report, table: Mapping[str, Row], written: Mapping[str, Any]
) -> dict[str, Any]:
    return {
        "kind": "experiment results",
        "format": RESULTS_FORMAT,
        "segkit": version("segkit-mt"),
        "baseline": next(iter(table)),
        "tests": {name: _test_results(test) for name, test in content.tests.items()},
        "systems": {name: _system_results(content.systems[name], table[name]) for name in table},
        "curves": content.curves,
        "experiment": written,
    }


def _system_results(system: System, row: Row) -> dict[str, Any]:
    results = system.model_dump(include={"description", "train", "figures"})
    results.update(segmenters=row.segmenters, accuracy=row.accuracy or None, dev=None)
    if row.ranking:
        ranked = read_json(row.ranking / files.RANKING)
        runs = [ranked["scores"][run] for run in ranked["order"]]
        results["dev"] = {"metric": ranked["metric"], "runs": runs}
    return results


def _test_results(evaluation: Evaluation) -> dict[str, Any]:
    comparison, scores = evaluation.comparison, evaluation.comparison.summary()
    for name, row in scores.items():
        source = evaluation.statistics.get(name)
        row.update(
            unknown_rate=source and source.unknown_rate, source=source and source.model_dump()
        )
        del row["signatures"]
    method = comparison.model_dump(exclude={"format", "systems", "examples"})
    return {"verdict": verdict(comparison), "scores": scores, **method}


def _kept(table: Mapping[str, Row]) -> dict[str, Path]:
    """Of each row, the translations, model and weights of the run that is best on dev."""
    kept = {}
    for name, row in table.items():
        for test, runs in row.outputs.items():
            kept[files.translation_file(test, name)] = row.best(runs) / TEXT
        if row.model:
            model = row.model / files.MODEL
            for file in filter(Path.is_file, sorted(model.rglob("*"))):
                kept[f"models/{name}/{file.relative_to(model).as_posix()}"] = file
        if row.weights:
            kept[f"models/{name}/{WEIGHTS_FILE}"] = row.best(row.weights) / WEIGHTS_FILE
    return kept
