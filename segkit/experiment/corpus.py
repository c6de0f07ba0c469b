"""Finds an experiment's text files, and plans how they are read, checked and kept apart."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from segkit.combining.settings import MAX_WORDS
from segkit.corpus.trust import files_are_trusted
from segkit.errors import SegkitError
from segkit.evaluation.comparison import MAX_LINE_TOKENS
from segkit.experiment.config import Experiment
from segkit.experiment.data_config import DEV, MAIN, TEST, TRAIN, Data, FurtherCorpus, TextFiles
from segkit.experiment.stages.checking import CheckSet
from segkit.experiment.stages.selecting import (
    KEPT,
    FindOverlap,
    Selection,
    SplitInParts,
    Take,
    TakeUnlessTaken,
)
from segkit.experiment.stages.texts import Concatenate, Read, ReadSide, TextStage
from segkit.experiment.text_files import find_versions, versions
from segkit.text.paths import format_ending, split_field
from segkit.text.structured.fields import Role


class Split(NamedTuple):
    """A training, dev or test set in one direction. A training set has one reference."""

    source: TextStage
    references: list[TextStage]


class Task(NamedTuple):
    """What a translator learns from."""

    source: str
    target: str
    train: Split
    lm_text: TextStage | None
    """In place of the training set's target side."""


def concatenated(texts: Sequence[TextStage]) -> TextStage:
    if len(texts) == 1:
        return texts[0]
    name = " + ".join(text.name for text in texts)
    return Concatenate(title="join texts", name=name, texts=list(texts))


def joined_split(splits: Sequence[Split]) -> Split:
    """A set with fewer references repeats them, which changes no best match."""
    references = [
        concatenated([split.references[number % len(split.references)] for split in splits])
        for number in range(max(len(split.references) for split in splits))
    ]
    return Split(concatenated([split.source for split in splits]), references)


def taken(split: Split, selection: Selection, part: str = KEPT) -> Split:
    """The pairs that `selection` lists under `part`."""
    source, *references = (
        _taken_text(text, selection, part) for text in (split.source, *split.references)
    )
    return Split(source, references)


def _taken_text(text: TextStage, selection: Selection, part: str = KEPT) -> TextStage:
    name = text.name if part == KEPT else f"the {part} part of {text.name}"
    return Take(title="take pairs", name=name, text=text, selection=selection, part=part)


def _read(file: Path, role: Role, lang: str | None, encoding: str) -> Read:
    return Read(
        title=f"read {file.name}",
        name=str(file),
        path=file,
        ending=format_ending(split_field(file)[0]),
        role=role.name,
        lang=lang,
        encoding=encoding,
    )


class Corpus:
    """Hands out a stage for each text. Its training set comes without the held-out sentences."""

    def __init__(self, name: str, table: Data | FurtherCorpus, corpora: "Corpora") -> None:
        experiment = corpora.experiment
        data = experiment.data
        self.name, self._table, self._corpora = name, table, corpora
        self._key = name if table is data else f"corpora.{name}"
        self._root, self._encoding = table.root or data.root, table.encoding or data.encoding
        self._sets = {TRAIN: table.train, DEV: table.dev}
        if isinstance(table, Data):
            self.languages = [experiment.source, experiment.target]
            self._sets |= {test: [text] for test, text in table.test.items()}
        else:
            self.languages = table.languages
        self._splits: dict[tuple[str, str], Split] = {}

    def has(self, name: str) -> bool:
        """Whether the file names the set, or it lies there under its usual name."""
        named = self._table.split or name in self._table.model_fields_set
        return bool(named or versions(self._root / f"{name}.{self.languages[0]}"))

    def is_the_dev_set(self, name: str) -> bool:
        dev = self._splits.get((DEV, self.languages[0]))
        return dev is not None and dev.source.id == self[name].source.id

    def __getitem__(self, name: str) -> Split:
        return self.directed(name, self.languages[0])

    def directed(self, name: str, source: str) -> Split:
        """A set, from the language `source` into the corpus's other one."""
        whole = self.as_given(name, source)
        return taken(whole, self._overlap) if name == TRAIN else whole

    def as_given(self, name: str, source: str) -> Split:
        if (name, source) not in self._splits:
            langs = sorted(self.languages, key=lambda lang: lang != source)
            parts = self._table.split
            whole = self._read_set(TRAIN if parts else name, langs)
            if parts:
                first, [second] = self._read_set(TRAIN, sorted(langs))
                selection = SplitInParts(title="split", texts=[first, second], parts=parts)
                whole = taken(whole, selection, name)
                self._corpora.check_later(name, whole, langs)
            self._splits[name, source] = whole
        return self._splits[name, source]

    @cached_property
    def _overlap(self) -> FindOverlap:
        source, references = self.as_given(TRAIN, self.languages[0])
        return self._corpora.find_overlap(self.name, [source, *references])

    def beside(self, name: str, file: Path, role: Role) -> TextStage:
        """A further file with a line for each line of the set `name`."""
        lang = self.languages[0] if role is Role.SOURCE else self.languages[1]
        text: TextStage = _read(file, role, lang, self._encoding)
        if name == TRAIN:
            text = TakeUnlessTaken(
                title="take pairs", name=text.name, text=text, selection=self._overlap
            )
        self._corpora.check_later(name, self[name], self.languages, outputs=[text])
        return text

    def _read_set(self, name: str, langs: list[str]) -> Split:
        splits = []
        for text in self._sets[name]:
            source, *_ = self._sides(name, text, langs[0])
            references = self._sides(name, text, langs[1])
            splits.append(Split(source, references[:1] if name == TRAIN else references))
            self._corpora.check_later(name, splits[-1], langs)
        return joined_split(splits)

    def _sides(self, name: str, text: TextFiles, lang: str) -> list[TextStage]:
        """Each version of the text in one language."""
        key = f"{self._key}.{name if name in (TRAIN, DEV) else TEST}"
        by_language = text.files or text.columns
        if by_language and set(by_language) != set(self.languages):
            raise SegkitError(f"{key} needs an entry for each of {' and '.join(self.languages)}.")
        if text.file:
            return [self._read_side(text, lang)]
        named = [self._root / file for file in text.files.get(lang, ())]
        files = named or find_versions(self._root / f"{text.stem}.{lang}", key)
        role = Role.SOURCE if lang == self.languages[0] else Role.REFERENCE
        return [_read(file, role, lang, self._encoding) for file in files]

    def _read_side(self, text: TextFiles, lang: str) -> ReadSide:
        return ReadSide(
            title=f"read {text.file}",
            name=f"{self._root / text.file} ({lang})",
            path=self._root / text.file,
            endings=Path(text.file).suffixes,
            langs=self.languages,
            columns=text.columns,
            lang=lang,
            encoding=self._encoding,
        )


class Corpora:
    """[data] and all further corpora."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        tables: dict[str, Data | FurtherCorpus] = {MAIN: experiment.data, **experiment.corpora}
        self.by_name = {name: Corpus(name, tables[name], self) for name in tables}
        self.main = self.by_name[MAIN]
        self.checks: list[CheckSet] = []
        """For all texts that were handed out. A check comes after those of its texts' parts."""
        self.overlaps: dict[str, FindOverlap] = {}
        """For all training texts that were handed out, by the corpus's or the file's name."""

    def check_later(
        self, name: str, split: Split, langs: list[str], outputs: Sequence[TextStage] = ()
    ) -> None:
        limit = MAX_WORDS if self.experiment.combinations else MAX_LINE_TOKENS
        check = CheckSet(
            title=f"check {name}",
            source=split.source,
            references=split.references,
            outputs=list(outputs),
            langs=langs,
            max_tokens=None if name == TRAIN else limit,
            is_trusted=files_are_trusted(),
        )
        self.checks.append(check)

    def find_overlap(self, name: str, texts: list[TextStage]) -> FindOverlap:
        self.overlaps[name] = FindOverlap(
            title=f"check {name} for overlap",
            texts=texts,
            held_out=self._held_out,
            keeps_overlap=self.experiment.data.keep_overlap,
        )
        return self.overlaps[name]

    @cached_property
    def _held_out(self) -> list[TextStage]:
        """The test sets, and the dev sets of [data] and of the legs of pivots."""
        splits = [self.main.as_given(test, self.main.languages[0]) for test in self._tests]
        pivots = (system.pivot for system in self.experiment.systems.values() if system.pivot)
        for name in dict.fromkeys([MAIN, *(name for pivot in pivots for name in pivot.corpora)]):
            with suppress(SegkitError):  # Without tuning, a dev set need not exist.
                splits.append(self.by_name[name][DEV])
        return [text for source, references in splits for text in (source, *references)]

    @property
    def _tests(self) -> list[str]:
        return list(self.experiment.data.test)

    def target_text(self) -> TextStage | None:
        """The training text in the target language, of every corpus that has some."""
        target, texts = self.main.languages[1], []
        for corpus in self.by_name.values():
            if target in corpus.languages and corpus.has(TRAIN):
                texts.append(corpus.directed(TRAIN, target).source)
        return concatenated(texts) if texts else None

    def further_text(self, files: Sequence[Path], lang: str) -> TextStage | None:
        """Text for a language model, without the held-out sentences."""
        texts = []
        for file in files:
            text = _read(file, Role.REFERENCE, lang, self.experiment.data.encoding)
            texts.append(_taken_text(text, self.find_overlap(self._short_name(file), [text])))
        return concatenated(texts) if texts else None

    def _short_name(self, file: Path) -> str:
        """Its name; or its path, where another file has that name."""
        other = self.overlaps.get(file.name)
        return str(file) if other and other.texts[0].name != str(file) else file.name

    def warn_of_testing_on_dev(self) -> None:
        for test in self._tests:
            if self.experiment.tuning.runs and self.main.is_the_dev_set(test):
                logging.getLogger("segkit").warning(
                    f"The test set {test} is the dev set, so its scores are too high."
                )
