"""From an experiment to its last stage, whose folder holds the files for the user."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.combinations import Combiner
from segkit.experiment.config import System
from segkit.experiment.context import Context
from segkit.experiment.corpus import Corpora, concatenated, joined_split
from segkit.experiment.data_config import DEV, JOINED, MAIN, TRAIN
from segkit.experiment.findings import Findings, Row, TestSet
from segkit.experiment.loading import Loaded
from segkit.experiment.publishing import translation_file
from segkit.experiment.runner import Runner
from segkit.experiment.segmenters import Segmenters
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.stages.reporting import WriteReport
from segkit.experiment.stages.scoring import Compare, Rank
from segkit.experiment.stages.segmenting import Describe, Fit, Measure, PrintTokens, Segment
from segkit.experiment.stages.selecting import Take
from segkit.experiment.stages.texts import Concatenate, TextStage
from segkit.experiment.systems import PlannedSystem, Systems
from segkit.report.content import SOURCE, TARGET, Search, sweep_curves
from segkit.segmentation.registry import load_registry
from segkit.segmentation.spec import Link
from segkit.text.language import plain_code

_log = logging.getLogger("segkit")


class Plan:
    """Making the stages checks all that can be checked without reading the text."""

    def __init__(self, loaded: Loaded, context: Context) -> None:
        self._experiment, self._written = loaded.experiment, loaded.written
        self._data = loaded.experiment.data
        self._lang = plain_code(self._experiment.target)
        self.corpora = Corpora(self._experiment)
        self._corpus = self.corpora.main
        self._has_plugin_metrics = bool(load_registry(context.plugins).metrics())
        segmenters = Segmenters(self._experiment, context)
        self.systems = Systems(self._experiment, self.corpora, segmenters)
        self._tests = {name: self._corpus[name] for name in self._data.test}
        if self._data.join_tests:
            self._tests[JOINED] = joined_split(list(self._tests.values()))

    def report(self, search: Search | None = None) -> WriteReport:
        entries, rows = {}, {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                entries[name] = self.systems.entry(name, system)
                rows[name] = self._system_row(name, entries[name])
        targets = {name: entry.target for name, entry in entries.items() if entry.target}
        if len({text.segmenter.fingerprint for text in targets.values()}) > 1:
            references = {test: split.references[0] for test, split in self._tests.items()}
            for name, text in targets.items():
                rows[name].described[TARGET] = self._described(name, text, references, TARGET)
        for name, table in self._experiment.combinations.items():
            with _about(f"combinations.{name}"):
                combiner = Combiner(name, self._experiment, self.corpora, entries)
                rows[name] = self._row(name, " + ".join(table.systems), combiner.entry())
            rows[name].members = table.systems
        tests = {name: self._test_set(name, rows) for name in self._tests}
        sweeps = sweep_curves(self._experiment.sweeps)
        findings = Findings(rows, tests, self.corpora.overlaps, self._written, sweeps, search)
        earlier = with_needs(WriteReport(title="", findings=findings).needs)
        timed = replace(findings, timed=_by_title(earlier))
        return WriteReport(title="write the report", findings=timed)

    def check_texts(self, goals: list[Stage], runner: Runner) -> None:
        """A fault in a text comes before all other work."""
        for stage in (*self.corpora.checks, *self.corpora.overlaps.values()):
            runner.fetch_at_once(stage)
        for stage in with_needs(goals):
            if isinstance(stage, Take | Concatenate) and all(map(runner.context.has, stage.needs)):
                runner.fetch_at_once(stage)

    def published(self) -> list[str]:
        """The translations' files, which a user's own outputs might be in the way of."""
        names = [*self._experiment.systems, *self._experiment.combinations]
        return [translation_file(test, name) for test in self._tests for name in names]

    def _row(self, name: str, description: str, entry: PlannedSystem) -> Row:
        outputs = {test: entry.outputs(test) for test in self._data.test}
        if self._data.join_tests:
            outputs[JOINED] = [concatenated(run) for run in zip(*outputs.values(), strict=True)]
        rank = None
        if entry.has_dev:
            rank = Rank(
                title=f"score {name}, {DEV}",
                runs=entry.outputs(DEV),
                references=self._corpus[DEV].references,
                lang=self._lang,
                metric=self._experiment.tuning.metric,
            )
        return Row(description, outputs, rank, entry.model, entry.tunings, entry.folders)

    def _system_row(self, name: str, entry: PlannedSystem) -> Row:
        """With the facts about the system's source side."""
        system = self._experiment.systems[name]
        row = self._row(name, describe_system(system), entry)
        row.train = entry.train
        row.curve = list(self._experiment.curve(name).values())
        curves = map(self._experiment.curve, self._experiment.systems)
        row.is_sized = any(name in curve.values() for curve in curves)
        row.segmenters = [fit.options for fit in entry.segmenters]
        if len(entry.segmenters) != 1 or not entry.train:
            return row
        [fit] = entry.segmenters
        tests = {test: self.systems.view(system, test).source for test in self._data.test}
        if self._data.join_tests:
            tests[JOINED] = concatenated(list(tests.values()))
        row.described[SOURCE] = self._described(name, fit.segment(entry.train), tests, SOURCE)
        if self._data.gold and fit.word_aligned and not system.segmented:
            row.measured = Measure(
                title=f"measure {name}",
                segmenter=fit,
                gold=self._data.gold,
                encoding=self._data.encoding,
            )
        return row

    def _described(
        self, name: str, train: Segment, tests: Mapping[str, TextStage], side: str
    ) -> Describe:
        return Describe(
            title=f"describe {name}" + " as target" * (side == TARGET),
            segmenter=train.segmenter,
            train=train,
            tests={test: train.segmenter.segment(text) for test, text in tests.items()},
            masked=self._experiment.systems[name].mask_digits,
        )

    def _test_set(self, name: str, rows: Mapping[str, Row]) -> TestSet:
        own = (row.outputs[name][0] for row in rows.values() if row.model)
        compare = Compare(
            title=f"score {name}",
            outputs={system: row.outputs[name] for system, row in rows.items()},
            ranks={system: row.rank for system, row in rows.items()},
            references=self._tests[name].references,
            combinations=list(self._experiment.combinations),
            own_translation=next(own, None),
            headline_metric=self._experiment.headline_metric,
            tuning_metric=self._experiment.tuning.metric,
            source=self._tests[name].source if self._has_plugin_metrics else None,
            lang=self._lang,
            seed=self._experiment.seed,
        )
        return TestSet(self._tests[name].source, compare)

    def prepared(self) -> dict[str, TextStage]:
        """Each system's segmented text, by the name of its file."""
        files: dict[str, TextStage] = {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                files.update(self._prepared(name, system))
        return files

    def _prepared(self, name: str, system: System) -> Iterator[tuple[str, TextStage]]:
        if len(system.chains) + bool(system.segmented) != 1 or not system.has_own_text:
            _log.info("%s has no single segmented text, and gets no files.", name)
            return
        task = self.systems.task(name, system)
        [source], target = self.systems.segmenters_of(name, system, task)
        held_out = [DEV, *self._data.test] if self._corpus.has(DEV) else list(self._data.test)
        splits = {split: self.systems.view(system, split) for split in held_out}
        for split, texts in (splits | {TRAIN: task.train}).items():
            stem = f"prepared/{name}/{split}"
            yield _segmented(f"{stem}.{task.source}", source, texts.source)
            yield _segmented(f"{stem}.{task.target}", target, texts.references[0])


@contextmanager
def _about(key: str) -> Iterator[None]:
    try:
        yield
    except SegkitError as error:
        raise SegkitError(f"{key}: {error}") from error


def _segmented(file: str, fit: Fit | None, text: TextStage) -> tuple[str, TextStage]:
    if not fit:
        return file, text
    return file, PrintTokens(title=f"segment {file}", name=file, segmented=fit.segment(text))


def _by_title(stages: list[Stage]) -> dict[str, list[Stage]]:
    titles: dict[str, list[Stage]] = {}
    for stage in stages:
        titles.setdefault(stage.title, []).append(stage)
    return titles


def describe_system(system: System) -> str:
    def linked(link: Link) -> str:
        return ", ".join([link.name, *_options(link.options)])

    chains = [" > ".join(map(linked, chain)) for chain in system.chains]
    parts = [f"lattice of {' | '.join(chains)}"] if len(chains) > 1 else chains
    parts += _options(system.options)
    if system.target_segmenter:
        parts.append(f"target {' > '.join(map(linked, system.target_segmenter))}")
        parts += _options(system.target_options)
    if system.translator:
        parts.append(f"translated by {system.translator.name}")
    if system.model != "phrase":
        parts.append(f"{system.model} model")
    if system.train != [MAIN]:
        parts.append(f"on {' + '.join(system.train)}")
    if system.pivot:
        parts.append(f"{system.pivot.method} pivot")
    if system.filter and system.filter.keep:
        parts.append(f"{system.filter.keep} by {system.filter.method} filter")
    if system.segmented:
        parts.append("segmented text")
    if system.translations:
        parts.append("outside translations")
    return ", ".join(parts)


def _options(options: Mapping[str, Any]) -> list[str]:
    return [f"{key} {value}" for key, value in options.items()]
