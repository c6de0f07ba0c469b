"""The kinds of thing that segkit stores, each with its format version."""

from typing import NamedTuple

from segkit.errors import SegkitError


class Format(NamedTuple):
    """A stored model's format. Its `check_version` refuses a model from a later release."""

    kind: str
    version: int
    """The one that is written. All earlier ones are read too."""
    unchecked: tuple[str, ...] = ()
    """Patterns for a folder's entries that users may edit, or that have checksums of their own."""
    keeps_edits: bool = False
    """Whether the folder is there to be worked on, so that an edited one is never replaced."""

    def check_version(self, found: int, name: object) -> None:
        if found > self.version:
            raise SegkitError(
                f"{name} has format {found}, and this segkit reads up to {self.version}. "
                "Upgrade segkit."
            )


FIRST_WITH_CHECKSUMS = 2

TRANSLATION_MODEL = Format("translation model", 4, ("weights.json", "source-[0-9]*", "target"))
COMBINED_MODEL = Format("combined model", 1)
CASCADE = Format("cascade", 1)
SEGMENTER = Format("segmenter", 2)
ALIGNER = Format("aligner", 2)
LANGUAGE_MODEL = Format("language model", 1)
COMBINATION_WEIGHTS = Format("combination weights", 3)
EXPERIMENT_FILE = Format("experiment file", 1)
EXPERIMENT_FOLDER = Format("experiment", 2)
RESULTS = Format("experiment results", 1)
RATING_STUDY = Format("rating study", 2, ("sheets",))
CLEANED_CORPUS = Format("cleaned corpus", 2, keeps_edits=True)
MOSES_EXPORT = Format("export to Moses", 2, keeps_edits=True)
STAGE = Format("stage", 2)
