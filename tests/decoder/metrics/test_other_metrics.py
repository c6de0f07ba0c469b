"""WER, PER and METEOR against slow versions and worked examples."""

import random
from collections import Counter

import numpy as np
import pytest

from segkit_decoder.metrics.error_rates import Per, Wer
from segkit_decoder.metrics.meteor import Meteor
from segkit_decoder.sentences import from_rows

STEMS = np.arange(20, dtype=np.int32) % 10


def levenshtein(words, wanted):
    above = list(range(len(wanted) + 1))
    for word in words:
        row = [above[0] + 1]
        for column, other in enumerate(wanted):
            row.append(min(above[column] + (word != other), above[column + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]


def shared(words, wanted):
    return (Counter(words) & Counter(wanted)).total()


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)
    lengths = [0, 1, 2, 5, 9, 14, 80]
    return [[rng.choices(range(20), k=rng.choice(lengths)) for _ in range(150)] for _ in range(3)]


@pytest.mark.parametrize(
    ("metric", "errors"),
    [(Wer, levenshtein), (Per, lambda a, b: max(len(a), len(b)) - shared(a, b))],
)
def test_error_rates(texts, metric, errors):
    rows = metric(list(map(from_rows, texts[1:]))).statistics(from_rows(texts[0]), np.arange(150))
    assert rows.tolist() == [
        [2 * min(errors(words, first), errors(words, second)), len(first) + len(second)]
        for words, first, second in zip(*texts, strict=True)
    ]


def test_meteor_leaves_no_possible_match(texts):
    rows = Meteor([from_rows(texts[1])], STEMS).statistics(from_rows(texts[0]), np.arange(150))
    expected = [shared(STEMS[a], STEMS[b]) for a, b in zip(*texts[:2], strict=True)]
    assert rows[:, 0].tolist() == expected
    assert (rows[:, 1] <= rows[:, 0]).all()


@pytest.mark.parametrize(
    ("words", "wanted", "matches", "chunks"),
    [
        ([1, 2, 3], [1, 2, 3], 3, 0),
        ([1, 2, 3, 4, 1, 5], [4, 1, 5, 3, 1, 2], 6, 3),
        ([1, 9, 1, 2, 3], [1, 2, 3], 3, 1),
        ([1, 12, 3, 9], [1, 2, 3], 3, 1),
        ([1, 12, 2], [1, 2], 2, 2),
    ],
)
def test_meteor_chunks(words, wanted, matches, chunks):
    metric = Meteor([from_rows([[7]]), from_rows([wanted])], STEMS)
    (row,) = metric.statistics(from_rows([words]), np.arange(1))
    assert row.tolist() == [matches, chunks, len(words), len(wanted)]
    precision, recall = matches / len(words), matches / len(wanted)
    mean = 10 * precision * recall / (recall + 9 * precision)
    assert metric.score(row) == pytest.approx(100 * mean * (1 - (chunks / matches) ** 3 / 2))
