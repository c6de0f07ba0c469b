"""From occurrences of phrase pairs to a row of counts for each distinct pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.kernel import kernel
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.search.problem import ORIENTATIONS, REORDERING_FEATURES
from segkit_decoder.sentences import Ints, Longs, Records

SEEN, PARTNERS, PARTNERS_ONCE, PARTNERS_TWICE, MARGINAL_SIZE = range(5)
"""A phrase's marginals: how often it was seen, with how many phrases of the other side, and with
how many of those once or twice."""

PAIR = np.dtype(
    [
        ("source_code", np.int64),
        ("source", np.int32),
        ("target", np.int32),
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("seen", np.int32),
        ("orientations", np.int32, REORDERING_FEATURES),
        ("target_marginals", np.int32, MARGINAL_SIZE),
    ],
    align=True,
)
"""A pair as it waits between counting and scoring. The fields are those of `PhraseCounts`."""

_NO_LINK = -1
_POSITIONS = 256
"""More than a phrase has, so two positions in it make one sort key."""


class PhraseCounts(NamedTuple):
    """A row for each distinct pair. Its places are occurrences with its commonest links."""

    source_id: Ints
    source: Ints
    source_length: NDArray[np.int8]
    target: Ints
    target_length: NDArray[np.int8]
    seen: Ints
    orientations: Ints
    source_marginals: Ints
    target_marginals: Ints


def marginals(phrases: Ints, seen: Ints) -> Ints:
    """For each pair, those of one of its two phrases, whose numbers are given."""
    sums = np.zeros((phrases.max(initial=-1) + 1, MARGINAL_SIZE), np.int32)
    _add_marginals(phrases, seen, sums)
    return sums.take(phrases, axis=0)


@kernel
def _add_marginals(phrases: Ints, seen: Ints, sums: Ints) -> None:
    for row in range(len(phrases)):
        phrase = phrases[row]
        sums[phrase, SEEN] += seen[row]
        sums[phrase, PARTNERS] += 1
        if seen[row] == 1:
            sums[phrase, PARTNERS_ONCE] += 1
        elif seen[row] == 2:
            sums[phrase, PARTNERS_TWICE] += 1


def count_pairs(bitext: Bitext, found: Records) -> tuple[Records, Ints]:
    """PAIR records without marginals for the OCCURRENCE records, and a number for each target."""
    pair, firsts = number(found["source_code"] * 3 + found["target_code"])
    pairs = np.zeros(len(firsts), PAIR)
    _add_occurrences(found, pair, pairs)
    rivals = _commonest_links(found, pair, firsts)
    pairs["source"][pair[rivals]], pairs["target"][pair[rivals]] = _places(
        bitext, found[rivals], pair[rivals]
    )
    return pairs, number(found["target_code"][firsts])[0]


@kernel
def _add_occurrences(found: Records, numbers: Ints, pairs: Records) -> None:
    for row in range(len(found)):
        occurrence, pair = found[row], pairs[numbers[row]]
        if pair.seen == 0:
            pair.source_code = occurrence.source_code
            pair.source, pair.source_length = occurrence.source, occurrence.source_length
            pair.target, pair.target_length = occurrence.target, occurrence.target_length
        pair.seen += 1
        pair.orientations[occurrence.backward] += 1
        pair.orientations[ORIENTATIONS + occurrence.forward] += 1


def _commonest_links(found: Records, pair: Ints, firsts: Ints) -> Longs:
    """For the pairs that were seen with different links, one occurrence of each commonest kind."""
    links = found["links_code"]
    is_disputed = np.zeros(len(firsts), np.bool_)
    is_disputed[pair[links != links[firsts][pair]]] = True
    rows = np.flatnonzero(is_disputed[pair])
    kind, examples = number(pair_keys(links[rows], pair[rows]))
    rows, seen = rows[examples], np.bincount(kind)
    most = np.zeros(len(firsts), np.int64)
    np.maximum.at(most, pair[rows], seen)
    return rows[np.equal(seen, most[pair[rows]])]


def _places(bitext: Bitext, rivals: Records, pair: Ints) -> tuple[Ints, Ints]:
    """For each rival, where its pair's winner stands on each side. Of equally common links, Moses
    takes for each side those that are greatest, word by word."""
    links, source_offsets = bitext.links, bitext.source.sentences.offsets
    sentence = np.searchsorted(source_offsets, rivals["source"], "right") - 1
    source = rivals["source"] - source_offsets[sentence]
    target = rivals["target"] - bitext.target.sentences.offsets[sentence]
    spans = links.offsets[sentence], links.offsets[sentence + 1]
    places = []
    for side, own, other in (
        ("source", (links.source, source), (links.target, target)),
        ("target", (links.target, target), (links.source, source)),
    ):
        lengths = rivals[f"{side}_length"].astype(np.int64)
        first, second = np.full((2, lengths.max(initial=0), len(rivals)), _NO_LINK, np.int16)
        _first_links(*spans, *own, *other, lengths, first, second)
        ranked = np.lexsort((*(first * _POSITIONS + second)[::-1], pair))
        winners = ranked[np.searchsorted(pair[ranked], pair, "right") - 1]
        places.append(rivals[side][winners])
    return places[0], places[1]


@kernel
def _first_links(
    link_starts: Longs,
    link_ends: Longs,
    own: Ints,
    own_starts: Longs,
    other: Ints,
    other_starts: Longs,
    lengths: Longs,
    first: NDArray[np.int16],
    second: NDArray[np.int16],
) -> None:
    """By word and phrase, the places in the other phrase of the word's first and second link."""
    for phrase in range(len(lengths)):
        for link in range(link_starts[phrase], link_ends[phrase]):
            word, partner = own[link] - own_starts[phrase], other[link] - other_starts[phrase]
            if 0 <= word < lengths[phrase]:
                if first[word, phrase] == _NO_LINK:
                    first[word, phrase] = partner
                elif second[word, phrase] == _NO_LINK:
                    second[word, phrase] = partner
