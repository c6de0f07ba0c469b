"""One training outside an experiment, from lines to a model, within its memory."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from segkit.alignment.links import Side, read_links
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.decoding import read_bytes
from segkit.text.paths import is_path
from segkit.text.reader import Source, byte_size
from segkit.text.structured.formats import has_structured_ending
from segkit.translation.encoded_text import EncodedText, Encoder
from segkit.translation.model import TranslationModel
from segkit.translation.needs import Needs
from segkit.translation.settings import TrainingSettings
from segkit.translation.target import prepare_target
from segkit.translation.training import train_model
from segkit_decoder.resources import Resources
from segkit_decoder.sentences import Links

_MEMORY_PER_BYTE_READ = 6


@dataclass
class TrainingJob:
    """It has two steps, so that the lines' memory is free again when the second begins."""

    sources: Sequence[Preprocessor]
    speller: Preprocessor
    settings: TrainingSettings
    memory: int
    threads: int | None
    folder: Path | None
    """For what does not fit in memory."""
    _texts: list[EncodedText] = field(default_factory=list)
    _target_texts: dict[str, EncodedText] = field(default_factory=dict)
    """The "target", and any "further" text. They are taken out when used, to free their memory."""
    _links: Links | None = None

    @property
    def largest_text(self) -> float:
        """In bytes. It stops an endless pipe, which cannot be measured first."""
        return self.memory / _MEMORY_PER_BYTE_READ

    def check_sizes(self, source: Source, targets: Sequence[Source]) -> None:
        """Refuse files that are too large, before they are read into memory."""
        self._resources(Needs.of_bytes(_size(source), sum(map(_size, targets)), self.settings))

    def encode(
        self,
        source: list[str],
        target: list[str],
        further: list[str],
        alignment: Source | None,
        encoding: str,
        seed: int,
    ) -> None:
        """Train the segmenters, and turn the lines into arrays."""
        sizes = byte_size(source), byte_size(target) + byte_size(further)
        resources = self._resources(Needs.of_bytes(*sizes, self.settings))
        first, speller = self.sources[0], self.speller
        for own in self.sources:
            own.letters = first.letters  # The paths of a lattice go through the same words.
            own.fit(source, translation=target, seed=seed)
        speller.fit(target, translation=source, seed=seed)
        of_source = Encoder(is_target=False, masks_digits=self.settings.mask_digits)
        of_target = Encoder(is_target=True, masks_digits=self.settings.mask_digits)
        if alignment is None:
            self._texts = [of_source.of_lines(source, own, resources) for own in self.sources]
            self._target_texts["target"] = of_target.of_lines(target, speller, resources)
        else:
            left = Side(source, first.apply(source), first)
            right = Side(target, speller.apply_reversibly(target), speller)
            self._links = read_links(alignment, encoding, left, right)
            self._texts = [of_source.of_segmented([left.text], first)]
            self._target_texts["target"] = of_target.of_segmented([right.text], speller)
        if further:
            self._target_texts["further"] = of_target.of_lines(further, speller, resources)

    def train(self) -> TranslationModel:
        sources = [text.size for text in self._texts]
        target = sum(text.size for text in self._target_texts.values())
        resources = self._resources(Needs.of_tokens(sources, target, self.settings))
        side = prepare_target(
            self._target_texts.pop("target"),
            self.speller,
            self.settings.target_settings,
            resources,
            further=self._target_texts.pop("further", None),
        )
        return train_model(self._texts, self.sources, side, self.settings, resources, self._links)

    def _resources(self, needs: Needs) -> Resources:
        return needs.resources(self.memory, self.threads, self.folder)


def _size(source: Source) -> int:
    """Of a plain file after decompressing. Other text is measured once it is read."""
    if is_path(source) and os.path.isfile(source) and not has_structured_ending(str(source)):  # noqa: PTH113
        return sum(map(len, read_bytes(source, math.inf)))
    return 0
