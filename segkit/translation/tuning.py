"""Tunes a translation model's weights on a dev set."""

from functools import partial
from typing import NamedTuple

import numpy as np

from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import References
from segkit.translation.dev_set import DevSet, check_not_swapped, check_translations
from segkit.translation.joined_words import WordJoiner, attachments_of
from segkit.translation.kinds import Weights
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TuningSettings
from segkit.translation.weights import from_vector, to_vector
from segkit_decoder.metrics.held_length import HeldLength
from segkit_decoder.parallel import map_threads
from segkit_decoder.search.decode import Search
from segkit_decoder.search.features import path_features, path_tokens
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences, concatenate
from segkit_decoder.tuning.length import CLOSE_ENOUGH, with_right_length
from segkit_decoder.tuning.loop import Tuned, best_statistics, tune
from segkit_decoder.tuning.pool import Candidates

_N_BEST = 100
_BEAM = 25
"""Narrower than for translating: weights hardly depend on the last search errors."""
_ROUGH_BEAM = 1
"""Enough to see which reference a line belongs to."""
_LENGTH_BEAM = 10
_CLEAR_GAIN = 0.5
"""A smaller gain could be owed to that narrow beam, and is checked with the full one."""


class TunedWeights(NamedTuple):
    weights: Weights
    score: float
    """The tuning metric on dev, over folded words."""


def tune_model(
    model: TranslationModel,
    dev: DevSet,
    settings: TuningSettings,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> TunedWeights:
    """Weights that are no worse on dev than the model's own. The model is not changed."""
    if not any(dev.sources[0].words):
        raise SegkitError("The dev set has no text, so there is nothing to tune on.")
    job = model.job(dev.sources)
    tokens = (model.target.preprocessor.engine_tokens(text, target=True) for text in dev.references)
    masked = [list(map(model.source.masked, reference)) for reference in tokens]
    check_not_swapped(model, dev)
    numbered = [job.vocabulary.encode(reference, grow=True) for reference in masked]
    batches = map_threads(job.prepare, job.chunks, threads)

    def decode(search: Search, vector: Doubles) -> Candidates:
        def decode_chunk(index: int) -> Candidates:
            batch = batches[index]
            paths = batch.search(vector, search)
            sentence = paths.sentence + job.chunks[index].start
            return Candidates(sentence, path_features(batch, paths), path_tokens(batch, paths))

        sentence, features, words = zip(
            *map_threads(decode_chunk, range(len(batches)), threads), strict=True
        )
        return Candidates(np.concatenate(sentence), np.vstack(features), concatenate(words))

    metric = _metric(model, settings.metric, References(numbered, job.vocabulary, threads))
    start = to_vector(model.weights)
    rough = decode(model.search(_ROUGH_BEAM, 1), start)
    check_translations(job.vocabulary.decode(rough.words), masked, dev)

    def measured(beam: int | None, vector: Doubles) -> Tuned:
        return Tuned(vector, best_statistics(decode(model.search(beam, 1), vector), metric))

    def quality(tuned: Tuned) -> float:
        return float(metric.sign * metric.score(tuned.statistics))

    def log_ratio(vector: Doubles) -> float:
        return float(HeldLength.log_ratio(measured(_LENGTH_BEAM, vector).statistics))

    first = start
    if abs(HeldLength.log_ratio(best_statistics(rough, metric))) > CLOSE_ENOUGH:
        first = with_right_length(log_ratio, start, _shorter(model.weights))
    tried = tune(
        partial(decode, model.search(_BEAM, _N_BEST)),
        metric,
        first,
        method=settings.method,
        rounds=settings.rounds,
        decode_best=partial(decode, model.search(_BEAM, 1)),
        seed=seed,
        threads=threads,
    )
    if not np.array_equal(first, start):
        tried.insert(0, measured(_BEAM, start))
    best = max(tried, key=quality)
    if 0 < quality(best) - quality(tried[0]) < _CLEAR_GAIN:
        best = max((measured(None, vector) for vector in (start, best.weights)), key=quality)
    return TunedWeights(
        from_vector(best.weights, model.weights), metric.plain_score(best.statistics)
    )


def _shorter(weights: Weights) -> Doubles:
    """The direction in which weights give a shorter output."""
    return to_vector(
        {name: [float(name == "WordPenalty0")] * len(group) for name, group in weights.items()}
    )


class _OnWords:
    """A metric that judges the words that tokens join into."""

    def __init__(self, name: str, wanted: References, joiner: WordJoiner | None) -> None:
        self._record, self._joiner = METRICS[name], joiner
        self._wanted = wanted
        if joiner:
            self._wanted = wanted._replace(
                texts=list(map(joiner, wanted.texts)), vocabulary=joiner.words
            )
        self._held = self._record.for_tuning(self._wanted)
        self.sign, self.score = self._held.sign, self._held.score

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        if self._joiner:
            hypotheses = self._joiner(hypotheses)
            self._held = self._record.for_tuning(self._wanted)  # It must know the new words.
        return self._held.statistics(hypotheses, sentence)

    def plain_score(self, summed: Doubles) -> float:
        return float(self._held.plain_score(summed))


def _metric(model: TranslationModel, name: str, wanted: References) -> _OnWords:
    preprocessor = model.target.preprocessor
    attachments = attachments_of(wanted.vocabulary.tokens, preprocessor)
    joiner = WordJoiner(wanted.vocabulary, attachments, preprocessor) if attachments.any() else None
    return _OnWords(name, wanted, joiner)
