"""Builds a phrase table in three passes, each of which sees a small share of the pairs at a time.

1. Each shard of the text is searched for phrase pairs, which are sorted by their target phrase.
2. Each bucket of target phrases is counted and pruned, and sorted by the source's first word.
3. Each bucket of first words is scored, and becomes a branch of the table.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segkit_decoder.numbering import number
from segkit_decoder.phrases.bitext import Bitext, TokenScores
from segkit_decoder.phrases.branches import Branch, join_branches
from segkit_decoder.phrases.count import PAIR, PhraseCounts, count_pairs, marginals
from segkit_decoder.phrases.extract import OCCURRENCE, extract
from segkit_decoder.phrases.levels import quantized
from segkit_decoder.phrases.reordering import smoothed_reordering, standard_reordering
from segkit_decoder.phrases.score import assemble, phrase_columns
from segkit_decoder.phrases.statistics import EdgePriors, PairStatistics
from segkit_decoder.phrases.table import Table
from segkit_decoder.resources import Resources
from segkit_decoder.runs import Run, SortedRuns, buckets_of_words, shard_size
from segkit_decoder.sentences import Flags, Ints, Longs, Records, chunks_of, frequencies_of

_LONG_PHRASE = 5


class TableRecipe(NamedTuple):
    max_length: int
    standard: bool = False
    """Moses's scores, unsmoothed and exact, for every pair."""
    copies: int = 1
    """So many pairs in a row are one pair in several segmentations. A phrase pair that several of
    them share counts once."""
    longest_singleton: int = 127
    """A pair that was seen once is pruned if its source has more tokens."""


class _Shard(NamedTuple):
    bitext: Bitext
    barred: Flags
    source_start: int
    target_start: int


class _Text(NamedTuple):
    """What the tasks of the second and third pass share."""

    bitext: Bitext
    scores: tuple[TokenScores, TokenScores]
    recipe: TableRecipe
    bucket_of_word: Ints


def build_table(bitext: Bitext, barred: Flags, recipe: TableRecipe, resources: Resources) -> Table:
    """The table, without units. No phrase holds a `barred` source token."""
    bucket_of_word = buckets_of_words(frequencies_of(bitext.source.sentences.tokens))
    text, statistics = (
        _Text(bitext, bitext.token_scores(), recipe, bucket_of_word),
        PairStatistics(bitext),
    )
    shards = list(_shards(bitext, barred, recipe.copies))
    with SortedRuns(PAIR, resources) as pairs, SortedRuns(np.dtype(np.int64), resources) as pruned:
        with SortedRuns(OCCURRENCE, resources) as occurrences:
            for run in resources.map(_extract_shard, (recipe, len(shards)), shards):
                occurrences.add(run)
            for kept, left_out in resources.map(_count_bucket, text, occurrences.buckets()):
                statistics.add(bitext, _as_counts(kept.records))
                statistics.add_pruned(len(left_out.records))
                pairs.add(kept)
                pruned.add(left_out)
        shared = text, statistics, statistics.edge_priors()
        buckets = zip(pairs.buckets(), pruned.buckets(), strict=True)
        branches = resources.map(_score_bucket, shared, buckets)
        return join_branches(branches, bitext.target.sentences.tokens, resources)


def _shards(bitext: Bitext, barred: Flags, copies: int) -> Iterator[_Shard]:
    source, target = bitext.source.sentences.offsets, bitext.target.sentences.offsets
    for pairs in chunks_of(target[::copies], shard_size(int(target[-1]))):
        rows = range(pairs.start * copies, pairs.stop * copies)
        own = barred[source[rows.start] : source[rows.stop]]
        yield _Shard(bitext.part(rows), own, source[rows.start], target[rows.start])


def _extract_shard(shared: tuple[TableRecipe, int], shard: _Shard) -> Run:
    recipe, buckets = shared
    found = extract(shard.bitext, shard.barred, recipe.max_length)
    if recipe.copies > 1:
        found = _without_repeats(found, shard.bitext.target.sentences.offsets, recipe.copies)
    found["source"] += shard.source_start
    found["target"] += shard.target_start
    return Run.sorted(found, found["target_code"] % buckets, buckets)


def _without_repeats(found: Records, offsets: Longs, copies: int) -> Records:
    sentence = np.searchsorted(offsets, found["target"], "right") - 1
    in_first_copy = found["target"] - offsets[sentence] + offsets[sentence - sentence % copies]
    return found[number(found["source_code"] + in_first_copy * 128 + found["target_length"])[1]]


def _count_bucket(text: _Text, found: Records) -> tuple[Run, Run]:
    """The pairs that stay, and the source codes of the pruned ones, which still count."""
    pairs, target_id = count_pairs(text.bitext, found)
    if not text.recipe.standard:
        firm = np.flatnonzero(~_is_loose(pairs, text.scores))
        pairs, target_id = pairs.take(firm), target_id[firm]
    pairs["target_marginals"] = marginals(target_id, pairs["seen"].copy())
    is_pruned = (pairs["seen"] == 1) & (pairs["source_length"] > text.recipe.longest_singleton)
    bucket = text.bucket_of_word[text.bitext.source.sentences.tokens[pairs["source"]]]
    buckets = text.bucket_of_word[-1] + 1
    return (
        Run.sorted(pairs.compress(~is_pruned), bucket[~is_pruned], buckets),
        Run.sorted(pairs["source_code"][is_pruned], bucket[is_pruned], buckets),
    )


def _is_loose(pairs: Records, scores: tuple[TokenScores, TokenScores]) -> Flags:
    """Long pairs that occur once and have an unlinked word at an edge: a quarter of a table,
    which shorter pairs replace at no loss."""
    loose = np.zeros(len(pairs), np.bool_)
    for side, own in zip(("source", "target"), scores, strict=True):
        starts, lengths = pairs[side], pairs[f"{side}_length"]
        loose |= own.unlinked[starts] | own.unlinked[starts + lengths - 1]
    return np.asarray(loose & (pairs["seen"] == 1) & (pairs["source_length"] >= _LONG_PHRASE))


def _as_counts(pairs: Records) -> PhraseCounts:
    """Without what is known of the source phrases only once they are together."""
    unknown = np.zeros(0, np.int32)
    return PhraseCounts._make(
        unknown if name in ("source_id", "source_marginals") else pairs[name]
        for name in PhraseCounts._fields
    )


def _score_bucket(
    shared: tuple[_Text, PairStatistics, EdgePriors], bucket: tuple[Records, Longs]
) -> Branch:
    (text, statistics, priors), (pairs, pruned_codes) = shared, bucket
    source_id, _ = number(np.concatenate([pairs["source_code"], pruned_codes]))
    seen = np.concatenate([pairs["seen"], np.ones(len(pruned_codes), np.int32)])
    counts = _as_counts(pairs)._replace(
        source_id=source_id[: len(pairs)], source_marginals=marginals(source_id, seen)[: len(pairs)]
    )
    if text.recipe.standard:
        columns, reordering = phrase_columns(text.scores, counts, None), standard_reordering(counts)
    else:
        columns = phrase_columns(text.scores, counts, statistics)
        reordering = smoothed_reordering(text.bitext, counts, priors)
    merit = 3 * columns[2] + columns[0] + (columns[1] + columns[3]) / 2
    branch = Branch.of(assemble(text.bitext, counts, columns, merit=merit, reordering=reordering))
    if text.recipe.standard:
        return branch
    return branch._replace(
        features=quantized(branch.features), reordering=quantized(branch.reordering)
    )
