"""From phrase counts to a table: the standard scores, or smoothed ones with more features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.kernel import kernel
from segkit_decoder.lm.estimate import discounts
from segkit_decoder.numbering import number
from segkit_decoder.phrases.bitext import Bitext, TokenScores
from segkit_decoder.phrases.count import (
    PARTNERS,
    PARTNERS_ONCE,
    PARTNERS_TWICE,
    SEEN,
    PhraseCounts,
)
from segkit_decoder.phrases.statistics import PairStatistics
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.problem import REORDERING_FEATURES
from segkit_decoder.sentences import Doubles, Flags, Floats, Ints, Slices, from_rows, slices

OPTIONS_KEPT = 100

Column = NDArray[Any]


def phrase_columns(
    scores: tuple[TokenScores, TokenScores], counts: PhraseCounts, smoothing: PairStatistics | None
) -> list[Column]:
    """p(source | target), its lexical weight, p(target | source), its lexical weight. With
    `smoothing`, also whether the pair was seen once, or twice, and each side's unlinked words."""

    def probability(given: Ints, predicted: Ints) -> Floats:
        mass = _kneser_ney(counts.seen, given, predicted, smoothing) if smoothing else counts.seen
        return np.asarray(np.log(mass / given[:, SEEN]), np.float32)

    source, target = scores
    source_places = counts.source, counts.source_length
    target_places = counts.target, counts.target_length
    columns: list[Column] = [
        probability(counts.target_marginals, counts.source_marginals),
        range_sums(source.lexical, *source_places),
        probability(counts.source_marginals, counts.target_marginals),
        range_sums(target.lexical, *target_places),
    ]
    if smoothing:
        columns += [
            counts.seen == 1,
            counts.seen == 2,
            range_sums(source.unlinked, *source_places),
            range_sums(target.unlinked, *target_places),
        ]
    return columns


def assemble(
    bitext: Bitext,
    counts: PhraseCounts,
    columns: list[Column],
    *,
    merit: Column,
    reordering: Floats | None = None,
    units: Slices | None = None,
    barred: Flags | None = None,
) -> Table:
    """A table of the counted pairs, but for those with a `barred` source token. `columns` is
    emptied, to free its memory."""
    rows = np.arange(len(merit), dtype=np.int32)
    if barred is not None:
        rows = rows[range_sums(barred, counts.source, counts.source_length) == 0]
    source_of, example = number(counts.source_id[rows].astype(np.int64))
    starts, lengths = counts.source[rows[example]], counts.source_length[rows[example]]
    sources = slices(bitext.source.sentences.tokens, starts, lengths)
    trie, groups, order = index_options(sources, source_of, merit[rows], OPTIONS_KEPT)
    order = rows[order].astype(np.int64)
    del sources, source_of, example, rows
    features = np.stack(columns, axis=1, dtype=np.float32).take(order, axis=0)
    columns.clear()
    if reordering is None:
        reordering = np.zeros((len(merit), REORDERING_FEATURES), np.float32)
    places = counts.target[order], counts.target_length[order].astype(np.int16)
    targets, kept = Slices(bitext.target.sentences.tokens, *places), Slices.of(from_rows([]))
    if units:
        kept = Slices(units.tokens, units.starts[order], units.lengths[order])
    return Table(trie, groups, features, reordering.take(order, axis=0), targets, kept)


def range_sums(values: Doubles | Floats | Flags, starts: Ints, lengths: NDArray[np.int8]) -> Floats:
    sums = np.empty(len(starts), np.float32)
    _sum_ranges(values, np.ascontiguousarray(starts), np.ascontiguousarray(lengths), sums)
    return sums


@kernel
def _sum_ranges(values: Column, starts: Ints, lengths: NDArray[np.int8], sums: Floats) -> None:
    for row in range(len(starts)):
        total = 0.0
        for position in range(starts[row], starts[row] + lengths[row]):
            total += values[position]
        sums[row] = total


def _kneser_ney(seen: Ints, given: Ints, predicted: Ints, statistics: PairStatistics) -> Doubles:
    """Each pair's count after modified Kneser-Ney smoothing (Foster, Kuhn and Johnson, 2006)."""
    amounts = discounts(statistics.counts_of_counts)
    once, twice = given[:, PARTNERS_ONCE], given[:, PARTNERS_TWICE]
    more_often = given[:, PARTNERS] - once - twice
    spared = amounts[1] * once + amounts[2] * twice + amounts[3] * more_often
    spread = predicted[:, PARTNERS] / statistics.pairs
    return np.asarray(seen - amounts[np.minimum(seen, 3)] + spared * spread)
