"""Scores of the words that target pieces join into (Luong, Nakov and Kan, 2010).

A word is scored when the next one begins. Until then its pieces lead down a trie of all known
words, and it counts with the share of words that begin so.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.lm.automaton import ROOT, advance, start_state
from segkit_decoder.lm.estimate import learn_model
from segkit_decoder.numbering import Numbering, row_codes
from segkit_decoder.pieces import Attachment, group_pieces
from segkit_decoder.resources import Resources
from segkit_decoder.sentences import (
    END,
    RESERVED,
    UNKNOWN,
    Bytes,
    Doubles,
    Floats,
    Ints,
    Sentences,
    concatenate,
    frequencies_of,
)
from segkit_decoder.trie import build_trie

LOG_PROBABILITY, NON_WORDS, WORDS, JOINED_FEATURES = range(4)
"""The last two are negative counts."""

NO_WORD, NON_WORD, UNSEEN_START, FIRST_NODE = range(4)
"""Places in a word that are no node of the trie. UNSEEN_START is for a phrase out of context."""


class JoinedWords(NamedTuple):
    """All arrays are empty for a model without."""

    attachments: Bytes
    """Of each target token."""
    pieces: Ints
    first_children: Ints
    """Node `n` is reached by `pieces[n]`, and has the children from `first_children[n]` on."""
    words: Ints
    """The word that ends at each node, or UNKNOWN."""
    shares: Floats
    """The log share of the text's words that pass each node."""
    automaton: Ints

    @classmethod
    def none(cls) -> "JoinedWords":
        ints = np.zeros(0, np.int32)
        return cls(np.zeros(0, np.uint8), ints, ints, ints, np.zeros(0, np.float32), ints)


def learn_joined_words(
    text: Sentences,
    attachments: Bytes,
    order: int,
    pruned: Sequence[int] = (0,),
    resources: Resources | None = None,
) -> JoinedWords:
    in_words, spellings = _as_words(text, attachments)
    numbers = in_words.tokens
    trie, nodes = build_trie(spellings)
    # The children of the root stand as those of NO_WORD.
    parents = np.where(trie < 0, NO_WORD, (trie >> 32) + FIRST_NODE)
    size = FIRST_NODE + len(trie)
    word_at = np.full(size, UNKNOWN, np.int32)
    word_at[FIRST_NODE + nodes] = RESERVED + np.arange(len(nodes))
    counts = np.zeros(size)
    passed, times = FIRST_NODE + nodes, frequencies_of(numbers)[RESERVED:]
    while len(passed):
        counts += np.bincount(passed, times, size)
        above = parents[passed - FIRST_NODE]
        passed, times = above[above != NO_WORD], times[above != NO_WORD]
    counts[[NO_WORD, UNSEEN_START]], counts[NON_WORD] = len(numbers), 0.1
    return JoinedWords(
        attachments,
        np.pad(trie & 0xFFFFFFFF, (FIRST_NODE, 0)).astype(np.int32),
        (FIRST_NODE + np.searchsorted(parents, np.arange(size + 1))).astype(np.int32),
        word_at,
        np.log(counts / len(numbers)).astype(np.float32),
        learn_model(in_words, order, pruned, resources or Resources()),
    )


def _as_words(text: Sentences, attachments: Bytes) -> tuple[Sentences, Sentences]:
    """The text as ids of joined words, and the pieces of each word after the reserved ones."""
    known, parts, spellings = Numbering(), [], []
    for part in text.parts():
        words, offsets = group_pieces(part, attachments)
        numbers, firsts = known.add(row_codes(words))
        parts.append(Sentences(numbers + RESERVED, offsets))
        spellings.append(words.select(firsts))
    return concatenate(parts), concatenate(spellings)


@inline
def _child(model: JoinedWords, node: int, piece: int) -> int:
    low, end = widen(model.first_children[node]), widen(model.first_children[node + 1])
    high = end
    while low < high:
        middle = (low + high) >> 1
        if model.pieces[middle] < piece:
            low = middle + 1
        else:
            high = middle
    return low if low < end and model.pieces[low] == piece else NON_WORD


@inline
def _close_word(model: JoinedWords, history: int, node: int, values: Doubles) -> int:
    if node in (NO_WORD, UNSEEN_START):
        return history
    probability, history = advance(model.automaton, history, widen(model.words[node]))
    values[LOG_PROBABILITY] += probability - model.shares[node]
    if node != NON_WORD and model.words[node] == UNKNOWN:
        values[NON_WORDS] -= 1
    return history


@inline
def read_piece(
    model: JoinedWords, history: int, place: int, piece: int, values: Doubles
) -> tuple[int, int]:
    """Add to the features in `values`, and return the new history and place.

    The history is the automaton's state after the last whole word. The place is twice the node of
    the open word, plus one if its last piece wants another.
    """
    attachment = model.attachments[piece] if piece < len(model.attachments) else 0
    node = place >> 1
    if node == NO_WORD or not (place & 1 or attachment & Attachment.LEFT):
        history, node = _close_word(model, history, node, values), NO_WORD
        values[WORDS] -= 1
    if node not in (NON_WORD, UNSEEN_START):
        child = _child(model, node, piece)
        values[LOG_PROBABILITY] += model.shares[child] - model.shares[node]
        values[NON_WORDS] -= child == NON_WORD
        node = child
    return history, 2 * node + (attachment & Attachment.RIGHT > 0)


@inline
def end_sentence(model: JoinedWords, history: int, place: int, values: Doubles) -> None:
    history = _close_word(model, history, place >> 1, values)
    values[LOG_PROBABILITY] += advance(model.automaton, history, widen(END))[0]


def joined_features(model: JoinedWords, rows: Sentences, *, are_whole: bool) -> Doubles:
    """[row, feature], for whole sentences or for phrases out of context."""
    values = np.zeros((rows.size, JOINED_FEATURES if len(model.automaton) else 0))
    if values.size:
        _score_rows(model, rows, are_whole, values)
    return values


@kernel
def _score_rows(model: JoinedWords, rows: Sentences, are_whole: bool, values: Doubles) -> None:
    _score_each(model, rows, are_whole, values)


@step
def _score_each(model: JoinedWords, rows: Sentences, are_whole: bool, values: Doubles) -> None:
    for row in range(len(values)):
        history = start_state(model.automaton) if are_whole else widen(ROOT)
        place = widen(2 * (NO_WORD if are_whole else UNSEEN_START))
        for position in range(rows.offsets[row], rows.offsets[row + 1]):
            piece = widen(rows.tokens[position])
            history, place = read_piece(model, history, place, piece, values[row])
        if are_whole:
            end_sentence(model, history, place, values[row])
