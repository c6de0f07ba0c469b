"""From phrase counts to a table: the standard scores, or smoothed ones with more features."""

import os

import numpy as np

from segkit_decoder.lm.estimate import discounts
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.problem import ORIENTATIONS
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences, from_rows, slices

OPTIONS_KEPT = 100
X = os.environ.get("X", "")

_ORIENTATION_PRIOR = 0.5
_BOUNDARY_PRIOR = 4.0


def build_table(bitext: Bitext, counts: PhraseCounts, *, standard: bool) -> Table:
    """Columns: p(source | target), its lexical weight, p(target | source), its lexical weight;
    unless `standard`, whether the pair was seen once, or twice, and how many words of each side
    have no link."""
    source, target = bitext.source.sentences.tokens, bitext.target.sentences.tokens
    probability = _relative_frequency if standard else _kneser_ney
    source_scores, target_scores = bitext.lexical_scores()
    columns = [
        probability(counts, counts.target_id, counts.source_id),
        _sums(source_scores, counts.source, counts.source_length),
        probability(counts, counts.source_id, counts.target_id),
        _sums(target_scores, counts.target, counts.target_length),
    ]
    merit = 3 * columns[2] + columns[0] + (columns[1] + columns[3]) / 2
    if not standard:
        columns += [
            (counts.seen == 1).astype(np.float32),
            (counts.seen == 2).astype(np.float32),
            _sums(bitext.source.link_counts == 0, counts.source, counts.source_length),
            _sums(bitext.target.link_counts == 0, counts.target, counts.target_length),
        ]
    example = np.empty(counts.source_id.max(initial=-1) + 1, np.int64)
    example[counts.source_id] = np.arange(len(counts.seen))
    sources = slices(source, counts.source[example], counts.source_length[example])
    trie, groups, order = index_options(sources, counts.source_id, merit, OPTIONS_KEPT)
    features = np.empty((len(order), len(columns)), np.float32)
    for index, column in enumerate(columns):
        features[:, index] = column[order]
    del columns, sources
    reordering = _reordering(counts) if standard else _smoothed_reordering(bitext, counts)
    starts, lengths = counts.target[order], counts.target_length[order]
    units = from_rows([]) if standard else slices(bitext.bilingual.tokens, starts, lengths)
    return Table(trie, groups, features, reordering[order], slices(target, starts, lengths), units)


def _sums(values: Doubles, starts: Ints, lengths: Ints) -> Floats:
    running = np.concatenate(([0.0], np.cumsum(values)))
    return (running[starts + lengths] - running[starts]).astype(np.float32)


def _relative_frequency(counts: PhraseCounts, given: Ints, _predicted: Ints) -> Floats:
    return np.log(counts.seen / np.bincount(given, counts.seen)[given]).astype(np.float32)


def _kneser_ney(counts: PhraseCounts, given: Ints, predicted: Ints) -> Floats:
    """Modified Kneser-Ney smoothing of phrase probabilities (Foster, Kuhn and Johnson, 2006)."""
    discount = discounts(counts.seen)[np.minimum(counts.seen, 3)]
    spread = np.bincount(predicted)[predicted] / len(predicted)
    mass = counts.seen - discount + np.bincount(given, discount)[given] * spread
    return np.log(mass / np.bincount(given, counts.seen)[given]).astype(np.float32)


def _reordering(counts: PhraseCounts) -> Floats:
    totals = counts.seen[:, None] + ORIENTATIONS * _ORIENTATION_PRIOR
    return np.log((counts.orientations + _ORIENTATION_PRIOR) / totals, dtype=np.float32)


def _smoothed_reordering(bitext: Bitext, counts: PhraseCounts) -> Floats:
    """Most pairs occur once, so their counts lean on those of the words at their edge."""
    source, target = bitext.source.sentences.tokens, bitext.target.sentences.tokens
    scores = np.empty(counts.orientations.shape, np.float32)
    for side in range(2):
        words = (
            source[counts.source + side * (counts.source_length - 1)],
            target[counts.target + side * (counts.target_length - 1)],
        )
        totals = [np.bincount(word, counts.seen) for word in words]
        for column in range(side * ORIENTATIONS, (side + 1) * ORIENTATIONS):
            own = counts.orientations[:, column].astype(np.float32)
            overall = (own.sum(dtype=np.float64) + 1) / (counts.seen.sum() + ORIENTATIONS)
            for word, total in zip(words, totals, strict=True):
                seen = np.bincount(word, counts.orientations[:, column])
                own += (_BOUNDARY_PRIOR / 2 * (seen + 10 * overall) / (total + 10))[word]
            scores[:, column] = np.log(own / (counts.seen + _BOUNDARY_PRIOR))
    return scores
