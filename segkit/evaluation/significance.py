"""Intervals and two-sided tests, over sentence statistics that sum.

A trial only reweights sentences, so one matrix product gives a block of trials for all systems.
A system with several tuning runs is tested on each sentence's mean statistics: as with Clark and
others (2011), outputs change places only within a sentence, and here all its runs move together.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from segkit_decoder.parallel import map_threads, one_blas_thread
from segkit_decoder.sentences import Doubles

ScoreOfTotals = Callable[[Doubles], Doubles]

_BLOCK_CELLS = 1 << 21
_MAX_BLOCK = 1000
# Differences closer than this are rounding, and count as ties.
_TIE = 1e-9


def bootstrap_scores(
    score: ScoreOfTotals, statistics: Doubles, trials: int, seed: int, threads: int | None
) -> Doubles:
    """Score `statistics[output, sentence]` on test sets drawn with replacement."""

    def times_drawn(rng: np.random.Generator, rows: int, size: int) -> ArrayLike:
        drawn = rng.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, size)

    return _run_trials(times_drawn, score, statistics, trials, seed, threads)


def random_halves(statistics: Doubles, trials: int, seed: int, threads: int | None) -> Doubles:
    """Sum `statistics[output, sentence]` over the sentences that a coin's toss picks."""

    def tosses(rng: np.random.Generator, rows: int, size: int) -> ArrayLike:
        return rng.integers(2, size=(rows, size), dtype=np.bool_)

    return _run_trials(tosses, np.asarray, statistics, trials, seed, threads)


@one_blas_thread()
def _run_trials(
    weigh: Callable[[np.random.Generator, int, int], ArrayLike],
    keep: ScoreOfTotals,
    statistics: Doubles,
    trials: int,
    seed: int,
    threads: int | None,
) -> Doubles:
    """What `keep` makes of the weighted sums, indexed by output and then by trial."""
    outputs, size, _ = statistics.shape
    by_sentence = statistics.transpose(1, 0, 2).reshape(size, -1)
    block = min(max(_BLOCK_CELLS // size, 1), _MAX_BLOCK)

    def run_block(start: int) -> Doubles:
        rows = min(block, trials - start)
        weights = np.asarray(weigh(np.random.default_rng([seed, start]), rows, size), np.float64)
        return keep((weights @ by_sentence).reshape(rows, outputs, -1).transpose(1, 0, 2))

    return np.concatenate(map_threads(run_block, range(0, trials, block), threads), axis=1)


def randomization(score: ScoreOfTotals, totals: Doubles, halves: Doubles) -> list[float]:
    """Approximate randomization for all pairs: two systems trade a random half of their lines."""
    values = []
    for first, second in combinations(range(len(totals)), 2):
        traded = halves[second] - halves[first]
        by_chance = score(totals[first] + traded) - score(totals[second] - traded)
        values.append(_tail(by_chance, score(totals[first]) - score(totals[second])))
    return values


def paired_bootstrap(scores: Doubles, resampled: Doubles) -> list[float]:
    """For all pairs, with resampled differences shifted to zero to stand for equal systems."""
    values = []
    for first, second in combinations(range(len(scores)), 2):
        observed = scores[first] - scores[second]
        values.append(_tail(resampled[first] - resampled[second] - observed, observed))
    return values


def sentence_signs(score: ScoreOfTotals, statistics: Doubles) -> list[float]:
    """The sign test for all pairs, after Collins and others (2005).

    A sentence goes to the system whose version gives the higher corpus score, when all other
    sentences lie midway between the two.
    """
    values = []
    for first, second in combinations(statistics, 2):
        middle, step = (first + second).sum(axis=0) / 2, (first - second) / 2
        values.append(sign_test(score(middle + step) - score(middle - step)))
    return values


def sign_test(differences: ArrayLike) -> float:
    """The exact binomial test of wins against losses. With neither, p is 1."""
    from scipy.special import bdtr

    signed = np.asarray(differences)
    wins, losses = int((signed > _TIE).sum()), int((signed < -_TIE).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def holm(values: Sequence[float]) -> list[float]:
    """p-values corrected so that the chance of any false finding among them is held."""
    order = np.argsort(values)
    corrected = np.empty(len(values))
    corrected[order] = np.maximum.accumulate(np.sort(values) * np.arange(len(values), 0, -1))
    return [min(1.0, value) for value in corrected.tolist()]


def _tail(by_chance: Doubles, observed: Doubles) -> float:
    """The share of trials at least as extreme as the observation, which counts as one of them."""
    return (int((np.abs(by_chance) >= np.abs(observed) - _TIE).sum()) + 1) / (len(by_chance) + 1)
