"""From parallel lines to a translation model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from segkit.alignment.api import align_tokens
from segkit.corpus.cleaning import kept_pairs
from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.vocabulary import Vocabulary
from segkit.translation.encoded_text import EncodedText
from segkit.translation.kinds import AlignedText
from segkit.translation.model import TranslationModel
from segkit.translation.names import fixed_tokens, latin_is_foreign
from segkit.translation.pruning import pruning_of
from segkit.translation.settings import TrainingSettings, source_folders
from segkit.translation.source import SourceSide
from segkit.translation.target import TargetSide
from segkit.translation.training_record import TrainingRecord
from segkit.translation.weights import initial_weights
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.lm.estimate import learn_model
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.resources import Resources
from segkit_decoder.search.problem import NgramModels
from segkit_decoder.sentences import Links, Longs, Sentences, concatenate, frequencies_of

_STREAMS: dict[str, Stream] = {
    "LM0": "words",
    "BilingualLM0": "units",
    "ClassLM0": "classes",
    "LM1": "words",
}


def train_model(
    texts: Sequence[EncodedText],
    preprocessors: Sequence[Preprocessor],
    target: TargetSide,
    settings: TrainingSettings,
    resources: Resources,
    links: Links | None = None,
) -> TranslationModel:
    """`texts` are the source as each preprocessor splits it; several make a lattice system.

    Nothing here is random.
    """
    source = SourceSide(preprocessors, Vocabulary(), settings.mask_digits)
    preset = settings.preset_record
    bitext = _aligned_pairs(texts, source, target, links, settings.kind.symmetrization, resources)
    latin_names = latin_is_foreign(bitext.source.sentences.tokens, source.vocabulary)
    source = replace(source, latin_names=latin_names)
    has_cuts = any(text.has_cuts for text in texts)
    if preset.knows_words and all(own.word_aligned for own in preprocessors) and has_cuts:
        source = source.knowing_words(*texts[0].words, bitext)
    copies = target.speller.vocabulary.encode([source.vocabulary.tokens]).tokens
    fixed = fixed_tokens(source.vocabulary, latin_names, preprocessors[0].tokenized)
    barred = bitext.changed(np.where(fixed, copies, -1))
    barred &= preset.keeps_names
    pruning = pruning_of(len(target.sentences.tokens), settings.prunes)
    pruning = pruning.for_source(len(barred), len(bitext.target.sentences.tokens))
    limits = settings.phrase_length, pruning, settings.distortion_limit
    built = preset.build(AlignedText(bitext, barred, len(preprocessors), *limits, resources))
    del bitext, barred
    models = dict(target.models)
    if built.units is not None:
        models["BilingualLM0"] = learn_model(
            built.units, built.unit_order, built.pruned_units, resources
        )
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
        NgramModels.of([models[name] for name in names]),
        streams,
        target.classes,
        target.joined,
    )
    samples = zip(source_folders(len(texts)), (text.sample for text in texts), strict=True)
    return TranslationModel(
        source,
        target.speller,
        engine,
        weights,
        settings.distortion_limit,
        kind=settings.model,
        record=target.record + TrainingRecord(dict(samples), texts[0].hashes),
    )


def _aligned_pairs(
    texts: Sequence[EncodedText],
    source: SourceSide,
    target: TargetSide,
    links: Links | None,
    heuristic: str,
    resources: Resources,
) -> Bitext:
    """The pairs that pass cleaning. Each stands once for every segmenter, in a row."""
    lengths = [text.tokens.sentences.lengths for text in texts]
    cleanings = [kept_pairs(own, target.sentences.lengths) for own in lengths]
    cleaning = min(cleanings, key=lambda one: one.kept.sum())
    kept = np.flatnonzero(np.logical_and.reduce([one.kept for one in cleanings]))
    if not len(kept):
        raise SegkitError(f"There is nothing to train on. {cleaning} Check the training files.")
    if len(kept) < target.sentences.size:
        logging.getLogger("segkit.training").info(
            "With %s: %s", source.preprocessors[0].name, cleaning
        )
    pairs = (
        _kept_source(texts, kept, source.vocabulary),
        target.sentences.select(np.repeat(kept, len(texts))),
    )
    if links is None:
        vocabularies = source.vocabulary, target.speller.vocabulary
        found = align_tokens(*pairs, *vocabularies, heuristic=heuristic, resources=resources)
        return Bitext(*pairs, found)
    left, right = (
        Sentences(side, links.offsets).select(kept) for side in (links.source, links.target)
    )
    return Bitext(*pairs, Links(left.tokens, right.tokens, left.offsets))


def _kept_source(texts: Sequence[EncodedText], kept: Longs, vocabulary: Vocabulary) -> Sentences:
    """The kept rows of all texts in turn. `vocabulary` gets just the tokens that they use."""
    spelled = Vocabulary()
    versions = concatenate([text.tokens.added_to(spelled) for text in texts])
    rows = kept[:, None] + texts[0].tokens.sentences.size * np.arange(len(texts))
    tokens, offsets = versions.select(rows.ravel())
    vocabulary.add(compress(spelled.tokens, frequencies_of(tokens)))
    return Sentences(vocabulary.encode([spelled.tokens]).tokens[tokens], offsets)
