"""The tables of an experiment file that say where its text is."""

# ruff: noqa: RUF012 (pydantic copies a default list or dictionary)

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field

from segkit.settings import Settings
from segkit.text.paths import STRUCTURED

TRAIN, DEV, TEST, JOINED = "train", "dev", "test", "joined"
MAIN = "data"
"""The name by which a system refers to the corpus of [data]."""

_PAIR_FILES = {".tsv", ".csv", *(f".{ending}" for ending in STRUCTURED.split("|"))}

Item = TypeVar("Item")
OneOrMore = Annotated[
    list[Item],
    Field(min_length=1),
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
]


def usable_as_file_name(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not {"/", "\\"} & set(name)
    if not plain or name.startswith(".") or not 0 < len(name.encode()) <= 200:
        raise ValueError(
            f"{name!r} cannot name a file. Choose a short name with no slash and no leading dot"
        )
    return name


Name = Annotated[str, AfterValidator(usable_as_file_name)]


def check_distinct(names: list[str], kind: str) -> None:
    """Case does not count, as it does not in the file names of Windows and macOS."""
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise ValueError(f"two {kind} are called {name!r}. Each needs a name of its own")


class TextFiles(Settings):
    """Parallel text under a corpus's root. A bare name is a `stem` or, by its ending, a `file`."""

    stem: str = ""
    files: dict[str, OneOrMore[str]] = {}
    file: str = ""
    columns: dict[str, pydantic.PositiveInt | str] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return {"file" if _PAIR_FILES & set(Path(value.lower()).suffixes) else "stem": value}

    @pydantic.model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if sum(map(bool, (self.stem, self.files, self.file))) != 1 or (
            self.columns and not self.file
        ):
            raise ValueError("give either stem, or files, or file with its columns")
        return self

    @pydantic.model_serializer(mode="wrap")
    def _as_written(self, dump: pydantic.SerializerFunctionWrapHandler) -> Any:
        return self.stem or {key: value for key, value in dump(self).items() if value}


class Parts(Settings):
    """How many pairs are taken out of the training text."""

    dev: pydantic.PositiveInt = 1000
    """The number of pairs for the dev set."""
    test: pydantic.PositiveInt = 2000
    """The number of pairs for the test set."""
    seed: pydantic.NonNegativeInt = 0
    """The seed by which they are drawn."""


class _Sets(Settings):
    train: OneOrMore[TextFiles] = [TextFiles(stem=TRAIN)]
    """The training text under `root`, or a list of texts that are read as one."""
    dev: OneOrMore[TextFiles] = [TextFiles(stem=DEV)]
    """The text to tune on, or a list of texts that are read as one."""
    split: Parts | None = None
    """Draw dev and test from the training text. Write `split = {}` for the default sizes."""

    @pydantic.model_validator(mode="after")
    def _splits_one_text(self) -> Self:
        if self.split and self.model_fields_set & {DEV, TEST}:
            raise ValueError("split takes dev and test out of train. Remove it, or those keys")
        return self


class FurtherCorpus(_Sets):
    """Without a root or an encoding of its own, it has that of [data]."""

    languages: Annotated[list[Name], Field(min_length=2, max_length=2)]
    """Its two language codes, in either order."""
    root: Path | None = None
    """Its folder, if that is not the folder of `[data]`."""
    encoding: str | None = None
    """Its encoding, if that is not the encoding of `[data]`."""


class Data(_Sets):
    root: Path = Path()
    """The folder that holds the corpus."""
    test: Annotated[dict[Name, TextFiles], Field(min_length=1)] = {TEST: TextFiles(stem=TEST)}
    """The test set, a list of test sets, or a table that names them, such as `{ news = "wmt/test"
    }`."""
    join_tests: bool = False
    """Also score all test sets as one, which is called `joined`."""
    keep_overlap: bool = False
    """Train on sentences that also occur in dev or test, instead of leaving them out."""
    gold: Path | None = None
    """Gold annotation on which each segmenter's accuracy is measured for the report. Nothing learns
    from it."""
    encoding: str = "utf-8"
    """The encoding of all text files that have no byte order mark."""

    @pydantic.field_validator(TEST, mode="before")
    @classmethod
    def _name_sets(cls, value: Any) -> Any:
        """A test set that the file gives no name is called after its files, or else `test`."""
        if isinstance(value, dict) and not value.keys() & TextFiles.model_fields.keys():
            return value
        texts = value if isinstance(value, list) else [value]
        named = {Path(text).name if isinstance(text, str) else TEST: text for text in texts}
        if len(named) < len(texts):
            raise ValueError('two sets have one name. Write { news = "a/test", talks = "b/test" }')
        return named

    @pydantic.model_validator(mode="after")
    def _keeps_own_names(self) -> Self:
        check_distinct([*self.test, *[JOINED] * self.join_tests], "test sets")
        for name, texts in ((TRAIN, self.train), (DEV, self.dev)):
            if name in self.test and [self.test[name]] != texts:
                raise ValueError(f'no other set can be called {name}. Write test = {{ x = "..." }}')
        return self
