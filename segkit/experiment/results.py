"""Gathers what the stages found into the files that the user reads."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from statistics import mode
from typing import Any

from segkit.evaluation.verdict import verdict
from segkit.experiment.context import Context
from segkit.experiment.findings import Findings, Row
from segkit.experiment.overlap import Overlap
from segkit.experiment.stages.combining import Combine, TuneCombination
from segkit.experiment.stages.texts import Concatenate, TextStage
from segkit.experiment.store import seconds_of
from segkit.report import tables
from segkit.report.content import SOURCE, TARGET, Evaluation, Report, Side, System
from segkit.report.page import write_page
from segkit.segmentation.spacing_marks import plainly_marked
from segkit.storage import formats
from segkit.storage.files import write_json
from segkit.text.memo import Memo

_TABLES = {"md": tables.markdown, "csv": tables.comma_separated, "tex": tables.latex}


def write_results(findings: Findings, folder: Path, context: Context) -> None:
    rows, written = findings.rows, findings.written
    seconds = {
        title: sum(seconds_of(context.folder(one)) for one in stages)
        for title, stages in findings.timed.items()
    }
    overlap = Overlap.of(findings.overlaps, context)
    shared = {key: written[key] for key in written.keys() - {"systems", "combinations", "format"}}
    content = Report(
        title=f"Segmenters compared, {written['source']} to {written['target']}",
        source_lang=written["source"],
        target_lang=written["target"],
        tests={name: _evaluation(name, findings, context) for name in findings.tests},
        systems={name: _system(name, row, written, context) for name, row in rows.items()},
        curves={
            name: _curve([*row.curve, name], rows, context)
            for name, row in rows.items()
            if row.curve
        },
        sweeps=findings.sweeps,
        search=findings.search,
        notes=overlap.sentences(),
        seconds=seconds,
        settings=dict(sorted(shared.items())),
    )
    _add_accuracy(content, rows, context)
    write_page(content, folder / "report.html")
    write_json(folder / "results.json", _results(content, findings, overlap, context))
    write_json(folder / "timings.json", {"format": formats.RESULTS.version, "seconds": seconds})
    for name, evaluation in content.tests.items():
        _write_tables(folder / "tables", name, evaluation)


def _evaluation(name: str, findings: Findings, context: Context) -> Evaluation:
    test = findings.tests[name]
    comparison, source = test.compare.comparison(context), test.source.lines(context)
    best = {system: row.best(row.outputs[name], context) for system, row in findings.rows.items()}
    shown = {example.index for example in comparison.examples}
    return Evaluation(
        comparison=comparison,
        references=test.compare.reference_lines(context),
        outputs={system: run.lines(context) for system, run in best.items()},
        source=source,
        sides={side: _side(side, name, findings.rows, context) for side in (SOURCE, TARGET)},
        networks={
            system: {line: view for line, view in _networks(run, context).items() if line in shown}
            for system, run in best.items()
            if findings.rows[system].members
        },
    )


def _networks(run: TextStage, context: Context) -> dict[int, dict[str, Any]]:
    """By line, from 0, also where the test set is several that were joined."""
    networks, before = {}, 0
    for part in run.texts if isinstance(run, Concatenate) else [run]:
        for line, view in part.networks(context).items() if isinstance(part, Combine) else ():
            networks[before + line] = view | {"line": before + line + 1}
        before += len(part.lines(context))
    return networks


def _side(side: str, test: str, rows: Mapping[str, Row], context: Context) -> Side:
    described = {name: row.described[side] for name, row in rows.items() if side in row.described}
    descriptions = {name: own.description(context) for name, own in described.items()}
    segmented = {name: own.tests[test].load(context) for name, own in described.items()}
    all_words = [text.words for text in segmented.values()]  # Text that came segmented has others.
    plain = Memo(plainly_marked).__getitem__
    return Side(
        train={name: own["train"] for name, own in descriptions.items()},
        test={name: own["tests"][test] for name, own in descriptions.items()},
        words=max(all_words, key=all_words.count, default=[]),
        segmentations={
            name: [[list(map(plain, word)) for word in line] for line in text.tokens]
            for name, text in segmented.items()
            if not rows[name].is_sized
        },
    )


def _system(name: str, row: Row, written: Mapping[str, Any], context: Context) -> System:
    described = row.described.get(SOURCE)
    figures = described.description(context)["figures"] if described else {}
    if row.members:
        options = written["combinations"][name]
        if row.tunings and isinstance(best := row.best(row.tunings, context), TuneCombination):
            figures = {"tuning": best.weights(context).summary()}
    else:
        options = {key: value for key, value in written["systems"][name].items() if value}
        links = [link for chain in row.segmenters for link in chain]
        options["segmenter"] = dict(enumerate(links, 1))
        options.pop("options", None)
    return System(
        description=row.description,
        figures=figures,
        options=options,
    )


def _curve(names: list[str], rows: Mapping[str, Row], context: Context) -> dict[int, str]:
    trained = {name: rows[name].train for name in names}
    return dict(sorted((len(text.lines(context)), name) for name, text in trained.items() if text))


def _add_accuracy(content: Report, rows: Mapping[str, Row], context: Context) -> None:
    """Boundaries and lemmas are not on one scale, so the plot shows the commoner kind."""
    measured = {name: row.measured.accuracy(context) for name, row in rows.items() if row.measured}
    for name, accuracy in measured.items():
        commoner = mode(other["compared"] for other in measured.values())
        if accuracy["compared"] == commoner and not rows[name].is_sized:
            content.systems[name].accuracy = accuracy["word_accuracy"]


def _write_tables(folder: Path, name: str, evaluation: Evaluation) -> None:
    figures = evaluation.comparison, evaluation.columns
    texts = {ending: write(*figures) for ending, write in _TABLES.items()}
    folder.mkdir(exist_ok=True)
    for ending, text in (texts | {"txt": tables.terminal(*figures, brief=True)}).items():
        (folder / f"{name}.{ending}").write_bytes(text.encode())


def _results(
    content: Report, findings: Findings, overlap: Overlap, context: Context
) -> dict[str, Any]:
    return {
        "kind": formats.RESULTS.kind,
        "format": formats.RESULTS.version,
        "segkit": version("segkit-mt"),
        "baseline": next(iter(findings.rows)),
        "tests": {name: _test_results(test) for name, test in content.tests.items()},
        "systems": {
            name: _system_results(content.systems[name], row, context)
            for name, row in findings.rows.items()
        },
        "curves": content.curves,
        "overlap": overlap._asdict(),
        "experiment": findings.written,
    }


def _system_results(system: System, row: Row, context: Context) -> dict[str, Any]:
    trained = {side: own.description(context)["train"] for side, own in row.described.items()}
    results: dict[str, Any] = {"description": system.description, "train": trained.get(SOURCE)}
    results.update(target_train=trained.get(TARGET), figures=system.figures)
    accuracy = row.measured.accuracy(context) if row.measured else None
    results.update(segmenters=row.segmenters, accuracy=accuracy, dev=None)
    if row.rank:
        ranking = row.rank.ranking(context)
        runs = [ranking["scores"][run] for run in ranking["order"]]
        results["dev"] = {"metric": ranking["metric"], "runs": runs}
    return results


def _test_results(evaluation: Evaluation) -> dict[str, Any]:
    comparison, scores = evaluation.comparison, evaluation.comparison.summary()
    for name, row in scores.items():
        source, target = (evaluation.sides[side].test.get(name) for side in (SOURCE, TARGET))
        row.update(
            unknown_rate=source and source.unknown_rate, source=source and source.model_dump()
        )
        row.update(target=target and target.model_dump())
        del row["signatures"]
    method = comparison.model_dump(exclude={"format", "systems", "examples", "plugin_styles"})
    return {"verdict": verdict(comparison), "scores": scores, **method}
