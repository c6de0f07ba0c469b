"""`train` and `tune`, as the commands of those names."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from segkit.corpus.belonging import NamedText, check_belonging
from segkit.errors import SegkitError
from segkit.memory import Memory, allowed_memory
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles, plugin_list
from segkit.segmentation.spec import Spec, lattice_members
from segkit.settings import takes, validated
from segkit.storage import formats
from segkit.storage.files import write_json
from segkit.storage.folders import check_replaceable
from segkit.text.language import language_of, possible_scripts, written_code
from segkit.text.paths import FilePath, source_name
from segkit.text.reader import Source, read_lines, read_sides
from segkit.text.scripts import lacks_scripts
from segkit.text.structured.fields import in_role
from segkit.translation.base import Model
from segkit.translation.model import TranslationModel
from segkit.translation.settings import (
    WEIGHTS_FILE,
    TrainingSettings,
    TuningSettings,
    check_token_counts,
)


@takes(TrainingSettings)
def train(
    source: Source,
    target: Source,
    output: FilePath | None = None,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    segmenter: Spec = "tok",
    target_segmenter: Spec = "tok",
    lattice: Sequence[Spec] = (),
    options: Mapping[str, Any] | None = None,
    target_options: Mapping[str, Any] | None = None,
    alignment: Source | None = None,
    tokenized: bool = False,
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
    memory: Memory = None,
    **settings: Any,
) -> TranslationModel:
    """Train a model on parallel text, and save it to `output` if that is given.

    `options` go to the source segmenter. `lattice` names further source segmenters, whose
    segmentations are searched together with its own. `memory` is a size such as "3G".
    """
    from segkit.translation.training_job import TrainingJob

    training = validated(TrainingSettings, settings)
    segmenter, *lattice = [*lattice_members(segmenter), *lattice]
    if output is not None:
        check_replaceable(output, formats.TRANSLATION_MODEL)
    if lattice and alignment is not None:
        raise SegkitError("Given links fit one segmentation. Leave out the lattice or the links.")
    shared: dict[str, Any] = {
        "plugins": plugin_list(plugins),
        "tokenized": tokenized,
        "threads": threads,
    }
    lang = language_of(source, source_lang)
    sources = [Preprocessor(segmenter, lang, options=options, **shared)]
    sources += [Preprocessor(further, lang, **shared) for further in lattice]
    for preprocessor in sources:
        preprocessor.check(in_lattice=bool(lattice))
    lang = language_of(target, target_lang)
    speller = Preprocessor(target_segmenter, lang, options=target_options, **shared)
    speller.check(target=True)
    codes = written_code(source, source_lang), written_code(target, target_lang)
    folder = None if output is None else _existing_parent(Path(output))
    job = TrainingJob(sources, speller, training, allowed_memory(memory), threads, folder)
    further = [in_role(path, None, lang) for path in training.lm.text]
    job.check_sizes(source, [target, *further])
    source_lines, target_lines = _read_checked(source, [target], codes, encoding, job.largest_text)
    further_lines = [
        line for path in further for line in read_lines(path, encoding, limit=job.largest_text)
    ]
    job.encode(source_lines, target_lines, further_lines, alignment, encoding, seed)
    del source_lines, target_lines, further_lines
    trained = job.train()
    if output is not None:
        trained.save(output)
    return trained


def _existing_parent(path: Path) -> Path:
    return next(parent for parent in path.resolve().parents if parent.is_dir())


def _read_checked(
    source: Source,
    references: Sequence[Source],
    codes: Sequence[str | None],
    encoding: str,
    limit: float | None = None,
) -> list[list[str]]:
    """The lines of a source and its references, if they belong together and to these languages."""
    lines, *translations = read_sides(source, references, codes, encoding, limit)
    check_belonging(
        sources=[NamedText(source_name(source), lines, codes[0])],
        references=[
            NamedText(source_name(reference), translation, codes[1])
            for reference, translation in zip(references, translations, strict=True)
        ],
    )
    return [lines, *translations]


@takes(TuningSettings)
def tune(
    model: FilePath | TranslationModel,
    source: Source,
    *references: Source,
    keep_overlap: bool = False,
    plugins: PluginFiles = None,
    options: Mapping[str, Any] | None = None,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
    **settings: Any,
) -> float:
    """Replace the model's weights, in its folder if given one. Returns the score on dev.

    Lines that the model was trained on are left out, unless `keep_overlap` is set.
    """
    from segkit.translation.dev_set import DevSet, without_trained_lines
    from segkit.translation.tuning import tune_model

    tuning = validated(TuningSettings, settings)
    if not references:
        raise SegkitError("Tuning needs at least one reference translation of the dev set.")
    opened = open_system(model, plugins, options)
    speller = opened.target.preprocessor
    codes = [
        _code_as_trained(opened.source.preprocessors[0].lang, opened.source.vocabulary.tokens),
        _code_as_trained(speller.lang, opened.target.vocabulary.tokens),
    ]
    lines, *translations = _read_checked(source, references, codes, encoding)
    dev = DevSet(
        opened.source.segment(lines),
        list(map(speller.apply_reversibly, translations)),
        source_name(source),
        list(map(source_name, references)),
        range(len(lines)),
    )
    check_token_counts(dev.sources[0].tokens, dev.source_name)
    if not keep_overlap:
        dev = without_trained_lines(dev, opened)
    tuned = tune_model(opened, dev, tuning, seed=seed, threads=threads)
    opened.weights = tuned.weights
    if not isinstance(model, TranslationModel):
        write_json(Path(model, WEIGHTS_FILE), tuned.weights)
    logging.getLogger("segkit").info("Tuned to %s %.2f on dev.", tuning.metric, tuned.score)
    return tuned.score


def open_system(
    model: FilePath | Model, plugins: PluginFiles, options: Mapping[str, Any] | None
) -> TranslationModel:
    """A single system, from its folder unless it is open already."""
    if isinstance(model, TranslationModel):
        return model
    if isinstance(model, Model):
        raise SegkitError("This needs a single system, not a combination or a cascade.")
    return TranslationModel.load(model, plugins, options)


def _code_as_trained(lang: str | None, vocabulary: Sequence[str]) -> str | None:
    """The language whose script a text must be in: none, if the model was trained on another."""
    return None if lang and lacks_scripts(vocabulary, possible_scripts(lang)) else lang
