"""The tuning loop: decode, pool the candidates, optimize, and again."""

import logging
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.parallel import one_blas_thread
from segkit_decoder.sentences import Doubles
from segkit_decoder.tuning.expected import maximize_expectation
from segkit_decoder.tuning.mert import minimize_error
from segkit_decoder.tuning.mira import widen_margins
from segkit_decoder.tuning.pool import Candidates, Lists, Pool
from segkit_decoder.tuning.problem import Problem
from segkit_decoder.tuning.simplex import descend_simplex

Optimizer = Literal["expected", "mert", "mira", "simplex"]
Decode = Callable[[Doubles], Candidates]

DEFAULT_METHOD: Optimizer = "expected"
DEFAULT_PENALTY = 400.0


class Tuned(NamedTuple):
    """Weights, and the summed statistics of what `decode` made with them."""

    weights: Doubles
    statistics: Doubles


def tune(
    decode: Decode,
    metric: CorpusMetric,
    weights: Doubles,
    *,
    method: Optimizer = DEFAULT_METHOD,
    rounds: int = 4,
    decode_best: Decode | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> list[Tuned]:
    """All weights that were decoded with, the given ones first.

    Each of the `rounds` decodes and optimizes. One more decoding tests the last weights; it needs
    no n-best lists, so `decode_best` may do it faster.
    """
    weights = np.asarray(weights, np.float64)
    pool, random = Pool(metric), np.random.default_rng(seed)
    tried = []
    for number in range(rounds + 1):
        candidates = (decode_best or decode)(weights) if number == rounds else decode(weights)
        tried.append(Tuned(weights, best_statistics(candidates, metric)))
        score = metric.score(tried[-1].statistics)
        logging.getLogger("segkit").debug("Tuning round %d: %.2f", number, score)
        if number == rounds or not pool.add(candidates):
            break
        weights = optimize(
            pool.lists(), metric, weights, method=method, random=random, threads=threads
        )
    return tried


def best_statistics(candidates: Candidates, metric: CorpusMetric) -> Doubles:
    """Summed over each sentence's best candidate."""
    best = candidates.best()
    return np.asarray(metric.statistics(best.words, best.sentence).sum(0, np.float64))


@one_blas_thread()
def optimize(
    lists: Lists,
    metric: CorpusMetric,
    weights: Doubles,
    *,
    method: Optimizer,
    random: np.random.Generator,
    penalty: float = DEFAULT_PENALTY,
    threads: int | None = None,
) -> Doubles:
    """One step from `weights` on fixed lists. `penalty` holds `expected` back.

    The absolute values keep their sum, and a feature that never differs within a list its weight.
    """
    problem = Problem(lists, metric, weights, random)
    if not problem.dimensions:
        return weights
    match method:
        case "expected":
            found = maximize_expectation(problem, penalty)
        case "mert":
            found = minimize_error(problem, threads)
        case "mira":
            found = widen_margins(problem)
        case "simplex":
            found = descend_simplex(problem)
    given, reached = np.abs(weights[problem.free]).sum(), np.abs(found[problem.free]).sum()
    return np.where(problem.free, found * (given / reached if given and reached else 1), weights)
