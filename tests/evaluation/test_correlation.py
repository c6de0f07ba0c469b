import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from segkit.evaluation.correlation import kappa


@pytest.mark.parametrize("weights", [None, "quadratic"])
def test_kappa_equals_scikit_learns(weights):
    random = np.random.default_rng(0)
    for size in range(4, 40):
        first = random.choice([1, 2, 4, 5], size)
        second = np.where(random.random(size) < 0.5, first, random.integers(1, 6, size))
        expected = cohen_kappa_score(first, second, labels=range(1, 6), weights=weights)
        assert kappa(first, second, quadratic=bool(weights)) == pytest.approx(expected)
