from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest

from segkit.evaluation import significance
from segkit.evaluation.comparison import TEST_NAMES, Comparison
from segkit.evaluation.scoring import compare
from segkit.evaluation.verdict import verdict
from segkit_decoder.metrics.error_rates import Wer

REFERENCE = ["a b c d e f g h"] * 80


def output(rng, error_rates):
    """The reference with each word wrong at its line's rate."""
    wrong = rng.random((len(REFERENCE), 8)) < np.reshape(error_rates, (-1, 1))
    return [" ".join(row) for row in np.where(wrong, "x", REFERENCE[0].split())]


@pytest.mark.parametrize("test", TEST_NAMES)
@pytest.mark.parametrize("runs", [(1, 1), (3, 1)])
def test_equal_systems_are_told_apart_one_time_in_twenty(test, runs):
    """A system's runs share its luck with a sentence, so they must not count as more sentences."""
    rng, rejected = np.random.default_rng(1), 0
    for seed in range(300):
        luck = rng.uniform(0, 0.8, (2, len(REFERENCE)))
        systems = {
            name: [output(rng, luck[side]) for _ in range(runs[side])]
            for side, name in enumerate("ab")
        }
        options = {"metrics": ["wer"], "test": test, "trials": 199, "seed": seed, "threads": 1}
        rejected += compare(systems, [REFERENCE], "en", **options).differ("a", "b", "wer")
    assert 0.02 <= rejected / 300 <= 0.085


@pytest.mark.parametrize("test", TEST_NAMES)
def test_copies_get_p_1_and_a_better_system_wins(test):
    rng = np.random.default_rng(0)
    runs = [output(rng, 0.4) for _ in range(3)]
    systems = {"base": runs, "copy": runs[::-1], "good": [output(rng, 0.1)]}
    result = compare(systems, [REFERENCE], "en", test=test, trials=999)
    assert set(result.pair("base", "copy").p.values()) == {1}
    assert result.standing("good", "base", "ter") == "better"
    assert verdict(result)[0].startswith("good is best")
    assert verdict(result)[2] == "Not told apart from base: copy (+0.00)."
    assert Comparison.model_validate_json(result.model_dump_json()) == result


def test_randomization_approaches_the_exact_test():
    rng = np.random.default_rng(3)
    statistics = np.stack([rng.integers(6, size=(2, 10)), np.full((2, 10), 8.0)], axis=2)
    gaps = statistics[0, :, 0] - statistics[1, :, 0]
    exact = np.mean([abs(gaps @ signs) >= abs(gaps.sum()) for signs in product((1, -1), repeat=10)])
    [[p]] = significance.randomization([(Wer.score, slice(None))], statistics, 10_000, 0, 1)
    assert 0.05 < exact < 0.95
    assert p == pytest.approx(exact, abs=0.01)


def test_the_interval_is_that_of_a_mean():
    lines = output(np.random.default_rng(0), np.linspace(0, 1, len(REFERENCE)))
    error = np.std([100 * line.count("x") / 8 for line in lines]) / np.sqrt(len(lines))
    score = compare({"a": [lines]}, [REFERENCE], "en", metrics=["wer"]).systems["a"]["wer"]
    assert score.test_deviation == pytest.approx(error, rel=0.03)
    assert (score.high - score.low) / 2 == pytest.approx(1.96 * error, rel=0.05)


def test_sign_test_and_holm():
    assert significance.sign_test([1] * 9 + [-2] * 2 + [0] * 5) == pytest.approx(
        binomtest(9, 11).pvalue
    )
    assert significance.sign_test([]) == significance.sign_test([0, 0]) == 1
    assert significance.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_threads_change_nothing():
    rng = np.random.default_rng(0)
    systems = {name: [output(rng, 0.3)] for name in "abc"}
    one, three = (compare(systems, [REFERENCE], "en", trials=3500, threads=n) for n in (1, 3))
    assert one == three


def test_many_pairs_get_enough_trials():
    rng = np.random.default_rng(0)
    systems = {str(rate): [output(rng, rate / 10)] for rate in range(8)}
    result = compare(systems, [REFERENCE], "en", metrics=["wer"], trials=10)
    assert result.differ("0", "7", "wer")


def test_the_verdict_names_runs_that_overlap():
    rng = np.random.default_rng(0)
    systems = {"a": [0.5, 0.5, 0.2], "b": [0.1, 0.1, 0.3]}
    runs = {name: [output(rng, rate) for rate in rates] for name, rates in systems.items()}
    assert "runs of b overlap" in verdict(compare(runs, [REFERENCE], "en", trials=500))[-1]


def test_a_combination_is_set_against_the_best_single_system():
    rng = np.random.default_rng(0)
    systems = {name: [output(rng, rate)] for name, rate in [("a", 0.5), ("b", 0.3), ("all", 0.1)]}
    result = compare(systems, [REFERENCE], "en", combined=["all"], metrics=["wer"], trials=500)
    gain = result.value("b", "wer") - result.value("all", "wer")
    expected = f"Combination all gains {gain:.2f} on the best single system, b (significant)."
    assert expected in verdict(result)


def test_stopping_early_changes_no_finding(monkeypatch):
    random = np.random.default_rng(0)
    errors = random.poisson(np.linspace(2, 4, 8)[:, None], (8, 200))
    statistics = np.stack([errors, np.full_like(errors, 10)], axis=-1).astype(float)

    def p_values():
        return significance.randomization([(Wer.score, slice(None))], statistics, 20_000, 0, 2)[0]

    early = p_values()
    monkeypatch.setattr(significance, "USUAL_TRIALS", 20_000)
    whole = p_values()
    is_small = whole < 0.01
    assert 5 < is_small.sum() < len(whole) and early[is_small].tolist() == whole[is_small].tolist()
    assert early == pytest.approx(whole, abs=0.05)
