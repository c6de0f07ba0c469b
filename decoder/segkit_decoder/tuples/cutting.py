"""Cuts aligned sentence pairs into tuples: the smallest pieces that leave both sides in order."""

from typing import NamedTuple

import numpy as np

from segkit_decoder.numbering import number, pair_keys, row_codes
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.count import PhraseCounts, marginals
from segkit_decoder.search.problem import DISCONTINUOUS, MONOTONE, ORIENTATIONS, SWAP
from segkit_decoder.sentences import Flags, Ints, Links, Longs, Sentences, slices


class Pieces(NamedTuple):
    """Pairs of token ranges in a bitext; ends are exclusive."""

    source: Longs
    source_end: Longs
    target: Longs
    target_end: Longs

    def select(self, rows: Ints | Longs) -> "Pieces":
        return Pieces._make(column[rows] for column in self)


def unfold(bitext: Bitext) -> tuple[Bitext, Longs]:
    """The bitext with its source words in the order of their translations (Crego and others,
    2005), and each token's position before that. An unlinked word moves with the next word."""
    source, links = bitext.source.sentences, bitext.links
    sentence = np.repeat(np.arange(source.size), source.lengths)
    goal = bitext.source.first_links(bitext.target)
    end = bitext.target.sentences.offsets[sentence + 1]
    positions = np.arange(len(goal))
    anchors = (goal >= 0) | (positions == source.offsets[sentence + 1] - 1)
    leader = np.minimum.accumulate(np.where(anchors, positions, len(goal))[::-1])[::-1]
    origins = np.argsort(np.where(goal >= 0, goal, end - 1)[leader], kind="stable")
    moved = np.empty_like(origins)
    moved[origins] = positions
    linked = moved[bitext.source.linked]
    order = np.argsort(linked, kind="stable")
    within = (linked - source.offsets[sentence[linked]]).astype(np.int32)
    unfolded = Sentences(source.tokens[origins], source.offsets)
    relinked = Links(within[order], links.target[order], links.offsets)
    return Bitext(unfolded, bitext.target.sentences, relinked), origins


def blocks(bitext: Bitext) -> Pieces:
    """The smallest pieces around links that no link leaves or crosses, in order."""
    source, target = bitext.source.linked, bitext.target.linked
    reach, floor = np.maximum.accumulate(target), np.minimum.accumulate(target[::-1])[::-1]
    first = np.ones(len(source), np.bool_)
    first[1:] = (source[:-1] < source[1:]) & (reach[:-1] < floor[1:])
    last = np.roll(first, -1)
    return Pieces(source[first], source[last] + 1, floor[first], reach[last] + 1)


def cut(bitext: Bitext) -> Pieces:
    """Tuples that cover every pair. An unlinked source word between blocks is a tuple with no
    target; unlinked target words join the next block, or at the sentence's end the last."""
    source, target = bitext.source.sentences, bitext.target.sentences
    inner, size = blocks(bitext), len(source.tokens)
    depth = np.bincount(inner.source + 1, minlength=size + 1)
    depth -= np.bincount(inner.source_end, minlength=size + 1)
    inside = np.cumsum(depth)[:size] > 0
    without_links = np.diff(bitext.links.offsets) == 0
    inside |= np.repeat(without_links, source.lengths)
    inside[source.offsets[:-1]] = False
    starts = np.flatnonzero(~inside)
    reached = np.zeros(size, np.int64)
    reached[inner.source] = inner.target_end
    sentence = np.searchsorted(source.offsets, inner.source, "right") - 1
    closing = np.diff(sentence, append=source.size) > 0
    reached[inner.source[closing]] = target.offsets[sentence[closing] + 1]
    reached[source.offsets[:-1][without_links]] = target.offsets[1:][without_links]
    ends = np.maximum.accumulate(reached[starts])
    return Pieces(starts, np.append(starts[1:], size), np.append(0, ends[:-1]), ends)


def detach(bitext: Bitext, tuples: Pieces) -> tuple[Pieces, Longs]:
    """The tuples with each target word that `cut` attached as a piece of its own, in order; and
    the tuple that each piece comes from."""
    inner = blocks(bitext)
    holders = np.searchsorted(tuples.source, inner.source)
    cores = Pieces._make(column.copy() for column in tuples)
    cores.target[holders], cores.target_end[holders] = inner.target, inner.target_end
    owner = np.repeat(np.arange(len(tuples.source)), tuples.target_end - tuples.target)
    before = np.arange(len(owner)) < cores.target[owner]
    words = np.flatnonzero(before | (np.arange(len(owner)) >= cores.target_end[owner]))
    places = np.where(before[words], tuples.source[owner[words]], tuples.source_end[owner[words]])
    pieces = join_pieces(cores, Pieces(places, places, words, words + 1))
    owners = np.concatenate([np.arange(len(tuples.source)), owner[words]])
    order = np.lexsort((pieces.target, owners))
    return pieces.select(order), owners[order]


def orientations(tuples: Pieces, origins: Longs, source: Sentences) -> Ints:
    """For each tuple, a row that counts how it lies to the one before and to the one after."""
    start = np.minimum.reduceat(origins, tuples.source)
    end = np.maximum.reduceat(origins, tuples.source) + 1
    opens, rows = np.isin(tuples.source, source.offsets), np.arange(len(start))
    closes = np.roll(opens, -1)

    def kind(straight: Flags, crossed: Flags, at_edge: Flags) -> Longs:
        return np.where(straight, MONOTONE, np.where(crossed & ~at_edge, SWAP, DISCONTINUOUS))

    last_end = np.where(opens, tuples.source, np.roll(end, 1))
    next_start = np.where(closes, tuples.source_end, np.roll(start, -1))
    counts = np.zeros((len(start), 2 * ORIENTATIONS), np.int32)
    counts[rows, kind(start == last_end, end == np.roll(start, 1), opens)] = 1
    counts[rows, ORIENTATIONS + kind(end == next_start, start == np.roll(end, -1), closes)] = 1
    return counts


def sides(bitext: Bitext, pieces: Pieces) -> tuple[Sentences, Sentences]:
    return (
        slices(bitext.source.sentences.tokens, pieces.source, pieces.source_end - pieces.source),
        slices(bitext.target.sentences.tokens, pieces.target, pieces.target_end - pieces.target),
    )


def identify(bitext: Bitext, pieces: Pieces) -> tuple[Ints, Ints]:
    """A number for each piece's source words, and one for its target words."""
    source, target = sides(bitext, pieces)
    return number(row_codes(source))[0], number(row_codes(target))[0]


def count_pieces(bitext: Bitext, pieces: Pieces, seen: Ints) -> tuple[PhraseCounts, Ints]:
    """The distinct pieces with the sums of their orientations `seen`, and the first of each.
    No piece may have more than 127 words on a side."""
    source_id, target_id = identify(bitext, pieces)
    row, first = number(pair_keys(source_id, target_id))
    summed = np.zeros((len(first), seen.shape[1]), np.int32)
    np.add.at(summed, row, seen)
    example = pieces.select(first)
    times = np.bincount(row).astype(np.int32)
    counts = PhraseCounts(
        source_id[first],
        example.source.astype(np.int32),
        (example.source_end - example.source).astype(np.int8),
        example.target.astype(np.int32),
        (example.target_end - example.target).astype(np.int8),
        times,
        summed,
        marginals(source_id[first], times),
        marginals(target_id[first], times),
    )
    return counts, first


def join_pieces(*parts: Pieces) -> Pieces:
    return Pieces._make(np.concatenate(columns) for columns in zip(*parts, strict=True))
