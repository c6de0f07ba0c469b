"""Either method of combination, with its tuning and the test of whether that is worth it."""

from typing import NamedTuple

import numpy as np

from segkit_combination import features, selection
from segkit_combination.agreement import Agreement
from segkit_combination.decoding import Consensus
from segkit_combination.hypotheses import Method, Task
from segkit_combination.posteriors import ChanceModel
from segkit_combination.selection import Selection
from segkit_decoder.metrics.metric import Metric
from segkit_decoder.parallel import map_threads, one_blas_thread
from segkit_decoder.sentences import Doubles, Floats, Longs, Sentences
from segkit_decoder.tuning.loop import optimize
from segkit_decoder.tuning.pool import Lists, Pool

FOLDS = 4
# How firmly tuning is held at its start. The networks' start has the learned chances already.
_PENALTIES = {"network": 1500.0, "mbr": 100.0}
_METHODS = {"network": features, "mbr": selection}


class Model(NamedTuple):
    trust: Doubles
    chances: Doubles | None
    """The coefficients of a `ChanceModel`. Without them, an n-gram's chance is its support."""
    weights: Doubles


class Validated(NamedTuple):
    model: Model
    score: float
    """With each sentence combined by weights that never saw it."""


def feature_names(method: Method) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The features that each system has, and the shared ones."""
    return _METHODS[method].SYSTEM_FEATURES, _METHODS[method].SHARED_FEATURES


def untuned_model(method: Method, trust: Doubles) -> Model:
    return Model(trust, None, _spread(method, _METHODS[method].DEFAULT_WEIGHTS, trust))


def _spread(method: Method, weights: dict[str, float], trust: Doubles) -> Doubles:
    """The systems share each of their features' weights by their trust."""
    own, shared = ([weights.get(name, 0.0) for name in names] for names in feature_names(method))
    return np.concatenate((np.outer(own, trust).ravel(), shared))


def prepare(task: Task, model: Model) -> Consensus | Selection:
    if task.method == "mbr":
        return Selection(task)
    agreement = Agreement(task.hypotheses)
    if model.chances is None:
        chances = agreement.support(model.trust)
    else:
        chances = ChanceModel(agreement, model.trust, task).predict(model.chances)
    return Consensus(task, agreement, chances, model.trust)


def folds_of(sentences: int) -> Longs:
    """Folds are runs of lines, so that a document rarely lies on both sides."""
    return np.arange(sentences) * FOLDS // sentences


def rank_systems(statistics: Floats, metric: Metric) -> tuple[list[int], float]:
    """From [system, sentence, column]: the systems from best to worst, and the cross-validated
    score of choosing the best. The winner's own score would include its luck."""
    fold = folds_of(statistics.shape[1])
    held_out = np.array([statistics[:, fold == part].sum(1, np.float64) for part in range(FOLDS)])
    total = held_out.sum(0)
    choices = metric.score(total - held_out).argmax(1)
    chosen = held_out[np.arange(FOLDS), choices].sum(0)
    return np.argsort(-metric.score(total), kind="stable").tolist(), float(metric.score(chosen))


def train(task: Task, trust: Doubles, references: list[Sentences], seed: int) -> Validated:
    """Tune on at least `FOLDS` sentences. The model is the mean of those for the folds."""
    fold = folds_of(task.hypotheses.size)
    decoder: Consensus | Selection
    if task.method == "mbr":
        start = untuned_model(task.method, trust)
        decoder = prepare(task, start)
    else:
        agreement = Agreement(task.hypotheses)
        coefficients, chances = _learn_chances(task, agreement, trust, references, fold)
        start = Model(trust, coefficients, _spread(task.method, features.PRIOR_WEIGHTS, trust))
        decoder = Consensus(task, agreement, chances, trust)
    weights, score = _cross_validate(decoder, task, references, start.weights, fold, seed)
    return Validated(start._replace(weights=weights), score)


@one_blas_thread()
def _learn_chances(
    task: Task, agreement: Agreement, trust: Doubles, references: list[Sentences], fold: Longs
) -> tuple[Doubles, Floats]:
    """Coefficients, and chances that are as good as they would be on new text, and no better."""
    model = ChanceModel(agreement, trust, task)
    matched = agreement.found_in(references)
    fits = [model.fit(matched, fold != held_out) for held_out in range(FOLDS)]
    chances = np.choose(fold[agreement.sentence], [model.predict(fit) for fit in fits])
    return np.mean(fits, 0), chances


def _cross_validate(
    decoder: Consensus | Selection,
    task: Task,
    references: list[Sentences],
    prior: Doubles,
    fold: Longs,
    seed: int,
) -> tuple[Doubles, float]:
    metric, penalty = task.metric_for(references), _PENALTIES[task.method]

    def fit(lists: Lists, random: np.random.Generator) -> Doubles:
        return optimize(lists, metric, prior, method="expected", random=random, penalty=penalty)

    pool, random = Pool(metric), np.random.default_rng(seed)
    pool.add(decoder.decode(prior))
    pool.add(decoder.decode(fit(pool.lists(), random)))
    lists, randoms = pool.lists(), random.spawn(FOLDS)
    fits = map_threads(
        lambda held_out: fit(lists.select(np.flatnonzero(fold != held_out)), randoms[held_out]),
        range(FOLDS),
        task.threads,
    )
    chosen = [lists.chosen(weights)[fold == held_out] for held_out, weights in enumerate(fits)]
    return np.mean(fits, 0), float(metric.score(np.concatenate(chosen).sum(0)))
