import numpy as np
import pytest

from segkit_decoder.formats.arpa import Spelled
from segkit_decoder.formats.moses import table_rows
from segkit_decoder.sentences import from_rows


def test_rows_equal_those_that_python_formats():
    random, words = np.random.default_rng(0), ["a", "بيت", "longer-word"]
    sources, targets = (
        [random.integers(3, size=random.integers(least, 4)).tolist() for _ in range(300)]
        for least in (1, 0)
    )
    logs = (random.normal(size=(300, 4)) * [0.01, 1, 10, 40]).astype(np.float32)
    logs[0] = np.log([1, 0.5, 0.1, 0.99999999])
    pieces = Spelled.of(f"{word} " for word in words)
    text = table_rows(from_rows(sources), from_rows(targets), logs, pieces).tobytes().decode()
    rows = [list(map(str.split, line.split("|||"))) for line in text.splitlines()]
    assert rows[0][2] == ["1", "0.5", "0.1", "1"]
    for row, source, target, own in zip(rows, sources, targets, logs, strict=True):
        assert row[:2] == [[words[token] for token in side] for side in (source, target)]
        assert list(map(float, row[2])) == [
            pytest.approx(float(f"{value:.7g}"), rel=1e-12) for value in np.exp(own, dtype=float)
        ]
