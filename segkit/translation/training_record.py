"""What a model remembers of its training text, to guard against later mistakes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pydantic
from numpy.typing import NDArray

from segkit.corpus.overlap import sentence_hashes
from segkit.segmentation.sample import Sample
from segkit.segmentation.segmented_text import SegmentedText
from segkit.storage.files import damaged, load_arrays, save_arrays
from segkit_decoder.sentences import Flags

_SAMPLES, _SENTENCES = "samples.json", "sentences"
_SAMPLES_BY_FOLDER = pydantic.TypeAdapter(dict[str, Sample])


@dataclass(frozen=True)
class TrainingRecord:
    """A model of format 1, or one from Moses, has an empty record."""

    samples: dict[str, Sample] = field(default_factory=dict)
    """By the folder of the segmenter that made them."""
    sentences: NDArray[np.uint64] = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Hashes of the sentences of both sides."""

    def __add__(self, other: "TrainingRecord") -> "TrainingRecord":
        sentences = np.union1d(self.sentences, other.sentences)
        return TrainingRecord(self.samples | other.samples, sentences)

    def knows(self, text: SegmentedText) -> Flags:
        """For each sentence, whether the model was trained on it."""
        return np.isin(np.array(sentence_hashes(text.words), np.uint64), self.sentences)

    def save(self, folder: Path) -> None:
        (folder / _SAMPLES).write_bytes(_SAMPLES_BY_FOLDER.dump_json(self.samples, warnings=False))
        save_arrays(folder, {_SENTENCES: self.sentences})

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / _SAMPLES).exists():
            return cls()
        try:
            samples = _SAMPLES_BY_FOLDER.validate_json((folder / _SAMPLES).read_bytes())
        except pydantic.ValidationError as error:
            raise damaged(folder / _SAMPLES, "no samples") from error
        return cls(samples, *load_arrays(folder, _SENTENCES))
