"""Tunes a translation model's weights on a dev set."""

from functools import partial
from typing import NamedTuple

import numpy as np

from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import References
from segkit.translation.dev_set import DevSet, check_not_swapped, check_translations
from segkit.translation.kinds import Weights
from segkit.translation.model import TranslationModel
from segkit.translation.settings import TuningSettings
from segkit.translation.weights import from_vector, to_vector
from segkit_decoder.parallel import map_threads
from segkit_decoder.search.decode import Search
from segkit_decoder.search.features import path_features, path_tokens
from segkit_decoder.sentences import Doubles, concatenate
from segkit_decoder.tuning.loop import score_best, tune
from segkit_decoder.tuning.pool import Candidates

_N_BEST = 100
_BEAM = 25
"""Narrower than for translating: weights hardly depend on the last search errors."""
_ROUGH_BEAM = 1
"""Enough to see which reference a line belongs to."""
_CLEAR_GAIN = 0.5
"""A smaller gain could be owed to that narrow beam, and is checked with the full one."""


class TunedWeights(NamedTuple):
    weights: Weights
    score: float
    """The tuning metric on dev, over the engine's tokens."""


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

    metric = METRICS[settings.metric].kernel(References(numbered, job.vocabulary, threads))
    start = to_vector(model.weights)
    rough = decode(model.search(_ROUGH_BEAM, 1), start)
    check_translations(job.vocabulary.decode(rough.words), masked, dev)
    tuned = tune(
        partial(decode, model.search(_BEAM, _N_BEST)),
        metric,
        start,
        method=settings.method,
        rounds=settings.rounds,
        decode_best=partial(decode, model.search(_BEAM, 1)),
        seed=seed,
        threads=threads,
    )
    vector, score = tuned.weights, tuned.score
    if 0 < tuned.gain < _CLEAR_GAIN:
        full = model.search(None, 1)
        scored = [(one, score_best(decode(full, one), metric)) for one in (start, vector)]
        vector, score = max(scored, key=lambda pair: metric.sign * pair[1])
    return TunedWeights(from_vector(vector, model.weights), score)
