"""`segkit run` and `segkit demo` as functions."""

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
from segkit.experiment.schedule import compute
from segkit.experiment.stages import PUBLISHED
from segkit.experiment.stages.texts import TEXT
from segkit.experiment.store import Stage
from segkit.segmentation.registry import PluginFiles
from segkit.storage import new_file, read_json
from segkit_decoder.parallel import thread_count

_SAMPLE = Path(__file__).with_name("sample")
_DEMO_FILE = "experiment.toml"
_RESULTS = ("report.html", "results.json", "timings.json", "tables/", "translations/", "models/")
_PREPARED = ("prepared/",)

_log = logging.getLogger("segkit")


def run(
    file: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    settings: Mapping[str, Any] | None = None,
    plugins: PluginFiles = None,
    prepare_only: bool = False,
    encoding: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Run what the folder `output` lacks of an experiment, and return its `results.json`.

    `settings` replace the file's values by dotted keys, as in `{"tuning.runs": 3}`. With
    `prepare_only`, nothing is trained, and the result lists the segmented files as "prepared".
    """
    given = {"data.encoding": encoding, "seed": seed}
    given = {key: value for key, value in given.items() if value is not None}
    loaded = load_experiment(file, {**(settings or {}), **given})
    out = Output(output)
    further = [plugins] if isinstance(plugins, str | os.PathLike) else plugins or ()
    context = Context(thread_count(threads), loaded.folder, [*loaded.experiment.plugins, *further])
    plan = Plan(loaded, context)
    return (_prepare if prepare_only else _compare)(plan, out, context)


def _compare(plan: Plan, out: Output, context: Context) -> dict[str, Any]:
    report = plan.report()
    with out.writing(_RESULTS, plan.published(), [report]) as publish:
        _compute(plan, [report], out, context)
        listed = read_json(out.store[report] / PUBLISHED)
        stored = {name: out.store.root / place for name, place in listed["stored"].items()}
        publish(stored | {name: out.store[report] / name for name in listed["own"]})
    return dict(read_json(out.folder / "results.json"))


def _prepare(plan: Plan, out: Output, context: Context) -> dict[str, Any]:
    texts = plan.prepared()
    with out.writing(_PREPARED, texts, [*texts.values()]) as publish:
        _compute(plan, [*texts.values()], out, context)
        publish({name: out.store[stage] / TEXT for name, stage in texts.items()})
    return {"prepared": [str(out.folder / name) for name in texts]}


def _compute(plan: Plan, goals: list[Stage], out: Output, context: Context) -> None:
    plan.corpus.check(lambda stage: out.store.fetch(stage, context))
    compute(goals, out.store, context)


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
