"""A derivation's words and feature values, worked out afresh from its steps."""

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.lm.automaton import score_tokens
from segkit_decoder.search.decode import Batch
from segkit_decoder.search.joined import joined_features
from segkit_decoder.search.paths import Paths
from segkit_decoder.search.problem import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from segkit_decoder.sentences import Doubles, Flags, Floats, Ints, Longs, Sentences, respell


def path_tokens(batch: Batch, paths: Paths, model: int = 0) -> Sentences:
    """Each path's stream for an n-gram model; by default its target words."""
    rows = model * len(batch.options.features) + paths.option
    return respell(Sentences(rows, paths.offsets), batch.options.streams)


def path_features(batch: Batch, paths: Paths) -> Floats:
    """A row for each path, in the order that `split_weights` cuts."""
    by_step = np.hstack(
        [
            batch.options.features[paths.option],
            batch.spans.features[paths.span],
            _order_features(batch, paths),
        ]
    )
    columns = [_sum_rows(by_step, paths.offsets)]
    for model, automaton in enumerate(batch.models.automata):
        tokens = path_tokens(batch, paths, model)
        scores = score_tokens(automaton, tokens)
        columns.append(_sum_rows(scores[:, None], tokens.offsets + np.arange(tokens.size + 1)))
    if batch.lattices.word_places.size:
        columns.append(-_sum_rows(_resumed_words(batch, paths)[:, None], paths.offsets))
    columns.append(joined_features(batch.joined, path_tokens(batch, paths), are_whole=True))
    return np.hstack(columns, dtype=np.float32)


def _steps(batch: Batch, paths: Paths) -> tuple[Ints, Longs, Flags]:
    """For each step, its first node, where it comes from, and whether it follows another."""
    start, end = batch.spans.start[paths.span], batch.spans.end[paths.span]
    lengths, steps = np.diff(paths.offsets), np.arange(len(start))
    follows = steps != np.repeat(paths.offsets[:-1], lengths)
    origin = np.repeat(batch.lattices.offsets[paths.sentence], lengths)
    return start, np.where(follows, end[steps - 1], origin), follows


def _resumed_words(batch: Batch, paths: Paths) -> Floats:
    """For each step, how many words it takes up again that an earlier step left unfinished."""
    start, last_end, _ = _steps(batch, paths)
    path = np.repeat(np.arange(len(paths.sentence)), np.diff(paths.offsets))
    from_left = np.lexsort((start, path))
    # Of two neighbouring spans, the later pays for their seam. No path starts inside a word.
    later = np.maximum(from_left[:-1], from_left[1:])
    places = batch.lattices.word_places
    seam, last_word = places[start[from_left[1:]]], (places[last_end[later]] - 1) >> 1
    resumes = (seam & 1 == 1) & (seam >> 1 != last_word)
    return np.bincount(later[resumes], minlength=len(start)).astype(np.float32)


def _order_features(batch: Batch, paths: Paths) -> Floats:
    """For each step, its distortion and the reordering scores of it and the step before."""
    start, last_end, follows = _steps(batch, paths)
    end, steps = batch.spans.end[paths.span], np.arange(len(start))
    swaps = follows & (end == start[steps - 1])
    orientation = np.where(start == last_end, MONOTONE, np.where(swaps, SWAP, DISCONTINUOUS))
    values = np.zeros((len(start), 1 + 2 * ORIENTATIONS), np.float32)
    values[:, 0] = -np.abs(batch.lattices.place[start] - batch.lattices.place[last_end])
    reordering, ahead = batch.options.reordering, ORIENTATIONS + orientation
    values[steps, 1 + orientation] = reordering[paths.option, orientation]
    values[steps, 1 + ahead] = np.where(follows, reordering[paths.option[steps - 1], ahead], 0)
    return values


def _sum_rows(values: NDArray[np.float32], offsets: Longs) -> Doubles:
    sums, filled = np.zeros((len(offsets) - 1, values.shape[1])), np.diff(offsets) > 0
    if filled.any():
        sums[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=np.float64)
    return sums
