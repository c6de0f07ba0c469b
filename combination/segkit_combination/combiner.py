"""The tuning of any method of combination, and the test of whether that is worth it."""

from typing import NamedTuple

import numpy as np

from segkit_combination.hypotheses import CombinationTask, CombinerModel
from segkit_combination.methods import Decoder, Method
from segkit_decoder.metrics.held_length import HeldLength
from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Doubles, Floats, Longs, Sentences
from segkit_decoder.tuning.length import with_right_length
from segkit_decoder.tuning.loop import best_statistics, optimize
from segkit_decoder.tuning.pool import Lists, Pool

FOLDS = 4
_WORTH_MIXING_WORDS = 0.2
"""In points of the metric. Lone words bring errors of grammar that metrics hardly notice."""


class Validated(NamedTuple):
    model: CombinerModel
    score: float
    """With each sentence combined by weights that never saw it."""


def untuned_model(method: Method, trust: Doubles) -> CombinerModel:
    return CombinerModel(trust, None, np.array(method.layout.spread(method.default_weights, trust)))


def folds_of(sentences: int) -> Longs:
    """Folds are runs of lines, so that a document rarely lies on both sides."""
    return np.arange(sentences) * FOLDS // sentences


def rank_systems(statistics: Floats, metric: CorpusMetric) -> tuple[list[int], float]:
    """From [system, sentence, column]: the systems from best to worst, and the cross-validated
    score of choosing the best. The winner's own score would include its luck."""
    folds = folds_of(statistics.shape[1])
    held_out = np.array([statistics[:, folds == part].sum(1, np.float64) for part in range(FOLDS)])
    total = held_out.sum(0)
    choices = metric.score(total - held_out).argmax(1)
    chosen = held_out[np.arange(FOLDS), choices].sum(0)
    return np.argsort(-metric.score(total), kind="stable").tolist(), float(metric.score(chosen))


def train(
    method: Method,
    task: CombinationTask,
    trust: Doubles,
    references: list[Sentences],
    seed: int,
    keeps_phrases: bool | None,
) -> Validated:
    """Tune on at least `FOLDS` sentences. If `keeps_phrases` is None, single words are mixed only
    where that gains clearly more."""
    if method.start:
        start, decoder = method.start(task, trust, references, folds_of(task.hypotheses.size))
    else:
        start = untuned_model(method, trust)
        decoder = method.prepare(task, start)
    metric = HeldLength(task.metric_for(references), references, task.spellings.lengths)
    tuned = [
        _tune(method, task, start._replace(keeps_phrases=keeps), decoder, metric, seed)
        for keeps in ((True, False) if keeps_phrases is None else (keeps_phrases,))
    ]
    return tuned[-1] if tuned[-1].score > tuned[0].score + _WORTH_MIXING_WORDS else tuned[0]


def _tune(
    method: Method,
    task: CombinationTask,
    start: CombinerModel,
    decoder: Decoder,
    metric: HeldLength,
    seed: int,
) -> Validated:
    """The model is the mean of those for the folds."""
    folds, decoder = folds_of(task.hypotheses.size), decoder.keeping_phrases(start.keeps_phrases)

    def log_ratio(weights: Doubles) -> float:
        return float(metric.log_ratio(best_statistics(decoder.decode_best(weights), metric)))

    shorter = -np.array(method.layout.vector([{}] * len(start.trust), {"words": 1.0}))
    start = start._replace(weights=with_right_length(log_ratio, start.weights, shorter))

    def fit(lists: Lists, random: np.random.Generator) -> Doubles:
        return optimize(
            lists, metric, start.weights, method="expected", random=random, penalty=method.penalty
        )

    pool, random = Pool(metric), np.random.default_rng(seed)
    pool.add(decoder.decode(start.weights))
    pool.add(decoder.decode(fit(pool.lists(), random)))
    lists, randoms = pool.lists(), random.spawn(FOLDS)
    fits = map_threads(
        lambda held_out: fit(lists.select(np.flatnonzero(folds != held_out)), randoms[held_out]),
        range(FOLDS),
        task.threads,
    )
    chosen = [lists.chosen(weights)[folds == held_out] for held_out, weights in enumerate(fits)]
    score = float(metric.plain_score(np.concatenate(chosen).sum(0)))
    return Validated(start._replace(weights=np.mean(fits, 0)), score)
