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
    from segkit.translation.dev_set import DevSet
    from segkit.translation.model import TranslationModel

MODEL, N_BEST = "model", "n-best.json"
_TRIAL_BEAM, _TRIAL_LINES = 10, 170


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
        self.trained(context).save(folder / MODEL)

    def trained(self, context: Context) -> "TranslationModel":
        from segkit.translation.target import TargetSide
        from segkit.translation.training import train_model

        return train_model(
            [source.load(context) for source in self.sources],
            [segmenter.open(context) for segmenter in self.source_segmenters],
            TargetSide.load(context.folder(self.target), self.target_segmenter.open(context)),
            self.settings,
            threads=context.threads,
        )


@stage
class TryOut(Train, TextStage):
    """Trains, tunes briefly on some lines of dev, and keeps only a quick translation of dev."""

    code = (*ENGINE_CODE, *PLUGIN_CODE)
    dev: list[Segment]
    references: list[Segment]
    tuning: TuningSettings

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.tuning import tune_model

        model, dev = self.trained(context), _dev_set(self.dev, self.references, context)
        sample = dev.select(dev.rows[:: -(-len(dev.rows) // _TRIAL_LINES)])
        model.weights = tune_model(model, sample, self.tuning, threads=context.threads).weights
        lists = model.n_best_of_segmented(
            dev.sources, dev.source_name, 1, context.threads, _TRIAL_BEAM
        )
        write_text(folder, (found[0].text for found in lists))


def _dev_set(sources: list[Segment], references: list[Segment], context: Context) -> "DevSet":
    from segkit.translation.dev_set import DevSet

    texts = [source.load(context) for source in sources]
    return DevSet(
        texts,
        [reference.load(context) for reference in references],
        sources[0].text.name,
        [reference.text.name for reference in references],
        range(len(texts[0].words)),
    )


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
        from segkit.translation.tuning import tune_model

        model, dev = self.model.open(context), _dev_set(self.sources, self.references, context)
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
