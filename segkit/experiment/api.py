"""`segkit run`, `demo` and `store prune` as functions."""

import logging
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from segkit.experiment.context import Context
from segkit.experiment.loading import Loaded, load_experiment
from segkit.experiment.output import PREPARED, RESULTS, Output
from segkit.experiment.overlap import Overlap
from segkit.experiment.plan import Plan
from segkit.experiment.publishing import result_files, text_file
from segkit.experiment.runner import Runner
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.stages.texts import Read, ReadSide
from segkit.experiment.stages.training import Train
from segkit.experiment.stages.translating import Translate, Tune
from segkit.experiment.store import Store
from segkit.memory import Memory, allowed_memory
from segkit.report.content import Search
from segkit.segmentation.registry import PluginFiles, by_name, plugin_list
from segkit.storage.drafts import new_file
from segkit.storage.files import read_json
from segkit.text.garbage import collecting_seldom
from segkit.translation.settings import MAX_TOKENS, check_token_counts
from segkit_decoder.parallel import thread_count

_SAMPLE = Path(__file__).with_name("sample")
_DEMO_FILE = "experiment.toml"

_UNLIKELY_UNKNOWN_RATE = 50
_log = logging.getLogger("segkit")


class Results(dict[str, Any]):
    """The content of `results.json`. It prints, and shows in a notebook, as its tables."""

    def __init__(self, folder: Path, report: Path) -> None:
        super().__init__(read_json(folder / "results.json"))
        tables = {test: folder / "tables" / f"{test}.txt" for test in self["tests"]}
        self._tables = "\n".join(
            f"Test set: {test}\n\n{file.read_text('utf-8')}" for test, file in tables.items()
        )
        self._tables += "".join(f"{note}\n" for note in Overlap(**self["overlap"]).sentences())
        self.report = report
        self.summary: list[str] = []
        """What `auto` says of its search."""

    def __str__(self) -> str:
        return self._tables + "".join(f"{sentence}\n" for sentence in self.summary)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(f"{self}\nThe report is {self.report}")


@collecting_seldom()
def run(
    file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    settings: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    metric: str | None = None,
    prepare_only: bool = False,
    dry_run: bool = False,
    scheduler: str | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> dict[str, Any]:
    """Run what the folder `output` lacks of an experiment, and return its `results.json`.

    `settings` replace the file's values by dotted keys, as in `{"tuning.runs": 3}`. With
    `prepare_only`, nothing is trained, and the result lists the segmented files as "prepared".
    With `dry_run`, nothing is written, and it lists the stages to compute as "missing".
    `scheduler` is the address of a dask cluster. `memory` is a size such as "3G".
    """
    given = {}
    for key, value in (settings or {}).items():
        given[key], plugins = by_name(value, plugins)
    replaced = {"data.encoding": encoding, "seed": seed, "metric": metric}
    given |= {key: value for key, value in replaced.items() if value is not None}
    loaded = load_experiment(file, given)
    out = Output(output)
    files = plugin_list([*loaded.experiment.plugins, *plugin_list(plugins)])
    context = Context(thread_count(threads), loaded.folder, files, memory=allowed_memory(memory))
    runner = Runner(out.store, context, scheduler, threads, memory)
    if not (prepare_only or dry_run):
        return run_experiment(loaded, out, runner)
    plan = Plan(loaded, context)
    texts = plan.prepared() if prepare_only else {}
    goals: list[Stage] = [*texts.values()] if prepare_only else [plan.report()]
    if dry_run:
        return {"missing": _missing_titles(plan, goals, out.store, context)}
    out.claim()
    with out.store.locked():
        out.check(PREPARED, texts, with_needs(goals))
        _compute(plan, goals, runner, PREPARED)
        out.publish(PREPARED, {name: text_file(text, context) for name, text in texts.items()})
    return {"prepared": [str(out.folder / name) for name in texts]}


def run_experiment(
    loaded: Loaded, out: Output, runner: Runner, search: Search | None = None
) -> Results:
    plan = Plan(loaded, runner.context)
    report = plan.report(search)
    out.claim()
    with out.store.locked():
        out.check(RESULTS, plan.published(), with_needs([report]))
        _compute(plan, [report], runner, RESULTS)
        out.publish(RESULTS, result_files(report, runner.context))
        results = Results(runner.context.folder(report), out.folder / "report.html")
    _comment_on(results)
    return results


def _check_texts(plan: Plan, goals: list[Stage], runner: Runner) -> None:
    plan.check_texts(goals, runner)
    for sentence in Overlap.of(plan.corpora.overlaps, runner.context).sentences():
        _log.info(sentence)
    plan.corpora.warn_of_testing_on_dev()


def _check_long_lines(stages: list[Stage], runner: Runner) -> None:
    """Segment now any text that is to be translated, if its lines may get too many tokens."""
    searches = (stage for stage in stages if isinstance(stage, Tune | Translate))
    for source in {stage.sources[0].id: stage.sources[0] for stage in searches}.values():
        lines = source.text.lines(runner.context) if runner.context.has(source.text) else []
        if max(map(len, lines), default=0) > MAX_TOKENS:
            runner.fetch_at_once(source)
            check_token_counts(source.load(runner.context).tokens, source.text.name)


def _check_needs(stages: list[Stage], runner: Runner) -> None:
    """Refuse now a training that cannot fit, if its text is chosen already. The workers of a
    cluster have memory of their own."""
    context = runner.context
    for stage in stages:
        if isinstance(stage, Train) and not runner.scheduler:
            texts = stage.sources[0].text, stage.target.text.text
            if all(context.has(need) for text in texts for need in text.needs):
                for text in texts:
                    runner.fetch_at_once(text)
                stage.guessed_needs(context).resources(context.memory, 1, runner.store.root)


def _compute(plan: Plan, goals: list[Stage], runner: Runner, purpose: str) -> None:
    with runner.marking(purpose):
        _check_texts(plan, goals, runner)
        missing = runner.missing(goals)
        _check_long_lines(missing, runner)
        _check_needs(missing, runner)
        runner.compute(with_needs(goals, skip=runner.context.has))


def _missing_titles(plan: Plan, goals: list[Stage], store: Store, context: Context) -> list[str]:
    """What must be computed in order to tell goes to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Store(store.root, Path(scratch)), context)
        _check_texts(plan, goals, runner)
        missing = runner.missing(goals)
    read = [stage for stage in runner.computed_at_once if isinstance(stage, Read | ReadSide)]
    return [stage.title for stage in (*read, *missing)]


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
