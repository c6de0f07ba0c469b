"""Stages that tune a system and translate with it."""

from pathlib import Path
from typing import TYPE_CHECKING

from segkit.experiment.context import Context
from segkit.experiment.stage import ENGINE_CODE, PLUGIN_CODE, Stage, stage
from segkit.experiment.stages.segmenting import Fit, Segment
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.experiment.stages.training import ModelStage, Train
from segkit.storage.files import read_json, write_json, write_packed_json
from segkit.translation.settings import (
    WEIGHTS_FILE,
    TuningSettings,
)

if TYPE_CHECKING:
    from segkit.translation.dev_set import DevSet

N_BEST = "n-best.json.zst"
_TRIAL_BEAM, _TRIAL_LINES = 10, 170


@stage
class TryOut(Train, TextStage):
    """Trains, tunes briefly on some lines of dev, and keeps only a quick translation of dev."""

    code = (*ENGINE_CODE, *PLUGIN_CODE, Train.__module__)
    dev: list[Segment]
    references: list[Segment]
    tuning: TuningSettings

    def run(self, folder: Path, context: Context) -> None:
        from segkit.translation.tuning import tune_model

        model, dev = self.trained(folder, context), _dev_set(self.dev, self.references, context)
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
class Tune(Stage):
    model: ModelStage
    sources: list[Segment]
    references: list[Segment]
    settings: TuningSettings
    seed: int

    def memory(self, context: Context) -> int:
        return self.model.memory_to_translate(context)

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

    def memory(self, context: Context) -> int:
        return self.model.memory_to_translate(context)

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
            write_packed_json(
                folder / N_BEST, [[(one.text, one.score) for one in found] for found in lists]
            )
