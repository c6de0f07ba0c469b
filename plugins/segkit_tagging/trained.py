"""What all segmenters that learn from a treebank keep: a format version, and the words they saw."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

import segkit

PADT_CREDIT = (
    "Arabic model: trained on UD Arabic-PADT (Charles University; Smrž, Hajič, Zeman and others), "
    "CC BY-NC-SA 3.0, for non-commercial use only."
)
_FORMAT = segkit.Format("tagger", 1)


class Trained(segkit.Segmenter):
    """A subclass extends `fit`, `save` and `load`."""

    learns_from: ClassVar[tuple[Literal["text", "gold"], ...]] = ("gold",)

    _seen: Any
    """The sorted keys of the gold's words."""

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        if data.gold:
            forms = {word.form for sentence in data.gold for word in sentence}
            self._seen = _short_keys(list(forms))
            self._seen.sort()
        return {}

    def knows(self, words: Sequence[str]) -> list[bool]:
        from segkit_tagging.text import find

        return list((find(self._seen, _short_keys(words)) >= 0).tolist())

    def save(self, folder: Path) -> None:
        (folder / "format").write_text(f"{_FORMAT.version}\n")
        segkit.save_arrays(folder, {"seen": self._seen})

    def load(self, folder: Path) -> None:
        from segkit.toolkit import load_checked

        _FORMAT.check_version(int((folder / "format").read_text()), folder)
        (self._seen,) = load_checked(folder, seen="int32 word")


def _short_keys(words: Sequence[str]) -> Any:
    from segkit_tagging.text import word_keys

    return word_keys(list(map(segkit.normalize, words))).astype("i4")
