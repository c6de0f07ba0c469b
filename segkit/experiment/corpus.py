"""Finds an experiment's text files, copies them into the store, and checks that they match."""

import glob
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from segkit.errors import SegkitError
from segkit.experiment.config import Experiment
from segkit.experiment.data_config import DEV, MAIN, TEST, TRAIN, Data, FurtherCorpus, Text
from segkit.experiment.stage import Stage
from segkit.experiment.stages.texts import count_lines
from segkit.text.paths import COMPRESSION
from segkit.text.reader import check_line_counts

_ENDING = re.compile(rf"(?:\.(\d+))?(?:\.(?:{COMPRESSION}))?")
_UNNUMBERED = -1


class Split(NamedTuple):
    """A training, dev or test set in one direction. A training set has one reference."""

    source: Stage
    references: list[Stage]


def concatenated(texts: Sequence[Stage]) -> Stage:
    first, *others = texts
    return Stage("join texts", "texts.concatenate", texts=list(texts)) if others else first


def joined_split(splits: Sequence[Split]) -> Split:
    """A set with fewer references repeats them, which changes no best match."""
    references = [
        concatenated([split.references[number % len(split.references)] for split in splits])
        for number in range(max(len(split.references) for split in splits))
    ]
    return Split(concatenated([split.source for split in splits]), references)


def taken(split: Split, rows: Stage, part: str) -> Split:
    """The pairs that the stage `rows` lists under `part`."""
    source, *references = (
        Stage("take pairs", "texts.take", text=text, rows=rows, part=part)
        for text in (split.source, *split.references)
    )
    return Split(source, references)


class Corpus:
    """Hands out a stage for each text, and notes which texts belong together line by line."""

    def __init__(self, name: str, table: Data | FurtherCorpus, experiment: Experiment) -> None:
        data = experiment.data
        self.name, self._table = name, table
        self._key = name if table is data else f"corpora.{name}"
        self._root, self._encoding = table.root or data.root, table.encoding or data.encoding
        self._sets = {TRAIN: table.train, DEV: table.dev}
        if isinstance(table, Data):
            self.languages = [experiment.source, experiment.target]
            self._sets |= {test: [text] for test, text in table.test.items()}
        else:
            self.languages = table.languages
        self._splits: dict[tuple[str, str], Split] = {}
        self.parallel: list[dict[str, Stage]] = []
        """Groups of texts by their names. A group comes after those that it is made of."""

    def has(self, name: str) -> bool:
        """Whether the file names the set, or it lies there under its usual name."""
        named = self._table.split or name in self._table.model_fields_set
        return bool(named or _versions(self._root / f"{name}.{self.languages[0]}"))

    def uses(self, name: str) -> bool:
        return (name, self.languages[0]) in self._splits

    def __getitem__(self, name: str) -> Split:
        return self.directed(name, self.languages[0])

    def directed(self, name: str, source: str) -> Split:
        """A set, from the language `source` into the corpus's other one."""
        if (name, source) not in self._splits:
            langs = sorted(self.languages, key=lambda lang: lang != source)
            parts = self._table.split
            whole = self._whole(TRAIN if parts else name, langs)
            if parts:
                first, [second] = self._whole(TRAIN, sorted(langs))
                rows = Stage("split", "selecting.split", texts=[first, second], parts=parts)
                whole = taken(whole, rows, name)
                self.parallel.append({f"{name} part of {self._key}": whole.source})
            self._splits[name, source] = whole
        return self._splits[name, source]

    def beside(self, name: str, file: Path) -> Stage:
        """A further file with a line for each line of the set `name`."""
        source, stage = self[name].source, self._read(file)
        self.parallel.append({f"the set {name}": source, str(file): stage})
        return stage

    def _whole(self, name: str, langs: list[str]) -> Split:
        splits = []
        for text in self._sets[name]:
            source, *_ = self._sides(name, text, langs[0])
            references = list(self._sides(name, text, langs[1]))[: 1 if name == TRAIN else None]
            self.parallel.append(dict([source, *references]))
            splits.append(Split(source[1], [stage for _, stage in references]))
        return joined_split(splits)

    def _sides(self, name: str, text: Text, lang: str) -> Iterator[tuple[str, Stage]]:
        """Each version of the text in one language, with its name for messages."""
        key = f"{self._key}.{name if name in (TRAIN, DEV) else TEST}"
        by_language = text.files or text.columns
        if by_language and set(by_language) != set(self.languages):
            raise SegkitError(f"{key} needs an entry for each of {' and '.join(self.languages)}.")
        if text.file:
            yield f"{self._root / text.file} ({lang})", self._read_side(text, lang)
            return
        named = [self._root / file for file in text.files.get(lang, ())]
        for file in named or _find(self._root / f"{text.stem}.{lang}", key):
            yield str(file), self._read(file)

    def _read(self, file: Path) -> Stage:
        return Stage(f"read {file.name}", "texts.read", file=file, encoding=self._encoding)

    def _read_side(self, text: Text, lang: str) -> Stage:
        return Stage(
            f"read {text.file}",
            "selecting.read_side",
            file=self._root / text.file,
            endings=Path(text.file).suffixes,
            langs=self.languages,
            columns=text.columns,
            lang=lang,
            encoding=self._encoding,
        )


def _versions(path: Path) -> dict[int, Path]:
    """By their numbers, files such as test.en, test.en.1 and test.en.2.gz."""
    found: dict[int, Path] = {}
    for file in sorted(path.parent.glob(f"{glob.escape(path.name)}*")):
        if ending := _ENDING.fullmatch(file.name.removeprefix(path.name)):
            first = found.setdefault(int(ending[1] or _UNNUMBERED), file)
            if first != file:
                raise SegkitError(f"{first} and {file.name} are both there. Move one away.")
    return found


def _find(path: Path, key: str) -> list[Path]:
    """Only references may start at number 0: training text in numbered pieces would be misread."""
    found = _versions(path)
    if _UNNUMBERED not in found and (0 not in found or key.endswith(TRAIN)):
        raise SegkitError(
            f"{path}: no such file. Its name is made of the corpus's root, {key} and the "
            f"language code. {_remedy(path, key)}"
        )
    return [found[number] for number in sorted(found)]


def _remedy(missing: Path, key: str) -> str:
    stems = missing.parent.glob(f"{glob.escape(missing.stem)}.*")
    if beside := sorted(file.name for file in stems):
        return f"The folder has {', '.join(beside[:6])}: check the keys source and target."
    if key.endswith(TRAIN) or not missing.parent.is_dir():
        return "The root starts at the experiment file."
    table = key.rpartition(".")[0]
    return f"To take dev and test out of the training text, add split = {{}} to [{table}]." + (
        " With tuning.runs = 0, no dev set is needed." * key.endswith(DEV)
    )


class Corpora:
    """[data] and all further corpora."""

    def __init__(self, experiment: Experiment) -> None:
        self._tests = list(experiment.data.test)
        tables: dict[str, Data | FurtherCorpus] = {MAIN: experiment.data, **experiment.corpora}
        self.by_name = {name: Corpus(name, tables[name], experiment) for name in tables}
        self.main = self.by_name[MAIN]

    def target_text(self) -> Stage | None:
        """The training text in the target language, of every corpus that has some."""
        target, texts = self.main.languages[1], []
        for corpus in self.by_name.values():
            if target in corpus.languages and corpus.has(TRAIN):
                texts.append(corpus.directed(TRAIN, target).source)
        return concatenated(texts) if texts else None

    def check(self, stored: Callable[[Stage], Path]) -> None:
        """Read the texts that `stored` lacks. Refuse empty sets and unequal line counts."""
        counts: dict[str, int] = {}
        for group in (group for corpus in self.by_name.values() for group in corpus.parallel):
            for stage in group.values():
                counts[stage.key] = counts.get(stage.key) or count_lines(stored(stage))
            named = [(name, counts[stage.key]) for name, stage in group.items()]
            check_line_counts(named)
            if not named[0][1]:
                raise SegkitError(f"{named[0][0]} is empty. Check the file.")
        for test in self._tests:
            for seen in filter(self.main.uses, (TRAIN, DEV)):
                if self.main[seen].source.key == self.main[test].source.key:
                    logging.getLogger("segkit").warning(
                        f"The test set {test} is the {seen} set, so its scores are too high."
                    )
