import numpy as np
import pytest

from segkit_decoder.phrases.ranking import best_rows


@pytest.mark.parametrize("limit", [1, 3, 100])
def test_the_best_rows_equal_those_of_a_stable_sort(limit):
    groups, merit = np.random.default_rng(0).integers(8, size=(2, 60))
    ranked = sorted(range(60), key=lambda row: -merit[row])
    expected = [[row for row in ranked if groups[row] == group][:limit] for group in range(8)]
    assert best_rows(groups, merit, limit).tolist() == [row for rows in expected for row in rows]
