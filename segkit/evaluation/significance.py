"""Intervals and two-sided tests, over sentence statistics that sum.

A trial only reweights sentences, so one matrix product gives a block of trials for all systems.
A system with several tuning runs is tested on each sentence's mean statistics: as with Clark and
others (2011), outputs change places only within a sentence, and here all its runs move together.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from segkit_decoder.parallel import map_threads, one_blas_thread
from segkit_decoder.sentences import Doubles, Flags

ScoreOfTotals = Callable[[Doubles], Doubles]
Result = TypeVar("Result")

USUAL_TRIALS = 10_000
_FIRST_TRIALS = 1000
_ENOUGH_EXTREME = 20
"""With so many among the first trials, no p-value survives the correction for many pairs."""
_CLEAR_DEVIATIONS = 5.0
"""Chance gives a difference of so many standard deviations once in 1.7 million trials."""
_BLOCK_CELLS = 1 << 21
_MAX_BLOCK = 1000
_BLOCKS_OF_MANY = 3
"""Many trials mean many pairs, whose cost is in the calls. So several blocks go at once."""
# Differences closer than this are rounding, and count as ties.
_TIE = 1e-9


def bootstrap_scores(
    score: ScoreOfTotals, statistics: Doubles, trials: int, seed: int, threads: int | None
) -> Doubles:
    """Score `statistics[output, sentence]` on test sets drawn with replacement."""

    def times_drawn(rng: np.random.Generator, rows: int, size: int) -> ArrayLike:
        drawn = rng.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, size)

    blocks = _run_trials(times_drawn, score, statistics, range(trials), seed, threads)
    return np.concatenate(blocks, axis=1)


@one_blas_thread()
def _run_trials(
    weigh: Callable[[np.random.Generator, int, int], ArrayLike],
    keep: Callable[[Doubles], Result],
    statistics: Doubles,
    trials: range,
    seed: int,
    threads: int | None,
) -> list[Result]:
    """For each block of trials, what `keep` makes of the weighted sums by output and trial."""
    outputs, size, _ = statistics.shape
    by_sentence = statistics.transpose(1, 0, 2).reshape(size, -1)
    block = min(max(_BLOCK_CELLS // size, 1), _MAX_BLOCK)

    def draw(start: int) -> ArrayLike:
        return weigh(np.random.default_rng([seed, start]), min(block, trials.stop - start), size)

    def run_blocks(starts: range) -> Result:
        weights = np.vstack(list(map(draw, starts)), dtype=np.float64)
        return keep((weights @ by_sentence).reshape(len(weights), outputs, -1).transpose(1, 0, 2))

    at_once = _BLOCKS_OF_MANY if trials.stop > USUAL_TRIALS else 1
    blocks = trials[::block]
    groups = (blocks[first : first + at_once] for first in range(0, len(blocks), at_once))
    return map_threads(run_blocks, groups, threads)


def randomization(
    metrics: Sequence[tuple[ScoreOfTotals, slice]],
    statistics: Doubles,
    trials: int,
    seed: int,
    threads: int | None,
) -> Doubles:
    """Approximate randomization, by metric and pair: two systems trade half of their lines.

    Each metric scores its own columns of `statistics[system, sentence]`. Beyond the usual number of
    trials, a pair gets only the first few if those leave no doubt (after Besag and Clifford, 1991).
    """
    totals, pairs = statistics.sum(axis=1), list(combinations(range(len(statistics)), 2))
    values = np.array([score(totals[:, own]) for score, own in metrics])
    observed = np.abs(np.column_stack([values[:, one] - values[:, other] for one, other in pairs]))

    def tally(wanted: Flags, numbers: range) -> Doubles:
        """The trials that are as extreme as the observation, and the sum of their squares."""

        def of_block(halves: Doubles) -> Doubles:
            counts = np.zeros((2, *observed.shape))
            for metric, (score, own) in enumerate(metrics):
                sums = np.ascontiguousarray(halves[..., own].transpose(0, 2, 1)).transpose(0, 2, 1)
                for pair in np.flatnonzero(wanted[metric]).tolist():
                    first, second = pairs[pair]
                    traded = sums[second] - sums[first]
                    by_chance = score(totals[first, own] + traded) - score(
                        totals[second, own] - traded
                    )
                    extreme = np.count_nonzero(np.abs(by_chance) >= observed[metric, pair] - _TIE)
                    counts[:, metric, pair] = extreme, by_chance @ by_chance
            return counts

        return np.asarray(sum(_run_trials(_tosses, of_block, statistics, numbers, seed, threads)))

    first_trials = trials if trials <= USUAL_TRIALS else _FIRST_TRIALS
    extreme, squares = tally(np.ones(observed.shape, bool), range(first_trials))
    is_large = extreme >= _ENOUGH_EXTREME
    is_tiny = (extreme == 0) & (observed > _CLEAR_DEVIATIONS * np.sqrt(squares / first_trials))
    if first_trials < trials:
        extreme += tally(~(is_large | is_tiny), range(first_trials, trials))[0]
    return np.asarray((extreme + 1) / (np.where(is_large, first_trials, trials) + 1))


def _tosses(rng: np.random.Generator, rows: int, size: int) -> ArrayLike:
    return rng.integers(2, size=(rows, size), dtype=np.bool_)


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
