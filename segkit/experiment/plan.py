"""From an experiment to its last stage, whose folder holds the files for the user."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.config import DEV, JOINED, TRAIN, Link, System
from segkit.experiment.context import Context
from segkit.experiment.corpus import Corpus, Split
from segkit.experiment.entries import Entries, Entry, source_text
from segkit.experiment.loading import Loaded
from segkit.experiment.segmenters import Fitted, Segmenters
from segkit.experiment.stages import translation_file
from segkit.experiment.store import Stage, with_needs

_log = logging.getLogger("segkit")


class Plan:
    """Making the stages checks all that can be checked without reading the text."""

    def __init__(self, loaded: Loaded, context: Context) -> None:
        self._experiment, self._written = loaded.experiment, loaded.written
        self._data = loaded.experiment.data
        self.corpus = Corpus(self._experiment)
        self._segmenters = Segmenters(self._experiment, self.corpus, context)
        self._tests = {name: self.corpus[name] for name in self._data.test}
        if self._data.join_tests:
            self._tests[JOINED] = _joined_split(list(self._tests.values()))

    def report(self) -> Stage:
        maker, entries, rows = Entries(self._experiment, self.corpus, self._segmenters), {}, {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                entries[name] = maker.system(name, system)
                rows[name] = self._row(name, entries[name]) | self._facts(name, entries[name])
        for name, table in self._experiment.combinations.items():
            with _about(f"combinations.{name}"):
                rows[name] = self._row(name, maker.combination(name, table, entries))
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
            outputs[JOINED] = [_joined(list(run)) for run in zip(*outputs.values(), strict=True)]
        ranking = None
        if entry.has_dev:
            ranking = Stage(
                f"score {name}, {DEV}",
                "scoring.rank",
                runs=entry.outputs(DEV),
                references=self.corpus[DEV].references,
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
            "segmenters": [fitted.options for fitted in entry.segmenters],
        }
        if len(entry.segmenters) != 1:
            return facts
        [fitted] = entry.segmenters
        tests = {test: source_text(self.corpus, system, test) for test in self._data.test}
        if self._data.join_tests:
            tests[JOINED] = _joined(list(tests.values()))
        facts["described"] = Stage(
            f"describe {name}",
            "segmenting.describe",
            segmenter=fitted.stage,
            train=source_text(self.corpus, system, TRAIN),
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
        files = {}
        for name, system in self._experiment.systems.items():
            with _about(f"systems.{name}"):
                files.update(self._prepared(name, system))
        return files

    def _prepared(self, name: str, system: System) -> Iterator[tuple[str, Stage]]:
        sources = self._segmenters.sources(name, system)
        if len(sources) != 1:
            _log.info("%s has no single segmentation, and gets no files.", name)
            return
        target = self._segmenters.target(system) if system.target_segmenter else None
        for split in [TRAIN, *[DEV] * self.corpus.has(DEV), *self._data.test]:
            stem = f"prepared/{name}/{split}"
            text = source_text(self.corpus, system, split)
            yield _segmented(f"{stem}.{self._experiment.source}", sources[0], text)
            text = self.corpus[split].references[0]
            yield _segmented(f"{stem}.{self._experiment.target}", target, text)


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


def _joined(texts: list[Stage]) -> Stage:
    return Stage("join test sets", "texts.concatenate", texts=texts)


def _joined_split(splits: list[Split]) -> Split:
    """A set with fewer references repeats them, which changes no best match."""
    most = max(len(split.references) for split in splits)
    references = [
        _joined([split.references[number % len(split.references)] for split in splits])
        for number in range(most)
    ]
    return Split(_joined([split.source for split in splits]), references)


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
    parts += ["segmented text"] * bool(system.segmented)
    parts += ["outside translations"] * bool(system.translations)
    return ", ".join(parts)


def _options(options: Mapping[str, Any]) -> list[str]:
    return [f"{key} {value}" for key, value in options.items()]
