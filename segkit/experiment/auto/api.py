"""`segkit auto` as a function."""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from segkit.errors import SegkitError
from segkit.experiment.api import Results, run_experiment
from segkit.experiment.auto.candidates import warn_of_missing_packages
from segkit.experiment.auto.search import Searcher
from segkit.experiment.context import Context
from segkit.experiment.data_config import DEV, TEST, TRAIN, Parts, TextFiles
from segkit.experiment.loading import load_experiment
from segkit.experiment.output import EXPERIMENT_FILE, SEARCH, SEARCH_FILE, Output
from segkit.experiment.publishing import StoredFile
from segkit.experiment.runner import Runner
from segkit.experiment.text_files import find_versions, versions
from segkit.memory import Memory, allowed_memory
from segkit.metrics.built_in import TUNABLE
from segkit.segmentation.plugin_files import PluginFile
from segkit.segmentation.registry import PluginFiles, plugin_list
from segkit.storage.checksums import file_checksum
from segkit.storage.files import write_json
from segkit.text.garbage import collecting_seldom
from segkit.text.paths import FilePath
from segkit.text.reader import read_batches
from segkit_decoder.parallel import thread_count

_HELD_OUT_SHARE = 0.1
_LEAST_PAIRS = 100


@collecting_seldom()
def auto(
    corpus: FilePath,
    output: FilePath,
    *,
    source_lang: str,
    target_lang: str,
    gold: FilePath | None = None,
    target_gold: FilePath | None = None,
    lm_text: Sequence[FilePath] = (),
    minutes: float = 5.0,
    metric: str = "bleu",
    scheduler: str | None = None,
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
    memory: Memory = None,
) -> Results:
    """Find the best segmentation and combination for a corpus, and return their `results.json`.

    `corpus` is a folder with train, dev and test, or one parallel text, which is then split.
    `gold` and `target_gold` are annotated text, and `lm_text` is further target-language text.
    """
    _check_options(source_lang, target_lang, minutes, metric)
    files = plugin_list(plugins)
    base: dict[str, Any] = {"source": source_lang, "target": target_lang, "metric": metric}
    base["seed"] = seed
    if paths := [str(one.path.absolute()) for one in files if isinstance(one, PluginFile)]:
        base["plugins"] = paths
    base["data"] = _data_table(Path(corpus).absolute(), [source_lang, target_lang], encoding)
    if lm_text:
        texts = [lm_text] if isinstance(lm_text, str | os.PathLike) else lm_text
        base["defaults"] = {"lm": {"text": [str(_existing(text)) for text in texts]}}
    given = {"source": gold, "target": target_gold}
    annotated = {side: _existing(file) if file else None for side, file in given.items()}
    out = Output(output)
    context = Context(thread_count(threads), Path.cwd(), files, memory=allowed_memory(memory))
    warn_of_missing_packages(context)
    out.claim()
    with out.store.locked(), tempfile.TemporaryDirectory() as scratch:
        out.check(SEARCH, [EXPERIMENT_FILE, SEARCH_FILE], [])
        runner = Runner(out.store, context, scheduler, threads, memory)
        with runner.marking(SEARCH), _quiet_training():
            searcher = Searcher(base, annotated, runner)
            content, search = searcher.run(searcher.budget(minutes))
        file, account = Path(scratch, EXPERIMENT_FILE), Path(scratch, SEARCH_FILE)
        file.write_bytes(tomli_w.dumps(content).encode())
        write_json(account, search.model_dump())
        out.publish(
            SEARCH, {one.name: StoredFile(one, file_checksum(one)) for one in (file, account)}
        )
        loaded = load_experiment(file, {})
    runner = replace(runner, context=replace(context, finished={}))
    results = run_experiment(loaded, out, runner, search)
    results.summary = search.summary
    return results


@contextmanager
def _quiet_training() -> Iterator[None]:
    """Dozens of trials would each say how many pairs they leave out."""
    logger = logging.getLogger("segkit.training")
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


def _check_options(source: str, target: str, minutes: float, metric: str) -> None:
    if source == target:
        raise SegkitError(f"Both languages are {source}. Give the two endings of your files.")
    if not 0 < minutes < 1e6:
        raise SegkitError(f"--minutes is {minutes}. Give a number above 0.")
    if metric not in TUNABLE:
        raise SegkitError(f"--metric cannot be {metric!r}. Choose from {', '.join(TUNABLE)}.")


def _existing(file: FilePath) -> Path:
    if not Path(file).is_file():
        raise SegkitError(f"{file}: no such file. Check the path.")
    return Path(file).absolute()


def _data_table(corpus: Path, langs: list[str], encoding: str) -> dict[str, Any]:
    from segkit.corpus.formats import read_pairs

    root, name = (corpus, TRAIN) if corpus.is_dir() else (corpus.parent, corpus.name)
    table: dict[str, Any] = {"root": str(root), "encoding": encoding}
    stems = _stems(root, langs)
    if corpus.is_dir():
        if stems >= {TRAIN, DEV, TEST}:
            return table
        if len(stems) != 1:
            raise SegkitError(
                f"{corpus} must hold train, dev and test, or just one text, in files such as "
                f"train.{langs[0]} and train.{langs[1]}. Of such pairs it has "
                f"{', '.join(sorted(stems)) or 'none'}. Check the languages, or name one text."
            )
        [name] = stems
    if corpus.is_file() and TextFiles.model_validate(name).file:
        try:
            pairs = len(read_pairs(corpus, langs, {}, encoding)[0])
        except SegkitError as error:
            hint = f"For auto, a table needs a first row with the headings {' and '.join(langs)}."
            raise SegkitError(f"{error} {hint}") from error
    else:
        name = next((stem for stem in stems if name.startswith(f"{stem}.")), name)
        if name not in stems:
            raise SegkitError(
                f"{corpus} is no corpus. Name a folder, a file with both languages, or the start "
                f"of two files such as {name}.{langs[0]} and {name}.{langs[1]}."
            )
        pairs = sum(
            map(len, read_batches(find_versions(root / f"{name}.{langs[0]}", TRAIN)[0], encoding))
        )
    if pairs < _LEAST_PAIRS:
        raise SegkitError(f"{corpus} has {pairs} pairs. To be split, it needs {_LEAST_PAIRS}.")
    most, usual = int(_HELD_OUT_SHARE * pairs), Parts()
    return table | {TRAIN: name, "split": {DEV: min(usual.dev, most), TEST: min(usual.test, most)}}


def _stems(folder: Path, langs: list[str]) -> set[str]:
    """The names that have a file in each language."""
    starts = {file.name.rpartition(f".{langs[0]}")[0] for file in folder.glob("[!.]*")} - {""}
    return {stem for stem in starts if all(versions(folder / f"{stem}.{lang}") for lang in langs)}
