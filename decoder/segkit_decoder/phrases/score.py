"""From phrase counts to a table: the standard scores, or smoothed ones with more features."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.lm.estimate import discounts
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.phrases.reordering import smoothed_reordering, standard_reordering
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.problem import REORDERING_FEATURES
from segkit_decoder.sentences import Doubles, Flags, Floats, Ints, Slices, from_rows, slices

OPTIONS_KEPT = 100

Column = NDArray[Any]


def build_table(bitext: Bitext, counts: PhraseCounts, *, standard: bool) -> Table:
    """The phrase model's table. Unless `standard`, its units are the bitext's bilingual words."""
    columns = phrase_columns(bitext, counts, standard=standard)
    lengths = counts.target_length.astype(np.int16)
    return assemble(
        bitext,
        counts,
        columns,
        merit=3 * columns[2] + columns[0] + (columns[1] + columns[3]) / 2,
        reordering=standard_reordering(counts) if standard else smoothed_reordering(bitext, counts),
        units=None if standard else Slices(bitext.bilingual.tokens, counts.target, lengths),
        precision=np.float32 if standard else np.float16,
    )


def phrase_columns(bitext: Bitext, counts: PhraseCounts, *, standard: bool) -> list[Column]:
    """p(source | target), its lexical weight, p(target | source), its lexical weight; unless
    `standard`, whether the pair was seen once, or twice, and each side's unlinked words."""
    probability = _relative_frequency if standard else _kneser_ney
    source_scores, target_scores = bitext.lexical_scores()
    columns: list[Column] = [
        probability(counts, counts.target_id, counts.source_id),
        range_sums(source_scores, counts.source, counts.source_length),
        probability(counts, counts.source_id, counts.target_id),
        range_sums(target_scores, counts.target, counts.target_length),
    ]
    if not standard:
        columns += [
            counts.seen == 1,
            counts.seen == 2,
            range_sums(bitext.source.link_counts == 0, counts.source, counts.source_length),
            range_sums(bitext.target.link_counts == 0, counts.target, counts.target_length),
        ]
    return columns


def assemble(
    bitext: Bitext,
    counts: PhraseCounts,
    columns: list[Column],
    *,
    merit: Column,
    reordering: Iterator[Floats] | None = None,
    units: Slices | None = None,
    barred: Flags | None = None,
    precision: Any = np.float32,
) -> Table:
    """A table of the counted pairs, but for those with a `barred` source token. `columns` is
    emptied, to free its memory."""
    rows = np.arange(len(merit), dtype=np.int32)
    if barred is not None:
        rows = rows[range_sums(barred, counts.source, counts.source_length) == 0]
    _, example, source_of = np.unique(
        counts.source_id[rows], return_index=True, return_inverse=True
    )
    starts, lengths = counts.source[rows[example]], counts.source_length[rows[example]]
    sources = slices(bitext.source.sentences.tokens, starts, lengths)
    trie, groups, order = index_options(sources, source_of, merit[rows], OPTIONS_KEPT)
    order = rows[order].astype(np.int64)
    del sources, source_of, example, rows
    features = np.stack(columns, axis=1, dtype=precision).take(order, axis=0)
    columns.clear()
    orientations = np.zeros((len(order), REORDERING_FEATURES), precision)
    for index, column in enumerate(reordering or ()):
        orientations[:, index] = column[order]
    places = counts.target[order], counts.target_length[order].astype(np.int16)
    targets, kept = Slices(bitext.target.sentences.tokens, *places), Slices.of(from_rows([]))
    if units:
        kept = Slices(units.tokens, units.starts[order], units.lengths[order])
    return Table(trie, groups, features, orientations, targets, kept)


def range_sums(values: Doubles | Flags, starts: Ints, lengths: NDArray[np.int8]) -> Floats:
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
