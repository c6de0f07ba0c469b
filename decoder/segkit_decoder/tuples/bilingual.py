"""The bilingual n-gram model of Banchs and others: a table of tuples, and their sequences."""

import numpy as np

from segkit_decoder.align.lexicon import WordTranslations
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.ranking import best_rows
from segkit_decoder.phrases.reordering import smoothed_reordering
from segkit_decoder.phrases.score import assemble, phrase_columns
from segkit_decoder.phrases.statistics import PairStatistics
from segkit_decoder.phrases.table import Table
from segkit_decoder.search.problem import MONOTONE, ORIENTATIONS
from segkit_decoder.sentences import (
    RESERVED,
    UNKNOWN,
    Flags,
    Ints,
    Longs,
    Sentences,
    Slices,
    offsets_of,
    ranges,
)
from segkit_decoder.tuples.cutting import (
    Pieces,
    count_pieces,
    cut,
    detach,
    identify,
    join_pieces,
    orientations,
    sides,
    unfold,
)

_TUPLES_PER_OPTION = 3
_UNITS_PER_OPTION = 5


def build_tuple_table(
    bitext: Bitext, lexicon: WordTranslations, barred: Flags, *, reorders: bool, standard: bool
) -> tuple[Table, Sentences]:
    """The table, and each training pair as its units' ids. No option holds a `barred` token.

    In the `standard` model, units and options are the tuples. Otherwise a target word without a
    link is a unit of its own, and an option is any short run of units that was seen.

    Columns: unless `standard`, those of the phrase model; then the IBM-1 score of the target
    given the source, and the reverse.
    """
    origins = np.arange(len(barred))
    if reorders:
        bitext, origins = unfold(bitext)
    tuples = cut(bitext)
    units, owners = (tuples, np.arange(len(tuples.source))) if standard else detach(bitext, tuples)
    offsets = np.searchsorted(tuples.source[owners], bitext.source.sentences.offsets)
    text = Sentences(number(pair_keys(*identify(bitext, units)))[0] + RESERVED, offsets)
    first, last = _runs(units, offsets, origins, 1 if standard else _UNITS_PER_OPTION)
    runs = Pieces(
        units.source[first], units.source_end[last], units.target[first], units.target_end[last]
    )
    embedded = _embedded_words(bitext, tuples, lexicon)

    seen = _run_orientations(bitext, tuples, runs, origins)
    in_order = np.zeros((len(embedded.source), 2 * ORIENTATIONS), np.int32)
    in_order[:, MONOTONE::ORIENTATIONS] = 1
    pieces = join_pieces(runs, embedded)
    counts, examples = count_pieces(bitext, pieces, np.vstack([seen, in_order]))

    source, target = sides(bitext, pieces.select(examples))
    statistics = PairStatistics(bitext)
    statistics.add(bitext, counts)
    columns = [] if standard else phrase_columns(bitext.token_scores(), counts, statistics)
    columns += [
        lexicon.forward.model_one(source, target),
        lexicon.backward.model_one(target, source),
    ]
    table = assemble(
        bitext,
        counts,
        columns,
        merit=np.log(counts.seen) + columns[-1] / 100,
        reordering=(
            smoothed_reordering(bitext, counts, statistics.edge_priors())
            if reorders and not standard
            else None
        ),
        units=_option_units(text, first, last, examples),
        barred=barred[origins],
    )
    return table, text


def _runs(units: Pieces, offsets: Longs, origins: Longs, longest: int) -> tuple[Longs, Longs]:
    """The first and last unit of each run whose source words the search can find side by side."""
    ends = np.repeat(offsets[1:], np.diff(offsets))
    choices = np.minimum(ends - np.arange(len(ends)), longest)
    first, last = np.repeat(np.arange(len(ends)), choices), ranges(np.arange(len(ends)), choices)
    with_source = offsets_of(units.source_end > units.source)
    tuples = with_source[last + 1] - with_source[first]
    breaks = offsets_of(np.diff(origins, append=0) != 1)
    in_order = breaks[units.source_end[last] - 1] == breaks[units.source[first]]
    kept = (tuples > 0) & (tuples <= _TUPLES_PER_OPTION) & (in_order | (first == last))
    return first[kept], last[kept]


def _option_units(text: Sentences, first: Longs, last: Longs, pieces: Ints) -> Slices:
    """The units of these pieces. Those past the runs are embedded words, which were never units:
    they point at an UNKNOWN after the text."""
    starts = np.append(first, len(text.tokens)).take(pieces, mode="clip").astype(np.int32)
    lengths = np.append(last - first + 1, 1).take(pieces, mode="clip").astype(np.int16)
    return Slices(np.append(text.tokens, np.int32(UNKNOWN)), starts, lengths)


def _run_orientations(bitext: Bitext, tuples: Pieces, runs: Pieces, origins: Longs) -> Ints:
    placed = orientations(tuples, origins, bitext.source.sentences)
    first, end = np.searchsorted(tuples.source, [runs.source, runs.source_end])
    return np.hstack([placed[first, :ORIENTATIONS], placed[end - 1, ORIENTATIONS:]])


def _embedded_words(bitext: Bitext, tuples: Pieces, lexicon: WordTranslations) -> Pieces:
    """A word that is never a tuple's whole source is paired, wherever it stands, with the target
    word of that tuple that the lexicon likes best."""
    source, target = bitext.source.sentences.tokens, bitext.target.sentences.tokens
    lengths = tuples.source_end - tuples.source
    embedded = np.flatnonzero(~np.isin(source, source[tuples.source[lengths == 1]]))
    around = tuples.select(np.repeat(np.arange(len(lengths)), lengths)[embedded])
    widths = around.target_end - around.target
    word, partner = np.repeat(embedded, widths), ranges(around.target, widths)
    fit = lexicon.forward.look_up(source[word], target[partner])
    fit *= lexicon.backward.look_up(target[partner], source[word])
    best = best_rows(word, fit, 1)
    return Pieces(word[best], word[best] + 1, partner[best], partner[best] + 1)
