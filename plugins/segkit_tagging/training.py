"""Train with scikit-learn or sklearn-crfsuite, and export the weights."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, combinations
from pathlib import Path

import numpy as np
import sklearn_crfsuite
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from sklearn.svm import LinearSVC

import segkit
from segkit.toolkit import Flags, Floats, Longs, offsets_of, spread
from segkit_tagging.linear import (
    ALLOWED,
    DECISION,
    FORBIDDEN,
    OWN_COLUMNS,
    Cell,
    Linear,
    Rows,
    Template,
    compile_templates,
    feature_keys,
)

LETTER_WINDOW = [(OWN_COLUMNS, distance) for distance in range(-5, 6)]
PREVIOUS_TAGS = [(DECISION, distance) for distance in range(-5, 0)]
"""The paper's features."""

_ITERATIONS = 80
_SPARE_BYTES = 1 << 16
_SMALLEST_WEIGHT = 0.004


def quadratic(cells: Sequence[Cell]) -> tuple[list[Template], list[float]]:
    """Templates and their values, whose inner product is the kernel (x·y + 1)² over the cells.

    For binary x and y, the kernel expands to 1 + 3 Σ xᵢyᵢ + 2 Σ xᵢxⱼyᵢyⱼ with i < j.
    """
    pairs = list(combinations(cells, 2))
    return [*zip(cells), *pairs], [3**0.5] * len(cells) + [2**0.5] * len(pairs)


def train_svm(
    rows: Rows,
    labels: Longs,
    follows: Longs,
    templates: Sequence[Template],
    values: Sequence[float] | None = None,
    *,
    cost: float,
    seed: int,
) -> Linear:
    """One SVM for each label against the rest, from the positions where it is one of several."""
    positions = rows.positions()
    rows.cells[positions, DECISION] = labels[positions] + 1
    before = np.where(np.isin(positions, rows.starts), -1, labels[positions - 1])
    options = rows.allowed[positions] & follows[before]
    positions, options = positions[_has_choice(options)], options[_has_choice(options)]
    compiled = compile_templates(templates, rows)
    keys, features = np.unique(feature_keys(rows, positions, compiled), return_inverse=True)
    scale = np.array([1, *(values or [1] * len(templates))], float)
    key_scale = np.zeros(len(keys))
    key_scale[features] = scale
    weights = np.zeros((len(keys), len(follows) - 1))
    for label in range(weights.shape[1]):
        possible = options >> label & 1 == 1
        wanted = labels[positions[possible]] == label
        if len(set(wanted)) == 2:
            svm = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.05, random_state=seed)
            svm.fit(_sparse(features[possible], scale, len(keys)), wanted)
            weights[:, label] = svm.coef_[0] * key_scale
        elif len(wanted):
            weights[features[0, 0], label] = 1 if wanted[0] else -1
    return _pruned(compiled, follows, keys, weights, np.zeros((0, 0), np.float32))


def _sparse(features: Longs, scale: Floats, width: int) -> csr_array:
    count, per_row = features.shape
    offsets = np.arange(count + 1, dtype=np.int32) * per_row
    indices = features.astype(np.int32).ravel()
    return csr_array((np.tile(scale, count), indices, offsets), (count, width))


def train_crf(
    rows: Rows,
    labels: Longs,
    follows: Longs,
    templates: Sequence[Template],
    penalties: tuple[float, float],
) -> Linear:
    """A linear-chain CRF by L-BFGS, with L1 and L2 `penalties`.

    CRFsuite cannot forbid a label. So each position has its allowed labels as a feature, and a
    position without a choice has no other.
    """
    compiled = compile_templates([((ALLOWED, 0),), *templates], rows)
    free = np.flatnonzero(_has_choice(rows.allowed))
    keys, features = np.unique(feature_keys(rows, free, compiled), return_inverse=True)
    names = np.array(list(map(str, range(len(keys)))), object)
    items = [[f"-{mask}"] for mask in rows.allowed.tolist()]
    for position, row in zip(free.tolist(), names[features].tolist(), strict=True):
        items[position] = row
    free_before = offsets_of(_has_choice(rows.allowed))
    spans = np.stack([rows.starts, rows.ends], axis=1)
    spans = spans[free_before[rows.ends] > free_before[rows.starts]].tolist()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model")
        crf = sklearn_crfsuite.CRF(
            c1=penalties[0], c2=penalties[1], max_iterations=_ITERATIONS, model_filename=str(file)
        )
        crf.fit(
            (items[start:end] for start, end in spans),
            (list(map(str, labels[start:end].tolist())) for start, end in spans),
        )
        _check_written(file)
        return _exported(crf, compiled, follows, keys)


def _check_written(file: Path) -> None:
    """CRFsuite ignores failed writes, and then crashes as it reads its model back."""
    try:
        with file.open("r+b") as model:
            header, size = model.read(8), file.stat().st_size
            model.seek(size)
            model.write(bytes(_SPARE_BYTES))  # If there is room for more, there was for the model.
    except OSError as error:
        raise _no_space(file) from error
    if header != b"lCRF" + size.to_bytes(4, "little"):
        raise _no_space(file)


def _no_space(file: Path) -> segkit.SegkitError:
    return segkit.SegkitError(
        f"There is no space left in the temporary folder {file.parents[1]}, which training a CRF "
        "needs. Free some, or name another folder in the variable TMPDIR."
    )


def _exported(crf: sklearn_crfsuite.CRF, templates: Longs, follows: Longs, keys: Longs) -> Linear:
    count = len(follows) - 1
    weights = np.zeros((len(keys), count))
    for (name, label), weight in crf.state_features_.items():
        if not name.startswith("-"):
            weights[int(name), int(label)] = weight
    transitions = np.zeros((count, count), np.float32)
    for (label, following), weight in crf.transition_features_.items():
        transitions[int(label), int(following)] = weight
    transitions[follows[:-1, None] >> np.arange(count) & 1 == 0] = FORBIDDEN
    return _pruned(templates, follows, keys, weights, transitions)


def _has_choice(options: Longs) -> Flags:
    return np.bitwise_count(options) > 1


def _pruned(
    templates: Longs,
    follows: Longs,
    keys: Longs,
    weights: NDArray[np.floating],
    transitions: NDArray[np.floating],
) -> Linear:
    kept = np.abs(weights).max(axis=1) >= _SMALLEST_WEIGHT
    return Linear(templates, follows, keys[kept], weights[kept].astype(np.float16), transitions)


def train_ranker(
    contests: Sequence[Sequence[Sequence[str]]], *, cost: float, seed: int
) -> dict[str, float]:
    """Weights by which the first candidate of each contest, a list of features, scores highest."""
    if not contests:
        return {}
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    candidates = list(chain.from_iterable(contests))
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(candidates)), np.int64)
    features = _sparse(
        columns.reshape(len(candidates), -1), np.ones(len(candidates[0]), np.float32), len(numbers)
    )
    firsts = offsets_of(list(map(len, contests)))
    contest, losers = spread(firsts[:-1] + 1, firsts[1:])
    leads = features[firsts[contest]] - features[losers]
    # The SVM needs two classes. A row of zeros gives it the second, and changes nothing.
    rows = vstack([leads, csr_array((1, len(numbers)))], "csr")
    svm = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.1, random_state=seed)
    svm.fit(rows, np.arange(rows.shape[0]) < len(losers))
    return dict(zip(numbers, svm.coef_[0].tolist(), strict=True))
