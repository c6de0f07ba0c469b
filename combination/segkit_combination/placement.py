"""Puts each word of a sentence's hypotheses into a slot, in the word order of one skeleton.

Hypotheses are added one by one (Rosti and others, 2008). A word is drawn to a slot by its links to
all the words that are already there, so words that the skeleton lacks still meet each other.
"""

from typing import NamedTuple

import numpy as np

from segkit_combination.hypotheses import Hypotheses
from segkit_combination.links import Affinities
from segkit_decoder.kernel import kernel, step, widen
from segkit_decoder.sentences import Floats, Ints, Longs, offsets_of

_NONE = -1
_HEAD = 0  # A slot before all others, which holds no word.
_LEAST_PULL = 0.1


class _Slots(NamedTuple):
    """A linked list, since slots are inserted."""

    following: Longs
    holder: Longs
    """The token that came into the slot last."""
    claim: Floats
    """How strongly the holder was pulled."""
    pull: Floats


def place_words(
    hypotheses: Hypotheses, links: Affinities, skeletons: Longs, tokens: Longs
) -> tuple[Ints, Longs]:
    """For each skeleton, the slots of its sentence's `tokens[i]` words; and the counts of slots."""
    sentence = hypotheses.sentence[skeletons]
    places, sizes = np.full(tokens.sum(), _NONE, np.int32), np.empty(len(skeletons), np.int64)
    room = tokens.max() + 1
    slots = _Slots(*np.empty((2, room), np.int64), *np.zeros((2, room), np.float32))
    rows = hypotheses.offsets[sentence], hypotheses.offsets[sentence + 1]
    _place_all(
        hypotheses.words.offsets, links, skeletons, *rows, offsets_of(tokens), slots, places, sizes
    )
    return places, sizes


@kernel
def _place_all(
    offsets: Longs,
    links: Affinities,
    skeletons: Longs,
    first_rows: Longs,
    end_rows: Longs,
    starts: Longs,
    slots: _Slots,
    all_places: Ints,
    sizes: Longs,
) -> None:
    for network, skeleton in enumerate(skeletons):
        places, base = (
            all_places[starts[network] : starts[network + 1]],
            offsets[first_rows[network]],
        )
        slots.following[_HEAD], size = _NONE, widen(1)
        for turn in range(first_rows[network] - 1, end_rows[network]):
            if turn != skeleton:
                row = skeleton if turn < first_rows[network] else turn
                first, end = offsets[row] - base, offsets[row + 1] - base
                _join_slots(links, base, first, end, slots, places)
                size = _open_slots(first, end, size, slots, places)
        slot = slots.following[_HEAD]
        for rank in range(size - 1):
            slots.holder[slot], slot = rank, slots.following[slot]
        for token in range(len(places)):
            places[token] = slots.holder[places[token]]
        sizes[network] = size - 1


@step
def _join_slots(
    links: Affinities, base: int, first: int, end: int, slots: _Slots, places: Ints
) -> None:
    """Each word goes to the slot that pulls most. Of two rivals, the weaker looks again."""
    for newcomer in range(first, end):
        token = newcomer
        while token != _NONE:
            slot, strongest = _strongest_slot(links, base, token, first, end, slots, places)
            if slot == _NONE:
                break
            rival = slots.holder[slot] if first <= slots.holder[slot] < end else _NONE
            places[token], slots.holder[slot], slots.claim[slot] = slot, token, strongest
            if rival != _NONE:
                places[rival] = _NONE
            token = rival


@step
def _strongest_slot(
    links: Affinities, base: int, token: int, first: int, end: int, slots: _Slots, places: Ints
) -> tuple[int, float]:
    """Among the slots that no word of this hypothesis has a stronger claim to."""
    own_links = range(links.offsets[base + token], links.offsets[base + token + 1])
    best, strongest = _NONE, np.float32(_LEAST_PULL)
    for link in own_links:
        slot = places[links.partner[link] - base]
        if slot != _NONE:
            slots.pull[slot] += links.strength[link]
            is_free = not first <= slots.holder[slot] < end
            if slots.pull[slot] > strongest and (is_free or slots.pull[slot] > slots.claim[slot]):
                best, strongest = slot, slots.pull[slot]
    for link in own_links:
        slots.pull[max(places[links.partner[link] - base], _HEAD)] = 0
    return best, float(strongest)


@step
def _open_slots(first: int, end: int, size: int, slots: _Slots, places: Ints) -> int:
    """Put each word that is left after its predecessor: into a free slot there, or a new one."""
    previous = _HEAD
    for token in range(first, end):
        if places[token] == _NONE:
            slot = slots.following[previous]
            if slot == _NONE or first <= slots.holder[slot] < end:
                slots.following[size], slots.following[previous] = slot, size
                slot, size = size, size + 1
            places[token], slots.holder[slot] = slot, token
        previous = places[token]
    return size
