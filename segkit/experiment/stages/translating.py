"""Stages that train a system, tune it and translate with it."""

from pathlib import Path
from typing import TYPE_CHECKING

from segkit.experiment.context import Context
from segkit.experiment.stage import ENGINE_CODE, PLUGIN_CODE, Stage, stage
from segkit.experiment.stages.segmenting import Fit, Segment
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.storage.files import read_json, write_json
from segkit.translation.settings import (
    WEIGHTS_FILE,
    TargetSettings,
    TrainingSettings,
    TuningSettings,
)

if TYPE_CHECKING:
    from segkit.translation.model import TranslationModel

MODEL, N_BEST = "model", "n-best.json"


@stage
class Prepare(Stage):
    """The target side, which all systems with the same target settings share."""

    text: Segment
    lm_text: Segment | None
    further: Segment | None
    settings: TargetSettings

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.target import prepare_target

        side = prepare_target(
            self.text.load(context),
            self.text.segmenter.open(context),
            self.settings,
            lm_text=self.lm_text.load(context) if self.lm_text else None,
            further=self.further.load(context) if self.further else None,
            threads=context.threads,
        )
        side.save(folder)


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
        from segkit.translation.target import TargetSide
        from segkit.translation.training import train_model

        model = train_model(
            [source.load(context) for source in self.sources],
            [segmenter.open(context) for segmenter in self.source_segmenters],
            TargetSide.load(context.folder(self.target), self.target_segmenter.open(context)),
            self.settings,
            threads=context.threads,
        )
        model.save(folder / MODEL)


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


@stage
class Tune(Stage):
    model: ModelStage
    sources: list[Segment]
    references: list[Segment]
    settings: TuningSettings
    seed: int

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.dev_set import DevSet
        from segkit.translation.tuning import tune_model

        sources = [source.load(context) for source in self.sources]
        dev = DevSet(
            sources,
            [reference.load(context) for reference in self.references],
            self.sources[0].text.name,
            [reference.text.name for reference in self.references],
            range(len(sources[0].words)),
        )
        model = self.model.open(context)
        tuned = tune_model(model, dev, self.settings, seed=self.seed, threads=context.threads)
        write_json(folder / WEIGHTS_FILE, tuned.weights)


@stage
class Translate(TextStage):
    code = (*ENGINE_CODE, *PLUGIN_CODE)
    model: ModelStage
    weights: Tune | None
    sources: list[Segment]
    joiner: Fit
    """The model's target segmenter, whose rules for joining tokens shape the output."""
    n_best: int

    @property
    def always_runs(self) -> bool:
        return self.joiner.always_runs

    def run(self, folder: Path, context: Context) -> None:
        model = self.model.open(context)
        if self.weights:
            model.weights = read_json(context.folder(self.weights) / WEIGHTS_FILE)
        texts = [source.load(context) for source in self.sources]
        lists = model.n_best_of_segmented(
            texts, self.sources[0].text.name, self.n_best, context.threads
        )
        write_text(folder, (found[0].text for found in lists))
        if self.n_best > 1:
            write_json(
                folder / N_BEST, [[(one.text, one.score) for one in found] for found in lists]
            )
