"""The word-based noisy channel (Sharman; Brown and others, 1990) as a table of options.

Each target word sends a number of source words, its fertility, through the channel. An option is
one target word with those source words, and the words of fertility 0 that were seen before it; or
a source word that no target word sent.
"""

import numpy as np

from segkit_decoder.align.lexicon import Glossary
from segkit_decoder.align.symmetrize import select_links
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.ranking import best_rows
from segkit_decoder.phrases.score import assemble, range_sums
from segkit_decoder.phrases.table import Table
from segkit_decoder.sentences import Doubles, Flags
from segkit_decoder.tuples.cutting import blocks, count_pieces, cut, join_pieces, unfold

_MAX_FERTILITY = 5
_FERTILITY_PRIOR = 2.0


def build_channel_table(bitext: Bitext, glossary: Glossary, barred: Flags) -> Table:
    """`glossary` gives source words from target words. Columns: the log probability of the
    option's source words under it, and that of the target words' fertilities."""
    bitext, origins = unfold(_one_sender_each(bitext, glossary))
    pieces = join_pieces(cut(bitext), blocks(bitext))
    counts, _ = count_pieces(bitext, pieces, np.zeros((len(pieces.source), 0), np.int32))
    columns = [
        range_sums(_word_scores(bitext, glossary), counts.source, counts.source_length),
        range_sums(_fertility_scores(bitext), counts.target, counts.target_length),
    ]
    return assemble(bitext, counts, columns, merit=counts.seen, barred=barred[origins])


def _link_probabilities(bitext: Bitext, glossary: Glossary) -> Doubles:
    senders, words = bitext.target.linked_words, bitext.source.linked_words
    return glossary.look_up(senders, words).astype(np.float64)


def _one_sender_each(bitext: Bitext, glossary: Glossary) -> Bitext:
    kept = np.zeros(len(bitext.source.linked), np.bool_)
    kept[best_rows(bitext.source.linked, _link_probabilities(bitext, glossary), 1)] = True
    links = select_links(bitext.links, kept)
    return Bitext(bitext.source.sentences, bitext.target.sentences, links)


def _word_scores(bitext: Bitext, glossary: Glossary) -> Doubles:
    source = bitext.source
    spurious = ((source.link_counts == 0).sum() + 1) / (len(source.link_counts) + 2)
    probabilities = spurious * glossary.from_nothing[source.sentences.tokens].astype(np.float64)
    probabilities[source.linked] = _link_probabilities(bitext, glossary)
    return np.asarray(np.log(probabilities))


def _fertility_scores(bitext: Bitext) -> Doubles:
    words = bitext.target.sentences.tokens.astype(np.int64)
    fertility = np.minimum(bitext.target.link_counts, _MAX_FERTILITY)
    both = words * (_MAX_FERTILITY + 1) + fertility
    overall = np.bincount(fertility)[fertility] / len(words)
    smoothed = np.bincount(both)[both] + _FERTILITY_PRIOR * overall
    return np.asarray(np.log(smoothed / (np.bincount(words)[words] + _FERTILITY_PRIOR)))
