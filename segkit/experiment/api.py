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
from segkit.experiment.store import Stage, Store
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
    goals = plan.prepared() if prepare_only else {"report": plan.report()}
    replaced = _PREPARED if prepare_only else _RESULTS
    out.claim()
    with out.store.locked():
        out.check_inputs(plan.corpus.files, replaced)
        plan.corpus.check(lambda stage: out.store.fetch(stage, context))
        compute(list(goals.values()), out.store, context)
        if prepare_only:
            files = {f"prepared/{name}": out.store[goals[name]] / TEXT for name in goals}
        else:
            files = _published(goals["report"], out.store)
        out.publish(files, replaced)
    if prepare_only:
        return {"prepared": [str(out.folder / name) for name in files]}
    return dict(read_json(out.folder / "results.json"))


def _published(report: Stage, store: Store) -> dict[str, Path]:
    listed = read_json(store[report] / PUBLISHED)
    stored = {name: store.root / place for name, place in listed["stored"].items()}
    return stored | {name: store[report] / name for name in listed["own"]}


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
