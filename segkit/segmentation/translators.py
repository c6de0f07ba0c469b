"""The base class of the toolkits that plugins offer in place of segkit's own engine."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

import pydantic


class TrainingFiles(NamedTuple):
    """Segmented text in UTF-8: a sentence on each line, and a space between tokens."""

    source: Path
    target: Path
    dev_source: Path | None
    dev_target: Path | None
    """None where the experiment has no dev set."""


class Translator(pydantic.BaseModel):
    """Set `name`, and write `train` and `translate`. Annotated attributes are its options."""

    model_config = pydantic.ConfigDict(extra="forbid", defer_build=True)

    name: ClassVar[str]
    """What an experiment's key `translator` calls it."""

    seed: int = pydantic.Field(0, exclude=True)
    """The run's seed, which the framework sets."""
    threads: int = pydantic.Field(1, exclude=True)
    """How many threads it may use, which the framework sets."""
    base_folder: Path = pydantic.Field(Path(), exclude=True)
    """The folder where the user's relative paths start, which the framework sets."""

    def inputs(self) -> list[Path]:
        """Files beside its own code that decide its result. A change in one trains it again.

        The default is the files that its options name.
        """
        return [
            self.base_folder / value
            for _, value in self
            if isinstance(value, Path) and (self.base_folder / value).is_file()
        ]

    def train(self, files: TrainingFiles, folder: Path) -> None:
        """Write a model into the empty `folder`, which may be moved afterwards."""
        raise NotImplementedError

    def translate(
        self, folder: Path, lines: Sequence[str], n_best: int
    ) -> Sequence[str | Sequence[tuple[str, float]]]:
        """For each line, its translation, or up to `n_best` of them with scores, the best first.

        A translation with a score is a pair of text and number. No line is blank.
        """
        raise NotImplementedError
