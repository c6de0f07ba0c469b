"""From parallel lines to a translation model."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segkit.corpus.cleaning import kept_pairs
from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.reader import Source
from segkit.text.vocabulary import Vocabulary
from segkit.translation.alignment import align_tokens
from segkit.translation.builders import BUILDERS, AlignedText
from segkit.translation.links import read_links
from segkit.translation.model import TranslationModel
from segkit.translation.names import fixed_tokens, latin_is_foreign
from segkit.translation.settings import TrainingSettings
from segkit.translation.source import SourceSide
from segkit.translation.target import TargetSide
from segkit.translation.weights import initial_weights
from segkit_decoder.engine import Engine, Stream, join_models
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.sentences import Links, Sentences, concatenate

_STREAMS: dict[str, Stream] = {
    "LM0": "words",
    "BilingualLM0": "units",
    "ClassLM0": "classes",
    "LM1": "words",
}


def train_model(
    lines: Sequence[str],
    preprocessors: Preprocessor | Sequence[Preprocessor],
    target: TargetSide,
    settings: TrainingSettings,
    *,
    alignment: Source | None = None,
    threads: int | None = None,
) -> TranslationModel:
    """`preprocessors` must be fitted; several make a lattice system. Nothing here is random."""
    if isinstance(preprocessors, Preprocessor):
        preprocessors = [preprocessors]
    source = SourceSide(preprocessors, Vocabulary(), settings.mask_digits)
    heuristic = "union" if settings.model == "tuple" else "grow-diag-final-and"
    bitext = _aligned_pairs(lines, source, target, alignment, heuristic, threads)
    latin_names = latin_is_foreign(bitext.source.sentences.tokens, source.vocabulary)
    source = replace(source, latin_names=latin_names)
    copies = target.speller.vocabulary.encode([source.vocabulary.tokens]).tokens
    barred = bitext.changed(np.where(fixed_tokens(source.vocabulary, latin_names), copies, -1))
    barred &= settings.preset != "standard"
    text = AlignedText(bitext, barred, len(preprocessors))
    table, own_models = BUILDERS[settings.model](text, settings, threads)
    models = target.models | own_models
    weights = initial_weights(
        settings.model, settings.preset, segmenters=len(preprocessors), further_text="LM1" in models
    )
    names = [name for name in weights if name in models]
    streams = tuple(_STREAMS[name] for name in names)
    engine = Engine(table, join_models([models[name] for name in names]), streams, target.classes)
    limit = settings.distortion_limit
    return TranslationModel(source, target.speller, engine, weights, limit, kind=settings.model)


def _aligned_pairs(
    lines: Sequence[str],
    source: SourceSide,
    target: TargetSide,
    alignment: Source | None,
    heuristic: str,
    threads: int | None,
) -> Bitext:
    """The pairs that pass cleaning. Each stands once for every segmenter, in a row."""
    spelled, copies = Vocabulary(), len(source.preprocessors)
    versions = [
        spelled.encode(list(map(source.masked, preprocessor.tokens(lines))), grow=True)
        for preprocessor in source.preprocessors
    ]
    cleanings = [kept_pairs(version.lengths, target.sentences.lengths) for version in versions]
    cleaning = min(cleanings, key=lambda one: one.kept.sum())
    kept = np.flatnonzero(np.logical_and.reduce([one.kept for one in cleanings]))
    if not len(kept):
        raise SegkitError(f"There is nothing to train on. {cleaning} Check the training files.")
    if len(kept) < len(lines):
        logging.getLogger("segkit").info("With %s: %s", source.preprocessors[0].name, cleaning)
    rows = (kept[:, None] + len(lines) * np.arange(copies)).ravel()
    tokens, offsets = concatenate(versions).select(rows)
    used, inverse = np.unique(tokens, return_inverse=True)
    ids = source.vocabulary.encode([[spelled.tokens[token] for token in used]], grow=True).tokens
    pairs = Sentences(ids[inverse], offsets), target.sentences.select(np.repeat(kept, copies))
    if alignment is None:
        vocabularies = source.vocabulary, target.speller.vocabulary
        return Bitext(
            *pairs, align_tokens(*pairs, *vocabularies, heuristic=heuristic, threads=threads)
        )
    links = read_links(alignment, "utf-8", versions[0].lengths, target.sentences.lengths)
    left, right = (Sentences(side, links.offsets).select(kept) for side in links[:2])
    return Bitext(*pairs, Links(left.tokens, right.tokens, left.offsets))
