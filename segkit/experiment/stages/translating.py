"""Stages that train a system, tune it and translate with it."""

from dataclasses import replace
from pathlib import Path

from segkit.experiment.context import Context
from segkit.experiment.stages import MODEL, N_BEST
from segkit.experiment.stages.texts import text_of, write_text
from segkit.storage import read_json, write_json
from segkit.translation.bridging import join_through_bridge
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TrainingSettings, TuningSettings
from segkit.translation.target import TargetSide, prepare_target
from segkit.translation.training import train_model
from segkit.translation.tuning import tune_model
from segkit.translation.weights import WEIGHTS_FILE


def prepare(
    folder: Path,
    context: Context,
    segmenter: Path,
    text: Path,
    lm_text: Path | None,
    settings: TrainingSettings,
    encoding: str,
) -> None:
    """The target side, which all systems with the same target settings share."""
    lm_lines = text_of(lm_text) if lm_text else None
    preprocessor = context.open(segmenter)
    side = prepare_target(
        text_of(text), preprocessor, settings, context.threads, encoding, lm_lines
    )
    side.save(folder / MODEL)


def train(
    folder: Path,
    context: Context,
    segmenters: list[Path],
    text: Path,
    target: Path,
    settings: TrainingSettings,
) -> None:
    sources = list(map(context.open, segmenters))
    side = TargetSide.load(target / MODEL, context.plugins)
    model = train_model(text_of(text), sources, side, settings, threads=context.threads)
    model.save(folder / MODEL)


def _open(context: Context, model: Path, segmenters: list[Path]) -> TranslationModel:
    """The model, with segmenters that know the experiment's folder and this stage's threads."""
    programs = context.programs[segmenters[0].name]
    opened = TranslationModel.load(model / MODEL, context.plugins, programs)
    opened.source = replace(opened.source, preprocessors=list(map(context.open, segmenters)))
    return opened


def join_tables(
    folder: Path, context: Context, first: Path, segmenters: list[Path], second: Path
) -> None:
    onward = TranslationModel.load(second / MODEL, context.plugins)
    join_through_bridge(_open(context, first, segmenters), onward).save(folder / MODEL)


def tune(
    folder: Path,
    context: Context,
    model: Path,
    segmenters: list[Path],
    text: Path,
    references: list[Path],
    settings: TuningSettings,
    seed: int,
) -> None:
    dev = text_of(text), list(map(text_of, references))
    opened = _open(context, model, segmenters)
    tuned = tune_model(opened, *dev, settings, seed=seed, threads=context.threads)
    write_json(folder / WEIGHTS_FILE, tuned.weights)


def translate(
    folder: Path,
    context: Context,
    model: Path,
    segmenters: list[Path],
    weights: Path | None,
    text: Path,
    n_best: int,
) -> None:
    tuned = read_json(weights / WEIGHTS_FILE) if weights else None
    opened = _open(context, model, segmenters)
    lists = opened.n_best(text_of(text), n_best, weights=tuned, threads=context.threads)
    write_text(folder, (found[0].text for found in lists))
    if n_best > 1:
        write_json(folder / N_BEST, [[(one.text, one.score) for one in found] for found in lists])
