"""The bilingual n-gram model of Banchs and others: a table of tuples, and their sequences."""

import numpy as np

from segkit_decoder.align.lexicon import Lexicon
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.score import assemble, phrase_columns, smoothed_reordering
from segkit_decoder.phrases.table import Table
from segkit_decoder.search.problem import MONOTONE, ORIENTATIONS
from segkit_decoder.sentences import RESERVED, Flags, Sentences, Slices, ranges, slices
from segkit_decoder.tuples.cutting import (
    Pieces,
    count_pieces,
    cut,
    join_pieces,
    orientations,
    unfold,
)


def build_tuple_table(
    bitext: Bitext, lexicon: Lexicon, barred: Flags, *, reorders: bool, standard: bool
) -> tuple[Table, Sentences]:
    """The table, and each training pair as its tuples' ids. No option holds a `barred` token.

    Columns: unless `standard`, those of the phrase model; then the IBM-1 score of the target
    given the source, and the reverse.
    """
    origins = np.arange(len(barred))
    if reorders:
        bitext, origins = unfold(bitext)
    source, target = bitext.source.sentences, bitext.target.sentences
    tuples = cut(bitext)
    extra = _embedded_words(bitext, tuples, lexicon)
    seen = np.zeros((len(extra.source), 2 * ORIENTATIONS), np.int32)
    seen[:, MONOTONE::ORIENTATIONS] = 1
    seen = np.vstack([orientations(tuples, origins, source), seen])
    counts, row = count_pieces(bitext, join_pieces(tuples, extra), seen)
    left = slices(source.tokens, counts.source, counts.source_length)
    right = slices(target.tokens, counts.target, counts.target_length)
    columns = [] if standard else phrase_columns(bitext, counts, standard=False)
    columns += [lexicon.forward.model_one(left, right), lexicon.backward.model_one(right, left)]
    ids = np.arange(len(counts.seen), dtype=np.int32)
    table = assemble(
        bitext,
        counts,
        columns,
        merit=np.log(counts.seen) + columns[-1] / 100,
        reordering=smoothed_reordering(bitext, counts) if reorders and not standard else None,
        units=Slices(ids + RESERVED, ids, np.ones(len(ids), np.int16)),
        barred=barred[origins],
    )
    sequences = row[: len(tuples.source)] + RESERVED
    return table, Sentences(sequences, np.searchsorted(tuples.source, source.offsets))


def _embedded_words(bitext: Bitext, tuples: Pieces, lexicon: Lexicon) -> Pieces:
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
    ranked = np.lexsort((-fit, word))
    best = ranked[np.unique(word[ranked], return_index=True)[1]]
    return Pieces(word[best], word[best] + 1, partner[best], partner[best] + 1)
