"""Stages that make a model."""

from pathlib import Path
from typing import TYPE_CHECKING

from segkit.experiment.context import Context
from segkit.experiment.stage import Stage, stage
from segkit.experiment.stages.segmenting import Fit, Segment
from segkit.experiment.stages.texts import TextStage
from segkit.memory import PROGRAM_BYTES
from segkit.translation.needs import Needs
from segkit.translation.settings import (
    TargetSettings,
    TrainingSettings,
)

if TYPE_CHECKING:
    from segkit.translation.encoded_text import EncodedText
    from segkit.translation.model import TranslationModel
    from segkit_decoder.resources import Resources

MODEL = "model"
_SEARCH_BYTES = 500_000_000
"""For the options and the n-best lists of a usual dev set."""


@stage
class Prepare(Stage):
    """The target side, which all systems with the same target settings share."""

    text: Segment
    lm_text: Segment | None
    further: Segment | None
    settings: TargetSettings

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.encoded_text import Encoder
        from segkit.translation.target import prepare_target

        preprocessor = self.text.segmenter.open(context)
        encoder = Encoder(is_target=True, masks_digits=self.settings.mask_digits)

        def encoded(text: Segment) -> "EncodedText":
            return encoder.of_segmented(text.batches(context), preprocessor)

        side = prepare_target(
            encoded(self.text),
            preprocessor,
            self.settings,
            _resources(self._needs(context), folder, context),
            lm_text=encoded(self.lm_text) if self.lm_text else None,
            further=encoded(self.further) if self.further else None,
        )
        side.save(folder)

    def memory(self, context: Context) -> int:
        return self._needs(context).memory - PROGRAM_BYTES

    def _needs(self, context: Context) -> Needs:
        """The target side takes most of what the whole training would."""
        texts = filter(None, (self.lm_text or self.text, self.further))
        tokens = sum(text.token_count(context) for text in texts)
        return Needs.of_tokens(
            [tokens], tokens, TrainingSettings(keep_rare=not self.settings.prune)
        )


def _resources(needs: Needs, folder: Path, context: Context) -> "Resources":
    return needs.resources(context.memory, context.threads, folder, context.cluster)


@stage
class ModelStage(Stage):
    """The segmenters in its model are copies from when it ran. Those of this run replace them."""

    @property
    def source_segmenters(self) -> list[Fit]:
        raise NotImplementedError

    @property
    def target_segmenter(self) -> Fit:
        raise NotImplementedError

    def open(self, context: Context) -> "TranslationModel":
        from segkit.translation.model import TranslationModel

        return TranslationModel.with_segmenters(
            context.folder(self) / MODEL,
            [segmenter.open(context) for segmenter in self.source_segmenters],
            self.target_segmenter.open(context),
        )

    def memory_to_translate(self, context: Context) -> int:
        arrays = (context.folder(self) / MODEL).glob("*.npy")
        return _SEARCH_BYTES + sum(file.stat().st_size for file in arrays)

    def segment(self, text: TextStage) -> list[Segment]:
        return [segmenter.segment(text) for segmenter in self.source_segmenters]


@stage
class Train(ModelStage):
    sources: list[Segment]
    target: Prepare
    settings: TrainingSettings

    @property
    def source_segmenters(self) -> list[Fit]:
        return [source.segmenter for source in self.sources]

    @property
    def target_segmenter(self) -> Fit:
        return self.target.text.segmenter

    def run(self, folder: Path, context: Context) -> None:
        self.trained(folder, context).save(folder / MODEL)

    def memory(self, context: Context) -> int:
        return self._needs(context).memory - PROGRAM_BYTES

    def guessed_needs(self, context: Context) -> Needs:
        """From the sizes of its two texts, before they are segmented."""
        texts = self.sources[0].text, self.target.text.text
        source, target = (text.file(context).stat().st_size for text in texts)
        return Needs.of_bytes(source, target, self.settings)

    def _needs(self, context: Context) -> Needs:
        sources = [source.token_count(context) for source in self.sources]
        return Needs.of_tokens(sources, self.target.text.token_count(context), self.settings)

    def trained(self, folder: Path, context: Context) -> "TranslationModel":
        from segkit.translation.encoded_text import Encoder
        from segkit.translation.target import TargetSide
        from segkit.translation.training import train_model

        resources = _resources(self._needs(context), folder, context)
        preprocessors = [segmenter.open(context) for segmenter in self.source_segmenters]
        encoder = Encoder(is_target=False, masks_digits=self.settings.mask_digits)
        texts = [
            encoder.of_segmented(source.batches(context), preprocessor)
            for source, preprocessor in zip(self.sources, preprocessors, strict=True)
        ]
        target = TargetSide.load(context.folder(self.target), self.target_segmenter.open(context))
        return train_model(texts, preprocessors, target, self.settings, resources)


@stage
class JoinTables(ModelStage):
    first: ModelStage
    second: ModelStage

    @property
    def source_segmenters(self) -> list[Fit]:
        return self.first.source_segmenters

    @property
    def target_segmenter(self) -> Fit:
        return self.second.target_segmenter

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.bridging import join_through_bridge

        join_through_bridge(self.first.open(context), self.second.open(context)).save(
            folder / MODEL
        )
