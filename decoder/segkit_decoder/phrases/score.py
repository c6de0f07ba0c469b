"""From phrase counts to a table: the standard scores, or smoothed ones with more features."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.lm.estimate import discounts
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.problem import ORIENTATIONS
from segkit_decoder.sentences import Doubles, Flags, Floats, Ints, Slices, from_rows, slices

OPTIONS_KEPT = 100

_ORIENTATION_PRIOR = 0.5
_EDGE_WORD_PRIOR = 4.0
_OVERALL_PRIOR = 10.0


def build_table(bitext: Bitext, counts: PhraseCounts, *, standard: bool) -> Table:
    """Columns: p(source | target), its lexical weight, p(target | source), its lexical weight;
    unless `standard`, whether the pair was seen once, or twice, and how many words of each side
    have no link."""
    probability = _relative_frequency if standard else _kneser_ney
    precision: Any = np.float32 if standard else np.float16
    source_scores, target_scores = bitext.lexical_scores()
    columns: list[NDArray[Any]] = [
        probability(counts, counts.target_id, counts.source_id),
        _sums(source_scores, counts.source, counts.source_length),
        probability(counts, counts.source_id, counts.target_id),
        _sums(target_scores, counts.target, counts.target_length),
    ]
    merit = 3 * columns[2] + columns[0] + (columns[1] + columns[3]) / 2
    _, example, source_of = np.unique(counts.source_id, return_index=True, return_inverse=True)
    source_tokens = bitext.source.sentences.tokens
    sources = slices(source_tokens, counts.source[example], counts.source_length[example])
    trie, groups, order = index_options(sources, source_of, merit, OPTIONS_KEPT)
    del sources, source_of, example, merit
    if not standard:
        columns += [
            counts.seen == 1,
            counts.seen == 2,
            _sums(bitext.source.link_counts == 0, counts.source, counts.source_length),
            _sums(bitext.target.link_counts == 0, counts.target, counts.target_length),
        ]
    features = np.stack(columns, axis=1, dtype=precision).take(order, axis=0)
    del columns
    columns = list(_reordering(counts) if standard else _smoothed_reordering(bitext, counts))
    reordering = np.stack(columns, axis=1, dtype=precision).take(order, axis=0)
    places = counts.target[order], counts.target_length[order].astype(np.int16)
    targets = Slices(bitext.target.sentences.tokens, *places)
    units = Slices.of(from_rows([])) if standard else Slices(bitext.bilingual.tokens, *places)
    return Table(trie, groups, features, reordering, targets, units)


def _sums(values: Doubles | Flags, starts: Ints, lengths: NDArray[np.int8]) -> Floats:
    running = np.concatenate(([0.0], np.cumsum(values)))
    return np.asarray(running[starts + lengths] - running[starts], np.float32)


def _relative_frequency(counts: PhraseCounts, given: Ints, _predicted: Ints) -> Floats:
    return np.log(counts.seen / np.bincount(given, counts.seen)[given]).astype(np.float32)


def _kneser_ney(counts: PhraseCounts, given: Ints, predicted: Ints) -> Floats:
    """Modified Kneser-Ney smoothing of phrase probabilities (Foster, Kuhn and Johnson, 2006)."""
    discount = discounts(counts.seen)[np.minimum(counts.seen, 3)]
    spread = np.bincount(predicted)[predicted] / len(predicted)
    mass = counts.seen - discount + np.bincount(given, discount)[given] * spread
    return np.log(mass / np.bincount(given, counts.seen)[given]).astype(np.float32)


def _reordering(counts: PhraseCounts) -> Iterator[Floats]:
    totals = counts.seen + ORIENTATIONS * _ORIENTATION_PRIOR
    for own in counts.orientations.T:
        yield np.log((own + _ORIENTATION_PRIOR) / totals, dtype=np.float32)


def _smoothed_reordering(bitext: Bitext, counts: PhraseCounts) -> Iterator[Floats]:
    """Most pairs occur once, so their counts lean on those of the two words at that edge."""
    source, target = bitext.source.sentences.tokens, bitext.target.sentences.tokens
    totals = counts.seen.astype(np.float32) + _EDGE_WORD_PRIOR
    for side, columns in enumerate(np.split(counts.orientations.T, 2)):
        words = (
            source[counts.source + side * (counts.source_length - 1)].astype(np.intp),
            target[counts.target + side * (counts.target_length - 1)].astype(np.intp),
        )
        frequencies = [np.bincount(word, counts.seen) + _OVERALL_PRIOR for word in words]
        for column in columns:
            own, smoothed = column.astype(np.float64), column.astype(np.float32)
            overall = (own.sum() + 1) / (counts.seen.sum() + ORIENTATIONS)
            for word, frequency in zip(words, frequencies, strict=True):
                share = (np.bincount(word, own) + _OVERALL_PRIOR * overall) / frequency
                smoothed += (_EDGE_WORD_PRIOR / len(words) * share).astype(np.float32)[word]
            yield np.log(smoothed / totals)
