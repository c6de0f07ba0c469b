"""From parallel lines to a translation model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from segkit.alignment.api import align_tokens
from segkit.corpus.cleaning import kept_pairs
from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.vocabulary import Vocabulary
from segkit.translation.kinds import AlignedText
from segkit.translation.model import TranslationModel
from segkit.translation.names import fixed_tokens, latin_is_foreign
from segkit.translation.settings import TrainingSettings, source_folders
from segkit.translation.source import SourceSide
from segkit.translation.target import TargetSide
from segkit.translation.training_record import TrainingRecord
from segkit.translation.weights import initial_weights
from segkit_decoder.engine import Engine, Stream, join_models
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.sentences import Links, Sentences, concatenate

_STREAMS: dict[str, Stream] = {
    "LM0": "words",
    "BilingualLM0": "units",
    "ClassLM0": "classes",
    "LM1": "words",
}


def train_model(
    texts: Sequence[SegmentedText],
    preprocessors: Sequence[Preprocessor],
    target: TargetSide,
    settings: TrainingSettings,
    *,
    links: Links | None = None,
    threads: int | None = None,
) -> TranslationModel:
    """`texts` are the source as each preprocessor splits it; several make a lattice system.

    Nothing here is random.
    """
    source = SourceSide(preprocessors, Vocabulary(), settings.mask_digits)
    preset, heuristic = settings.preset_record, settings.kind.symmetrization
    bitext = _aligned_pairs(texts, source, target, links, heuristic, threads)
    latin_names = latin_is_foreign(bitext.source.sentences.tokens, source.vocabulary)
    source = replace(source, latin_names=latin_names)
    if preset.knows_words and all(own.word_aligned for own in preprocessors) and _cuts(texts):
        source = source.knowing_words(texts[0], bitext)
    copies = target.speller.vocabulary.encode([source.vocabulary.tokens]).tokens
    fixed = fixed_tokens(source.vocabulary, latin_names, preprocessors[0].tokenized)
    barred = bitext.changed(np.where(fixed, copies, -1))
    barred &= preset.keeps_names
    limits = settings.phrase_length, settings.distortion_limit
    built = preset.build(AlignedText(bitext, barred, len(preprocessors), *limits, threads))
    models = dict(target.models)
    if built.units is not None:
        models["BilingualLM0"] = compile_model(estimate(built.units, built.unit_order))
    weights = initial_weights(
        preset.weights,
        source.features,
        further_text="LM1" in models,
        joined_words=bool(target.joined.words.size),
    )
    names = [name for name in weights if name in models]
    streams = tuple(_STREAMS[name] for name in names)
    engine = Engine(
        built.table,
        join_models([models[name] for name in names]),
        streams,
        target.classes,
        target.joined,
    )
    record = target.record.with_sentences(texts[0])
    for sample in zip(texts, preprocessors, source_folders(len(texts)), strict=True):
        record += TrainingRecord.of(*sample)
    return TranslationModel(
        source,
        target.speller,
        engine,
        weights,
        settings.distortion_limit,
        kind=settings.model,
        record=record,
    )


def _cuts(texts: Sequence[SegmentedText]) -> bool:
    """Whether any word is in several tokens."""
    lines = chain.from_iterable(text.tokens for text in texts)
    return max(map(len, chain.from_iterable(lines)), default=0) > 1


def _aligned_pairs(
    texts: Sequence[SegmentedText],
    source: SourceSide,
    target: TargetSide,
    links: Links | None,
    heuristic: str,
    threads: int | None,
) -> Bitext:
    """The pairs that pass cleaning. Each stands once for every segmenter, in a row."""
    spelled, copies = Vocabulary(), len(source.preprocessors)
    versions = [
        spelled.encode(list(map(source.masked, preprocessor.engine_tokens(text))), grow=True)
        for preprocessor, text in zip(source.preprocessors, texts, strict=True)
    ]
    cleanings = [kept_pairs(version.lengths, target.sentences.lengths) for version in versions]
    cleaning = min(cleanings, key=lambda one: one.kept.sum())
    kept = np.flatnonzero(np.logical_and.reduce([one.kept for one in cleanings]))
    if not len(kept):
        raise SegkitError(f"There is nothing to train on. {cleaning} Check the training files.")
    if len(kept) < target.sentences.size:
        logging.getLogger("segkit.training").info(
            "With %s: %s", source.preprocessors[0].name, cleaning
        )
    rows = (kept[:, None] + target.sentences.size * np.arange(copies)).ravel()
    tokens, offsets = concatenate(versions).select(rows)
    used, inverse = np.unique(tokens, return_inverse=True)
    ids = source.vocabulary.encode([[spelled.tokens[token] for token in used]], grow=True).tokens
    pairs = Sentences(ids[inverse], offsets), target.sentences.select(np.repeat(kept, copies))
    if links is None:
        vocabularies = source.vocabulary, target.speller.vocabulary
        return Bitext(
            *pairs, align_tokens(*pairs, *vocabularies, heuristic=heuristic, threads=threads)
        )
    left, right = (
        Sentences(side, links.offsets).select(kept) for side in (links.source, links.target)
    )
    return Bitext(*pairs, Links(left.tokens, right.tokens, left.offsets))
