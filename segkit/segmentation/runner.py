"""One segmenter as the framework runs it: configured, given its model, cached and checked."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from importlib.util import find_spec
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, NamedTuple

import pydantic

from segkit.errors import SegkitError
from segkit.segmentation.arguments import are_tokens
from segkit.segmentation.contract import Segmenter, TrainingData
from segkit.segmentation.printing import printing_to_stderr
from segkit.segmentation.registry import BUILT_IN, Registry, blaming, describe_error
from segkit.segmentation.translators import Translator
from segkit.storage.checksums import files_checksum
from segkit.storage.drafts import files_under
from segkit.text.language import is_same_language
from segkit.text.memo import MAX_TYPES
from segkit.text.protected import is_protected

Words = Sequence[Sequence[str]]
Segmented = list[list[list[str]]]
"""For each sentence, for each word, its tokens."""


class CommonFields(NamedTuple):
    """The fields that the framework gives every segmenter."""

    lang: str | None
    threads: int | None
    base_folder: Path


def option_fields(segmenter: type[Segmenter]) -> dict[str, pydantic.fields.FieldInfo]:
    """The options that a user may set."""
    fields = segmenter.model_fields
    return {key: field for key, field in fields.items() if key not in Segmenter.model_fields}


def learns_from(segmenter: type[Segmenter]) -> tuple[str, ...]:
    return () if segmenter.fit is Segmenter.fit else segmenter.learns_from


class Runner:
    """Its model is read on first use, from `folder` or else from the bundled one."""

    def __init__(
        self,
        registry: Registry,
        name: str,
        options: Mapping[str, Any],
        common: CommonFields,
        folder: Path | None,
    ) -> None:
        self.name, self.folder = name, folder
        self.entry = registry.find(name)
        with printing_to_stderr():
            self.segmenter = _configured(self.entry.segmenter, options, common)
        self.is_built_in = self.entry.origin == BUILT_IN and not (
            self.segmenter.program_options or registry.has_outside_hooks
        )
        """If so, its output follows from segkit's code, its options and the files they name."""
        self.segmenter._hooks = registry.manager.hook
        self._loaded = self._fitted = False
        self._tokens_of: dict[str, list[str]] = {}

    @property
    def learns_from(self) -> tuple[str, ...]:
        return self.segmenter.usable_data() if learns_from(self.entry.segmenter) else ()

    def blamed(self, doing: str) -> AbstractContextManager[None]:
        return blaming(f"Segmenter {self.name!r} failed {doing}")

    def model_folder(self) -> Path | None:
        with self.blamed("to find its model"):
            return self.folder or self.segmenter.bundled_model()

    def _load(self) -> None:
        if not self._loaded and (folder := self.model_folder()):
            with self.blamed(f"to load {folder}"):
                self.segmenter.load(folder)
            self._fitted = True
        self._loaded = True

    def check_ready(self, text_follows: bool = False) -> None:
        """Refuse a segmenter that has neither a model nor the prospect of learning one."""
        if self._fitted or not (self.learns_from and self.segmenter.needs_model):
            return
        if text_follows and self.learns_from[0] == "text":
            return
        if not self.model_folder():
            lang = self.segmenter.lang
            lack = f"has no model for {lang!r}" if lang else "has no model, or needs --lang"
            raise SegkitError(
                f"Segmenter {self.name!r} {lack}. Train it with `segkit fit {self.name} --lang "
                f"{lang or 'L'} --{self.learns_from[0]} FILE -o DIR`, then name DIR in its place."
            )

    def ready(self) -> Segmenter:
        """The segmenter with its model."""
        self._load()
        self.check_ready()
        return self.segmenter

    def described(self) -> Segmenter:
        """The segmenter, to ask how it joins and whether it uses context. Only one that may respell
        has its model read for this."""
        if type(self.segmenter).respells is not Segmenter.respells:
            self._load()
        return self.segmenter

    def can_join(self) -> bool:
        return self.segmenter.reversible and not self.described().respells

    def keep_spelling(self) -> None:
        if self.described().respells:
            self.segmenter.keep_spelling()
            self._tokens_of.clear()

    def fit(self, data: TrainingData) -> dict[str, Any]:
        self._load()
        if not data.gold:
            self.check_ready(text_follows=True)
        self._tokens_of.clear()
        with self.blamed("to learn"):
            figures: dict[str, Any] = json.loads(json.dumps(dict(self.segmenter.fit(data) or {})))
        self._fitted = True
        return figures

    def segment(self, sentences: Words, first_line: int = 1) -> Segmented:
        self.ready()
        try:
            return self._segment(sentences)
        except (Exception, SystemExit) as error:
            if isinstance(error, SegkitError) and not self.segmenter.word_aligned:
                raise
            place = self._failing_line(sentences, first_line)
            why = error if isinstance(error, SegkitError) else describe_error(error)
            raise SegkitError(f"Segmenter {self.name!r} failed {place}: {why}") from error

    def _failing_line(self, sentences: Words, first_line: int) -> str:
        for number, sentence in enumerate(sentences, first_line):
            try:
                self._segment([sentence])
            except (Exception, SystemExit):
                return f"on line {number} ({' '.join(sentence)[:60]!r})"
        return f"on lines {first_line} to {first_line + len(sentences) - 1}"

    @printing_to_stderr()
    def _segment(self, sentences: Words) -> Segmented:
        if not self.segmenter.ignores_context:
            return self._checked(sentences)
        known = self._tokens_of
        if len(known) > MAX_TYPES:
            known = self._tokens_of = {}
        new = list(dict.fromkeys(filterfalse(known.__contains__, chain.from_iterable(sentences))))
        if new:
            known.update(zip(new, self._checked([new])[0], strict=True))
        return [list(map(known.__getitem__, sentence)) for sentence in sentences]

    def _checked(self, sentences: Words) -> Segmented:
        segmented = self.segmenter.segment(sentences)
        if not isinstance(segmented, list) or len(segmented) != len(sentences):
            raise SegkitError("it must return a list with one result for each sentence.")
        if self.segmenter.word_aligned and list(map(len, segmented)) != list(map(len, sentences)):
            raise SegkitError("it must return one list of tokens for each word.")
        words = list(chain.from_iterable(segmented))
        if not (set(map(type, words)) <= {list, tuple} and all(words)):
            wrong = next(word for word in words if type(word) not in (list, tuple) or not word)
            raise SegkitError(f"a word's result must be a list of tokens, but is {wrong!r:.60}.")
        tokens = set(chain.from_iterable(words))
        if not are_tokens(tokens):
            token = next(token for token in tokens if not are_tokens([token]))
            raise SegkitError(f"a token must be text without spaces, but is {token!r:.60}.")
        return (
            _with_protected_whole(sentences, segmented)
            if self.segmenter.word_aligned and not self.segmenter.reads_raw_lines
            else segmented
        )

    def join(self, tokens: Sequence[str]) -> list[str]:
        with self.blamed("to join tokens"):
            return self.described().join(tokens)

    def join_all(self, sentences: Words) -> list[list[str]] | None:
        with self.blamed("to join tokens"):
            return self.described().join_all(sentences)

    def options(self) -> dict[str, Any]:
        return self.segmenter.model_dump(mode="json")

    def input_checksums(self) -> dict[str, str]:
        """Of its model, and of the files and folders that its options name."""
        paths = {key: getattr(self.segmenter, key) for key in option_fields(type(self.segmenter))}
        return {
            key: files_checksum(_files_at(path))
            for key, path in (paths | {"": self.model_folder()}).items()
            if isinstance(path, Path)
        }

    def source_hash(self) -> str:
        return source_hash(self.entry.segmenter)


def source_hash(plugin: type) -> str:
    """Of the file that defines a plugin's class, or of all code in its package."""
    files: set[Path] = set()
    for base in plugin.__mro__:
        if issubclass(base, Segmenter | Translator) and not base.__module__.startswith("segkit."):
            package = sys.modules[base.__module__.partition(".")[0]]
            for folder in getattr(package, "__path__", ()):
                files.update(Path(folder).rglob("*.py"))
            files.update(map(Path, filter(None, [getattr(package, "__file__", None)])))
    sources = (file.read_bytes() for file in sorted(files) if file.is_file())
    digests = (hashlib.sha256(source).digest() for source in sources)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:20]


def _with_protected_whole(sentences: Words, segmented: Segmented) -> Segmented:
    """The segmenter has seen links and their like as context, but what it made of them is void."""
    protected = set(filter(is_protected, filterfalse(str.isalnum, set(chain(*sentences)))))
    if not protected:
        return segmented
    whole = list(segmented)
    for line, words in enumerate(sentences):
        if not protected.isdisjoint(words):
            pairs = zip(words, segmented[line], strict=True)
            whole[line] = [[word] if word in protected else own for word, own in pairs]
    return whole


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        return [path / name for name in files_under(path)]
    return [path] if path.is_file() else []


def _configured(
    segmenter: type[Segmenter], options: Mapping[str, Any], common: CommonFields
) -> Segmenter:
    name, languages, known = segmenter.name, segmenter.languages, option_fields(segmenter)
    served = [code for code in languages if common.lang and is_same_language(code, common.lang)]
    if common.lang and languages and not served:
        raise SegkitError(
            f"Segmenter {name!r} is for {', '.join(languages)}, but the text's language is "
            f"{common.lang!r}. Choose another, or set the language."
        )
    for package in filterfalse(find_spec, segmenter.requires):
        raise SegkitError(f"Segmenter {name!r} needs a further package: pip install {package}")
    for key in filterfalse(known.__contains__, options):
        listed = f"Its options are {', '.join(known)}." if known else "It takes none."
        raise SegkitError(f"Segmenter {name!r} has no option {key!r}. {listed}")
    if served or len(languages) == 1:  # It gets the code that it knows the language by.
        common = common._replace(lang=(served or languages)[0])
    try:
        return segmenter(**options, **common._asdict())
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f", option {key}" for key in fault["loc"][:1])
        why = fault["msg"].removeprefix("Value error, ").rstrip(".")
        given = f" (got {fault['input']!r})" if option and fault["type"] != "missing" else ""
        raise SegkitError(f"Segmenter {name!r}{option}: {why}{given}.") from error
    except Exception as error:
        raise SegkitError(f"Segmenter {name!r} failed to start: {describe_error(error)}") from error
