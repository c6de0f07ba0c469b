"""Reading a translation model from Moses's text formats.

Further target factors become the engine's streams of classes and of units.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from segkit.lm.arpa import read_arpa
from segkit.segmentation.pipeline import Preprocessor
from segkit.storage import formats
from segkit.storage.folders import check_replaceable
from segkit.text.paths import FilePath
from segkit.text.vocabulary import Vocabulary
from segkit.translation.kinds import Weights
from segkit.translation.model import TranslationModel
from segkit.translation.moses.ini import (
    ESCAPES,
    PLAIN_FEATURES,
    REORDERING,
    TABLE,
    Feature,
    Ini,
)
from segkit.translation.moses.tables import PairTable, read_table
from segkit.translation.source import SourceSide
from segkit.translation.speller import Speller
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.lm.ngrams import Ngrams
from segkit_decoder.lm.tables import up_to_order
from segkit_decoder.parallel import thread_count
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.problem import REORDERING_FEATURES, NgramModels
from segkit_decoder.sentences import Ints, Sentences, Slices, from_rows

_ESCAPED = re.compile("|".join(ESCAPES.values()))
_PLAIN = {escape: character for character, escape in ESCAPES.items()}


def moses_import(
    ini: FilePath, output: FilePath | None = None, *, threads: int | None = None
) -> TranslationModel:
    """Read a Moses model, and save it to `output` if that is given. It takes tokenized text."""
    config = Ini(Path(ini, "moses.ini") if Path(ini).is_dir() else Path(ini))
    if output is not None:
        check_replaceable(output, formats.TRANSLATION_MODEL)
    source, factors = Vocabulary(), [Vocabulary() for _ in config.target_factors]
    with ThreadPoolExecutor(thread_count(threads)) as pool:
        entries = pool.submit(_read_phrases, config, source, factors)
        orientations = [
            pool.submit(read_table, config.file(feature), REORDERING_FEATURES, ())
            for feature in config.of_kind(REORDERING)
        ]
        ngram_files = [pool.submit(_read_ngrams, config, one) for one in config.language_models]
        table, streams, classes = _table(config, entries.result(), orientations)
    models, read = [], list[Stream]()
    for feature, file in zip(config.language_models, ngram_files, strict=True):
        factor, (ngrams, own) = int(feature.keys.get("factor", 0)), file.result()
        models.append(compile_model(ngrams._replace(word=factors[factor].merge(own)[ngrams.word])))
        read.append(streams[factor])
    if not config.language_models:  # The search wants one; its weight is 0.
        models, read = [compile_model(estimate(from_rows([[]]), 1))], ["words"]
    plain = Preprocessor("tok", tokenized=True)
    model = TranslationModel(
        SourceSide([plain], source),
        Speller(plain, factors[0], None),
        Engine(table, NgramModels.of(models), tuple(read), classes),
        _imported_weights(config),
        config.distortion_limit,
        config.table_limit or int(np.diff(table.groups).max()),
    )
    if output is not None:
        model.save(output)
    return model


def _unescaper(config: Ini) -> Callable[[str], str]:
    return (lambda word: _ESCAPED.sub(lambda one: _PLAIN[one[0]], word)) if config.escaped else str


def _read_ngrams(config: Ini, feature: Feature) -> tuple[Ngrams, Vocabulary]:
    vocabulary = Vocabulary()
    ngrams = read_arpa(config.file(feature), vocabulary, _unescaper(config))
    return up_to_order(ngrams, feature.order) if feature.order else ngrams, vocabulary


def _read_phrases(config: Ini, source: Vocabulary, factors: list[Vocabulary]) -> PairTable:
    [feature], unescape = config.of_kind(TABLE), _unescaper(config)

    def identify(vocabulary: Vocabulary, factor: int, count: int, word: str) -> int:
        parts = word.split("|") if count > 1 else [word]
        if len(parts) != count:
            raise config.error(f"{feature.name} has {count} factors, but {word} has not")
        return vocabulary.number(unescape(parts[factor]))

    identifiers = [partial(identify, source, 0, 1)]
    identifiers += [partial(identify, own, at, len(factors)) for at, own in enumerate(factors)]
    return read_table(config.file(feature), len(feature.weights), identifiers)


def _table(
    config: Ini, entries: PairTable, orientations: Sequence[Future[PairTable]]
) -> tuple[Table, list[Stream], Ints]:
    """The options, the stream that holds each target factor, and the words' classes."""
    sources, *targets = entries.phrases
    rows = np.arange(sources.size, dtype=np.int32)
    trie, groups, order = index_options(sources, rows, entries.scores[:, 0], sources.size)
    words, *further = (factor.select(order) for factor in targets)
    streams, classes, units = _further_streams(config, words, further)
    reordering = np.zeros((sources.size, REORDERING_FEATURES), np.float32)
    for lexicalized in orientations:
        reordering = lexicalized.result().scores_for(entries)[order]
    table = Table(trie, groups, entries.scores[order], reordering, *map(Slices.of, (words, units)))
    return table, streams, classes


def _further_streams(
    config: Ini, words: Sentences, factors: list[Sentences]
) -> tuple[list[Stream], Ints, Sentences]:
    """The engine has room for one factor of any kind, and one that follows from the word."""
    streams: list[Stream] = ["words"]
    classes, units = np.zeros(0, np.int32), from_rows([])
    for factor in factors:
        by_word = np.zeros(words.tokens.max(initial=0) + 1, np.int32)
        by_word[words.tokens] = factor.tokens
        if "classes" not in streams and (by_word[words.tokens] == factor.tokens).all():
            streams, classes = [*streams, "classes"], by_word
        elif "units" not in streams:
            streams, units = [*streams, "units"], factor
        else:
            raise config.error("segkit does not support two factors that the word does not decide")
    return streams, classes, units


def _imported_weights(config: Ini) -> Weights:
    """In the engine's order. A feature that the model lacks has weight 0."""
    given = {feature.kind: feature.weights for feature in config.features}
    models = [feature.weights for feature in config.language_models] or [[0.0]]
    return {
        "TranslationModel0": given[TABLE],
        **{f"{kind}0": given.get(kind, [0.0]) for kind in PLAIN_FEATURES},
        f"{REORDERING}0": given.get(REORDERING, [0.0] * REORDERING_FEATURES),
        **{f"LM{number}": weights for number, weights in enumerate(models)},
    }
