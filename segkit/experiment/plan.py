"""From an experiment to its last stage, whose folder holds the files for the user."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.combinations import Combiner
from segkit.experiment.config import Link, System
from segkit.experiment.context import Context
from segkit.experiment.corpus import Corpora, concatenated, joined_split
from segkit.experiment.data_config import DEV, JOINED, MAIN, TRAIN
from segkit.experiment.loading import Loaded
from segkit.experiment.segmenters import Fitted, Segmenters
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.stages import translation_file
from segkit.experiment.systems import Entry, Systems

_log = logging.getLogger("segkit")


class Plan:
    """Making the stages checks all that can be checked without reading the text."""

    def __init__(self, loaded: Loaded, context: Context) -> None:
        self._experiment, self._written = loaded.experiment, loaded.written
        self._data = loaded.experiment.data
        self.corpora = Corpora(self._experiment)
        self._corpus = self.corpora.main
        segmenters = Segmenters(self._experiment, context)
        self._systems = Systems(self._experiment, self.corpora, segmenters)
        self._tests = {name: self._corpus[name] for name in self._data.test}
        if self._data.join_tests:
            self._tests[JOINED] = joined_split(list(self._tests.values()))

    def report(self) -> Stage:
        entries, rows = {}, {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                entries[name] = self._systems.entry(name, system)
                rows[name] = self._row(name, entries[name]) | self._facts(name, entries[name])
        for name, table in self._experiment.combinations.items():
            with _about(f"combinations.{name}"):
                combiner = Combiner(name, self._experiment, self.corpora, entries)
                rows[name] = self._row(name, combiner.entry())
            rows[name] |= {"description": " + ".join(table.systems), "members": table.systems}
        tests = {name: self._test(name, rows) for name in self._tests}
        inputs = {"rows": rows, "tests": tests, "written": self._written}
        earlier = with_needs(Stage("", "reporting.report", **inputs).needs)
        return Stage("write the report", "reporting.report", **inputs, stages=_by_title(earlier))

    def published(self) -> list[str]:
        """The translations' files, which a user's own outputs might be in the way of."""
        names = [*self._experiment.systems, *self._experiment.combinations]
        return [translation_file(test, name) for test in self._tests for name in names]

    def _row(self, name: str, entry: Entry) -> dict[str, Any]:
        """The inputs of `reporting.Row`."""
        outputs = {test: entry.outputs(test) for test in self._data.test}
        if self._data.join_tests:
            outputs[JOINED] = [concatenated(run) for run in zip(*outputs.values(), strict=True)]
        ranking = None
        if entry.has_dev:
            ranking = Stage(
                f"score {name}, {DEV}",
                "scoring.rank",
                runs=entry.outputs(DEV),
                references=self._corpus[DEV].references,
                lang=self._experiment.target,
                metric=self._experiment.tuning.metric,
            )
        own = {"model": entry.model, "weights": entry.weights}
        return own | {"outputs": outputs, "ranking": ranking}

    def _facts(self, name: str, entry: Entry) -> dict[str, Any]:
        """Further inputs of `reporting.Row`, about a system's source side."""
        system = self._experiment.systems[name]
        facts: dict[str, Any] = {
            "description": _description(system),
            "train": entry.train,
            "curve": list(self._experiment.curve(name).values()),
            "segmenters": [fitted.options for fitted in entry.segmenters],
        }
        if len(entry.segmenters) != 1:
            return facts
        [fitted] = entry.segmenters
        tests = {test: self._systems.view(system, test).source for test in self._data.test}
        if self._data.join_tests:
            tests[JOINED] = concatenated(list(tests.values()))
        facts["described"] = Stage(
            f"describe {name}",
            "segmenting.describe",
            segmenter=fitted.stage,
            train=entry.train,
            tests=tests,
            masked=system.mask_digits,
        )
        if self._data.gold and fitted.word_aligned and not system.segmented:
            gold = {"gold": self._data.gold, "encoding": self._data.encoding}
            title = f"measure {name}"
            facts["measured"] = Stage(title, "segmenting.measure", segmenter=fitted.stage, **gold)
        return facts

    def _test(self, name: str, rows: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """The inputs of `reporting.Test`."""
        comparison = Stage(
            f"score {name}",
            "scoring.compare",
            outputs={row: rows[row]["outputs"][name] for row in rows},
            rankings={row: rows[row]["ranking"] for row in rows},
            references=self._tests[name].references,
            combined=list(self._experiment.combinations),
            lang=self._experiment.target,
            seed=self._experiment.seed,
        )
        return self._tests[name]._asdict() | {"comparison": comparison}

    def prepared(self) -> dict[str, Stage]:
        """Each system's segmented text, by the name of its file."""
        files: dict[str, Stage] = {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                files.update(self._prepared(name, system))
        return files

    def _prepared(self, name: str, system: System) -> Iterator[tuple[str, Stage]]:
        if len(system.chains) + bool(system.segmented) != 1 or not system.has_own_text:
            _log.info("%s has no single segmented text, and gets no files.", name)
            return
        task = self._systems.task(name, system)
        [source], target = self._systems.segmenters_of(name, system, task)
        held_out = [*[DEV] * self._corpus.has(DEV), *self._data.test]
        splits = {split: self._systems.view(system, split) for split in held_out}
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


def _segmented(file: str, fitted: Fitted | None, text: Stage) -> tuple[str, Stage]:
    if not fitted:
        return file, text
    return file, Stage(f"segment {file}", "segmenting.segment", segmenter=fitted.stage, text=text)


def _by_title(stages: list[Stage]) -> dict[str, list[Stage]]:
    titles: dict[str, list[Stage]] = {}
    for stage in stages:
        titles.setdefault(stage.title, []).append(stage)
    return titles


def _description(system: System) -> str:
    def linked(link: Link) -> str:
        return ", ".join([link.name, *_options(link.options)])

    chains = [" > ".join(map(linked, chain)) for chain in system.chains]
    parts = [f"lattice of {' | '.join(chains)}"] if len(chains) > 1 else chains
    parts += _options(system.options)
    parts += [f"on {' + '.join(system.train)}"] * (system.train != [MAIN])
    if system.pivot:
        parts.append(f"{system.pivot.method} pivot")
    if system.filter and system.filter.keep:
        parts.append(f"{system.filter.keep} by {system.filter.method} filter")
    parts += ["segmented text"] * bool(system.segmented)
    parts += ["outside translations"] * bool(system.translations)
    return ", ".join(parts)


def _options(options: Mapping[str, Any]) -> list[str]:
    return [f"{key} {value}" for key, value in options.items()]
