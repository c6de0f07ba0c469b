"""A back-off model as an automaton in one int32 array, for kernels to query.

A state is the index of a context's record: the size of its hash table minus one, its back-off
weight, the state to back off to, and the table's slots (word, value, next state). The value
of a model's slot is the bits of a log probability.

Most contexts have one or two successors, so a look-up usually reads one cache line. A state holds
only as much history as the model can use, so equal states recombine as early as possible.
"""

import numpy as np

from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.lm.ngrams import Ngrams
from segkit_decoder.sentences import (
    END,
    START,
    UNKNOWN,
    Doubles,
    Floats,
    Ints,
    Longs,
    Sentences,
)

ROOT = 0
"""The state without any history."""

MASK, BACKOFF, SHORTER, SLOTS = range(4)
WORD, VALUE, NEXT, SLOT_SIZE = range(4)
VACANT = -1
LARGEST_LOG = 1000.0
"""Logarithms are clipped to this size, so that sums of them stay finite."""


def compile_model(ngrams: Ngrams) -> Ints:
    """The model to query, from the n-grams that `estimate` gives."""
    probabilities, backoffs = map(_clipped, (ngrams.log_probability, ngrams.log_backoff))
    return _compile(ngrams, probabilities.view(np.int32), backoffs)


def _clipped(logs: Floats) -> Floats:
    """Only a model from a file can need the copy."""
    is_within = logs.min() >= -LARGEST_LOG and logs.max() <= LARGEST_LOG
    return logs if is_within else np.clip(logs, -LARGEST_LOG, LARGEST_LOG)


def compile_index(ngrams: Ngrams) -> Ints:
    """An automaton for `longest_ngram`, whose values are the n-grams' row numbers."""
    rows = np.arange(len(ngrams.word), dtype=np.int32)
    return _compile(ngrams, rows, np.zeros(len(rows), np.float32))


def _compile(ngrams: Ngrams, values: Ints, backoffs: Floats) -> Ints:
    states = np.zeros(len(ngrams.word) + 1, np.int32)
    size = _lay_out(ngrams.context, backoffs, states)
    if size >= 2**31:
        raise OverflowError("the n-gram model would pass 8 GB; use a lower order or less text")
    model = np.full(size, VACANT, np.int32)
    _fill(model, states, ngrams.context, ngrams.word, values, backoffs.view(np.int32))
    return model


def score_tokens(model: Ints, sentences: Sentences) -> Floats:
    """The natural log probability of each token, and of END after each sentence."""
    scores = np.empty(len(sentences.tokens) + sentences.size, np.float32)
    _score(model, sentences.tokens, sentences.offsets, scores)
    return scores


def score_sentences(model: Ints, sentences: Sentences) -> Doubles:
    """The natural log probability of each sentence."""
    starts = sentences.offsets[:-1] + np.arange(sentences.size)
    return np.add.reduceat(score_tokens(model, sentences), starts, dtype=np.float64)


def known_words(model: Ints) -> Ints:
    """The words that have a unigram, the engine's own symbols included."""
    words = model[SLOTS + WORD : SLOTS + SLOT_SIZE * (model[MASK] + 1) : SLOT_SIZE]
    return np.sort(words[words != VACANT])


@inline
def find_slot(model: Ints, state: int, word: int) -> int:
    """The slot that holds `word`; if none does, a vacant one, or any of a full table."""
    mask = model[state + MASK]
    place = word * 0x9E3779B97F4A7C1 >> 28
    slot: int = state + SLOTS + SLOT_SIZE * (place & mask)
    for _ in range(mask):
        if model[slot + WORD] == word or model[slot + WORD] == VACANT:
            break
        place += 1
        slot = state + SLOTS + SLOT_SIZE * (place & mask)
    return slot


@inline
def _as_float(bits: int) -> float:
    return np.int32(bits).view(np.float32)  # type: ignore[return-value]


@inline
def advance(model: Ints, state: int, word: int) -> tuple[float, int]:
    """The natural log probability of `word` in `state`, and the state after it."""
    state, word, backoff = widen(state), widen(word), 0.0
    while True:
        slot = find_slot(model, state, word)
        if model[slot + WORD] == word or (state == ROOT and word == UNKNOWN):
            return backoff + _as_float(model[slot + VALUE]), widen(model[slot + NEXT])
        if state == ROOT:
            word = UNKNOWN
        else:
            backoff += _as_float(model[state + BACKOFF])
            state = widen(model[state + SHORTER])


@inline
def longest_ngram(model: Ints, state: int, word: int) -> tuple[int, int]:
    """The value of the longest n-gram that ends in `word`, and the state after it."""
    while True:
        slot = find_slot(model, state, word)
        if model[slot + WORD] == word or (state == ROOT and word == UNKNOWN):
            return widen(model[slot + VALUE]), widen(model[slot + NEXT])
        if state == ROOT:
            word = UNKNOWN
        else:
            state = widen(model[state + SHORTER])


@step
def start_state(model: Ints) -> int:
    """The state at the beginning of a sentence."""
    return advance(model, widen(ROOT), widen(START))[1]


@kernel
def _lay_out(contexts: Ints, backoffs: Floats, states: Ints) -> int:
    """Give each context its place in `states`, and return the size of all records.

    Index 0 of `states` is the empty context, and index i + 1 is row i.
    """
    for context in contexts:
        states[context + 1] += 1
    size = 0
    for index in range(len(states)):
        successors = states[index]
        if successors == 0 and backoffs[index - 1] == 0:
            states[index] = VACANT
            continue
        slots = 1
        while slots < (successors if successors <= 2 else 2 * successors):
            slots *= 2
        states[index] = size
        size += SLOTS + SLOT_SIZE * slots
    return size


@kernel
def _fill(
    model: Ints, states: Ints, contexts: Ints, words: Ints, values: Ints, backoffs: Ints
) -> None:
    """Enter each n-gram. Shorter ones come first, so the model can already tell its suffix."""
    end = len(model)
    for state in states[::-1]:
        if state != VACANT:
            model[state + MASK] = (end - state - SLOTS) // SLOT_SIZE - 1
            end = state
    for row in range(len(words)):
        context, word = widen(states[contexts[row] + 1]), widen(words[row])
        shorter = ROOT
        if context != ROOT:
            shorter = longest_ngram(model, widen(model[context + SHORTER]), word)[1]
        own = states[row + 1]
        if own != VACANT:
            model[own + BACKOFF] = backoffs[row]
            model[own + SHORTER] = shorter
        slot = find_slot(model, context, word)
        model[slot + WORD] = word
        model[slot + VALUE] = values[row]
        model[slot + NEXT] = shorter if own == VACANT else own


@kernel
def _score(model: Ints, tokens: Ints, offsets: Longs, scores: Floats) -> None:
    for sentence in range(len(offsets) - 1):
        state, end = start_state(model), offsets[sentence + 1]
        for position in range(offsets[sentence], end + 1):
            word = tokens[position] if position < end else END
            scores[position + sentence], state = advance(model, state, word)
