from typing import get_args

import numpy as np
import pytest

from segkit_decoder.metrics.bleu import Bleu
from segkit_decoder.metrics.held_length import HeldLength
from segkit_decoder.sentences import RESERVED, from_rows
from segkit_decoder.tuning import mira
from segkit_decoder.tuning.expected import expected_score
from segkit_decoder.tuning.length import with_right_length
from segkit_decoder.tuning.loop import Optimizer, best_statistics, tune
from segkit_decoder.tuning.mert import search_line
from segkit_decoder.tuning.pool import Candidates, Pool
from segkit_decoder.tuning.problem import Problem

METHODS = get_args(Optimizer)
START = np.array([0.1, 0.1, 1.0, 0.0, -3.0])


class Task:
    """Damaged references. Two features hint at the damage; then noise, length and a constant."""

    def __init__(self, sentences=80, size=30):
        random = np.random.default_rng(1)
        references = random.integers(RESERVED, 200, (sentences, 12))
        rows, features = [], []
        for reference in np.repeat(references, size, 0):
            wrong = random.random(12) < 0.3
            rows.append(np.where(wrong, 200, reference)[: random.integers(10, 13)].tolist())
            hints = random.normal(-wrong.sum(), (1, 2)) * (1, 50)
            features.append([*hints * (1, 0.02), 5 * random.normal(), len(rows[-1]), 1])
        self.metric, self.size = Bleu([from_rows(references.tolist())]), size
        sentence = np.repeat(np.arange(sentences, dtype=np.int32), size)
        self.all = Candidates(sentence, np.array(features, np.float32), from_rows(rows))

    def decode(self, weights):
        order = np.lexsort((-self.all.features @ weights, self.all.sentence))
        rows = order.reshape(-1, self.size)[:, :10].ravel()
        return self.all.select(rows)

    def score(self, weights):
        return self.metric.score(best_statistics(self.decode(weights), self.metric))

    def problem(self):
        pool = Pool(self.metric)
        pool.add(self.all)
        return Problem(pool.lists(), self.metric, START, np.random.default_rng(0))


@pytest.fixture(scope="module")
def task():
    return Task()


@pytest.mark.parametrize("method", METHODS)
def test_tuning_finds_the_useful_features_and_keeps_the_scale(task, method):
    tried = tune(task.decode, task.metric, START, method=method, rounds=6)
    tuned = max(tried, key=lambda one: task.metric.score(one.statistics))
    ideal = task.score(np.array([1, 0.25, 0, 0.3, 0]))
    assert task.score(tuned.weights) > ideal - 3 > task.score(START) + 10
    assert task.metric.score(tuned.statistics) == task.score(tuned.weights)
    assert np.abs(tuned.weights).sum() == pytest.approx(np.abs(START).sum())
    assert tuned.weights[-1] == START[-1]


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_decides_and_threads_do_not(task, method):
    def weights(seed, threads):
        tried = tune(task.decode, task.metric, START, method=method, seed=seed, threads=threads)
        return tried[-1].weights

    assert weights(1, 1).tolist() == weights(1, 3).tolist() != weights(2, 1).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_lists_without_a_choice_keep_the_weights(task, method):
    tuned = tune(lambda _: task.all.best(), task.metric, START, method=method)[-1]
    assert tuned.weights.tolist() == START.tolist()


def test_the_pool_holds_each_candidate_once(task):
    pool = Pool(task.metric)
    assert [pool.add(task.decode(START)) for _ in range(2)] == [800, 0]
    assert pool.add(task.all) == 1600
    assert np.diff(pool.lists().offsets).tolist() == [30] * 80


def test_lists_score_and_choose_as_numpy_does(task):
    lists = task.problem().lists
    for weights in (START, np.array([0.0, 0, 0, 1, 0])):  # Under the second, many rows are equal.
        scores = lists.features.astype(float) @ weights
        assert lists.scores(weights) == pytest.approx(scores)
        winners = lists.offsets[:-1] + scores.reshape(-1, task.size).argmax(axis=1)
        assert lists.chosen(weights).tolist() == lists.statistics[winners].tolist()


def test_an_epoch_of_mira_follows_its_update_rule(task):
    problem, random = task.problem(), np.random.default_rng(0)
    features, _, offsets = problem.lists
    gains, order = random.normal(size=len(features)) / 10, random.permutation(len(offsets) - 1)
    preconditioner, expected, visited = problem.basis @ problem.basis.T, problem.origin, []
    for sentence in order:
        rows = slice(*offsets[sentence : sentence + 2])
        own, gain = features[rows].astype(float), gains[rows]
        hope, fear = (own @ expected + gain).argmax(), (own @ expected - gain).argmax()
        if hope != fear:
            difference = own[hope] - own[fear]
            loss = gain[hope] - gain[fear] - expected @ difference
            direction = preconditioner @ difference
            size = np.clip(loss / (direction @ difference), 0, mira._STEP_LIMIT)
            expected = expected + size * direction
        visited.append(expected)
    weights, total, scratch = problem.origin.copy(), np.zeros(5), np.empty((2, 5))
    mira._run_epoch(features, gains, offsets, order, preconditioner, weights, total, scratch)
    assert weights == pytest.approx(expected)
    assert weights != pytest.approx(problem.origin)
    assert total == pytest.approx(np.sum(visited, axis=0))


def test_the_line_search_is_at_least_as_good_as_a_fine_grid(task):
    problem = task.problem()
    for direction in problem.basis.T:
        scores, slopes = problem.lists.scores(problem.origin), problem.lists.scores(direction)
        distance, quality = search_line(problem, scores, slopes)
        grid = [problem.quality(problem.origin + d * direction) for d in np.linspace(-1, 1, 400)]
        assert quality == pytest.approx(problem.quality(problem.origin + distance * direction))
        assert quality >= max(grid) - 1e-9


def test_the_gradient_of_the_expected_score_matches_differences(task):
    problem = task.problem()
    position = np.full(problem.dimensions, 0.1)
    correction = np.ones(problem.lists.statistics.shape[1])
    score, gradient = expected_score(problem, position, correction)
    moved = [expected_score(problem, position + step, correction)[0] for step in np.eye(4) * 1e-5]
    assert gradient == pytest.approx((np.array(moved) - score) / 1e-5, rel=0.02, abs=0.02)


@pytest.mark.parametrize("start", [-40.0, -3.0, 0.5, 30.0])
def test_the_length_is_reached_from_any_start(start):
    def log_ratio(weights):
        return np.tanh((2 - weights[1]) / 5)

    found = with_right_length(log_ratio, np.array([3.0, start]), np.array([0.0, 1.0]))
    assert abs(log_ratio(found)) < 0.08 and found[0] == 3


def test_length_cannot_buy_a_score():
    class Recall:
        sign = 1

        def statistics(self, hypotheses, _sentence):
            return hypotheses.lengths[:, None]

        def score(self, summed):
            return summed[..., 0] / 10

    held = HeldLength(Recall(), [from_rows([[3] * 100])], np.array([0, 0, 0, 4]))
    outputs = from_rows([[3] * length for length in range(50, 200)])
    statistics = held.statistics(outputs, np.zeros(outputs.size, np.int32))
    assert 100 <= outputs.lengths[held.score(statistics).argmax()] <= 105
    assert held.plain_score(statistics) == pytest.approx(outputs.lengths / 10)
