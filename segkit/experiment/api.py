"""`segkit run`, `demo` and `store prune` as functions."""

import logging
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from segkit.experiment.context import Context
from segkit.experiment.loading import load_experiment
from segkit.experiment.output import Output
from segkit.experiment.plan import Plan
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.stages import PUBLISHED
from segkit.experiment.stages.texts import TEXT
from segkit.experiment.store import Store
from segkit.segmentation.registry import PluginFiles, by_name, plugin_list
from segkit.storage import new_file, read_json
from segkit_decoder.parallel import thread_count

_SAMPLE = Path(__file__).with_name("sample")
_DEMO_FILE = "experiment.toml"

_UNLIKELY_UNKNOWN_RATE = 50
_log = logging.getLogger("segkit")


class Results(dict[str, Any]):
    """The content of `results.json`. It prints, and shows in a notebook, as its tables."""

    def __init__(self, folder: Path) -> None:
        super().__init__(read_json(folder / "results.json"))
        tables = {test: folder / "tables" / f"{test}.txt" for test in self["tests"]}
        self._tables = "\n".join(
            f"Test set: {test}\n\n{file.read_text('utf-8')}" for test, file in tables.items()
        )
        self.report = folder / "report.html"

    def __str__(self) -> str:
        return self._tables

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(f"{self}\nThe report is {self.report}")


def run(
    file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    settings: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    prepare_only: bool = False,
    dry_run: bool = False,
    scheduler: str | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Run what the folder `output` lacks of an experiment, and return its `results.json`.

    `settings` replace the file's values by dotted keys, as in `{"tuning.runs": 3}`. With
    `prepare_only`, nothing is trained, and the result lists the segmented files as "prepared".
    With `dry_run`, nothing is written, and it lists the stages to compute as "missing".
    `scheduler` is the address of a dask cluster.
    """
    given = {}
    for key, value in (settings or {}).items():
        given[key], plugins = by_name(value, plugins)
    replaced = {"data.encoding": encoding, "seed": seed}
    given |= {key: value for key, value in replaced.items() if value is not None}
    loaded = load_experiment(file, given)
    out = Output(output)
    files = [*loaded.experiment.plugins, *plugin_list(plugins)]
    context = Context(thread_count(threads), loaded.folder, files)
    plan = Plan(loaded, context)
    texts = plan.prepared() if prepare_only else {}
    goals = list(texts.values()) if prepare_only else [plan.report()]
    if dry_run:
        return {"missing": [stage.title for stage in _missing(goals, out.store)]}
    purpose, planned = ("prepared", [*texts]) if prepare_only else ("results", plan.published())
    with out.writing(purpose, planned, goals) as publish:
        plan.corpora.check(lambda stage: _fetch(stage, out.store, context))
        _compute(_missing(goals, out.store), out.store, context, scheduler, threads)
        if prepare_only:
            publish({name: out.store[stage] / TEXT for name, stage in texts.items()})
            return {"prepared": [str(out.folder / name) for name in texts]}
        publish(_results(goals[0], out.store))
        results = Results(out.folder)
    _comment_on(results)
    return results


def _comment_on(results: Results) -> None:
    for name, system in results["systems"].items():
        if "tuning" in system["figures"]:
            _log.info("Combination %s: %s", name, system["figures"]["tuning"])
    for name, test in results["tests"].items():
        rates = [row["unknown_rate"] for row in test["scores"].values() if row["unknown_rate"]]
        if rates and rates[0] > _UNLIKELY_UNKNOWN_RATE:
            _log.warning(
                f"The training text lacks {rates[0]:.0f}% of the tokens of the set {name}. Unless "
                "it is tiny, check that the files' endings match their languages."
            )


def _missing(goals: list[Stage], store: Store) -> list[Stage]:
    return with_needs(goals, skip=store.__contains__)


def _fetch(text: Stage, store: Store, context: Context) -> Path:
    """Texts are read here and at once, so that a fault in one comes before all other work."""
    for stage in _missing([text], store):
        store.fetch(stage, context)
    return store[text]


def _compute(
    stages: list[Stage], store: Store, context: Context, scheduler: str | None, threads: int | None
) -> None:
    """dask is imported only now, so that a finished run need not wait for it."""
    if stages and scheduler:
        from segkit.experiment.cluster import compute_on_cluster

        compute_on_cluster(scheduler, stages, store, context, threads)
    elif stages:
        from segkit.experiment.schedule import compute_here

        compute_here(stages, store, context)


def _results(report: Stage, store: Store) -> dict[str, Path]:
    listed = read_json(store[report] / PUBLISHED)
    stored = {name: store.root / place for name, place in listed["stored"].items()}
    return stored | {name: store[report] / name for name in listed["own"]}


def store_prune(folder: str | os.PathLike[str]) -> tuple[int, int]:
    """Remove the stages that the latest run did not use, and return their number and bytes."""
    return Output(folder).prune()


def demo(folder: str | os.PathLike[str] = "segkit-demo", **options: Any) -> dict[str, Any]:
    """Write the sample and its experiment file to `folder`, and `run` it there with `options`.

    A file that is there already is kept, with any edits.
    """
    out = Output(folder)
    out.claim()
    for sample in sorted(_SAMPLE.iterdir()):
        path = out.folder / ("" if sample.name == _DEMO_FILE else "data") / sample.name
        if not path.exists():
            with new_file(path) as draft:
                shutil.copyfile(sample, draft)
        elif path.read_bytes() != sample.read_bytes():
            _log.info("Using %s as it is. Delete it to get the sample's own again.", path)
    return run(out.folder / _DEMO_FILE, folder, **options)
