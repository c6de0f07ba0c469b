"""Beam search for the best path through each network, and for its nearest rivals.

What a word earns depends on how often the path says it. The search starts from the skeleton's own
counts and scores each arc by the change that it makes, so the rest of the skeleton stands in for
the rest of the path. The changes add up to the exact score.
"""

from typing import NamedTuple

import numpy as np

from segkit_combination.network import EMPTY, Networks
from segkit_decoder.kernel import inline, kernel, step, widen
from segkit_decoder.lm.automaton import advance, longest_ngram, start_state
from segkit_decoder.sentences import END, Doubles, Ints, Longs, offsets_of

BEAM = 8
_NONE = -1
# An entry is a partial path. Its columns are its states in the three automata, the entry and arc
# that it came by, and the entry and arc of the best rival that was recombined with it.
_NGRAM, _OWN_LM, _TEXT_LM, _BACK, _ARC, _RIVAL_BACK, _RIVAL_ARC, _COLUMNS = range(8)
_SCORE, _RIVAL_SCORE = range(2)


class WordScores(NamedTuple):
    """The weighted features that depend on a path's words. See `Agreement` for the numbering."""

    automaton: Ints
    credits: Doubles
    """For each item, with its suffixes."""
    occurrences: Longs
    vocabulary_word: Ints
    own_lm: Ints
    text_lm: Ints
    """Empty where there is none."""
    own_lm_weight: float
    text_lm_weight: float


class NetworkPaths(NamedTuple):
    """Path `k` of network `i` is row `i * (1 + rivals) + k`, with one arc for each slot."""

    arcs: Ints
    offsets: Longs
    scores: Doubles
    """Minus infinity for a rival that does not exist."""


class _Trellis(NamedTuple):
    entries: Longs
    """[slots passed, entry, column]"""
    scores: Doubles
    counts: Ints
    """[parity of slots passed, entry, word]: the path so far, and the rest of the skeleton."""


def search(
    networks: Networks, arc_scores: Doubles, scorer: WordScores, rivals: int, beam: int = BEAM
) -> NetworkPaths:
    """A rival is the best path with one detour; those that lose least are returned."""
    sizes = np.diff(networks.slots)
    offsets = offsets_of(np.repeat(sizes, 1 + rivals))
    paths = NetworkPaths(
        np.zeros(offsets[-1], np.int32), offsets, np.full(len(offsets) - 1, -np.inf)
    )
    starts = networks.arcs[networks.slots[:-1]]
    highest = np.maximum.reduceat(networks.word, starts)
    lowest = np.minimum.reduceat(np.where(networks.word, networks.word, highest.max()), starts)
    trellis = _Trellis(
        np.empty((sizes.max() + 2, beam, _COLUMNS), np.int64),
        np.empty((sizes.max() + 2, beam, 2)),
        np.empty((2, beam, (highest - lowest).max() + 1), np.int32),
    )
    _search_all(networks, arc_scores, scorer, lowest, highest, trellis, paths)
    return paths


@kernel
def _search_all(
    networks: Networks,
    arc_scores: Doubles,
    scorer: WordScores,
    lowest: Ints,
    highest: Ints,
    trellis: _Trellis,
    paths: NetworkPaths,
) -> None:
    count = len(paths.scores) // len(lowest)
    for network in range(len(lowest)):
        first, size = networks.slots[network], networks.slots[network + 1] - networks.slots[network]
        base, words = widen(lowest[network]), highest[network] - lowest[network] + 1
        _start(networks.skeleton_word[first : first + size], scorer, base, words, trellis)
        filled = widen(1)
        for passed in range(size + 1):
            slot = first + passed if passed < size else _NONE
            filled = _expand(networks, arc_scores, scorer, base, slot, passed, filled, trellis)
            if slot != _NONE:
                _recount(networks, base, words, slot, passed, filled, trellis)
        for path in range(network * count, (network + 1) * count):
            detour = _NONE if path == network * count else _cheapest_detour(size, trellis)
            if detour == 0:
                break
            paths.scores[path] = _trace(size, detour, trellis, paths.arcs[paths.offsets[path] :])


@inline
def _credit(scorer: WordScores, word: int, earlier: int) -> float:
    """What a word earns after `earlier` occurrences."""
    item = min(scorer.occurrences[word] + earlier, scorer.occurrences[word + 1] - 1)
    return float(scorer.credits[item])


@step
def _start(skeleton: Ints, scorer: WordScores, base: int, words: int, trellis: _Trellis) -> None:
    counts, score = trellis.counts[0, 0], 0.0
    for word in range(words):
        counts[word] = 0
    for word in skeleton:
        if word != EMPTY:
            score += _credit(scorer, widen(word), widen(counts[word - base]))
            counts[word - base] += 1
    trellis.scores[0, 0, _SCORE] = score
    trellis.entries[0, 0, _NGRAM] = start_state(scorer.automaton)
    trellis.entries[0, 0, _OWN_LM] = start_state(scorer.own_lm)
    trellis.entries[0, 0, _TEXT_LM] = start_state(scorer.text_lm) if len(scorer.text_lm) else 0


@step
def _expand(
    networks: Networks,
    arc_scores: Doubles,
    scorer: WordScores,
    base: int,
    slot: int,
    passed: int,
    filled: int,
    trellis: _Trellis,
) -> int:
    """Extend each entry by each arc of the slot; after the last slot, by the sentence's end."""
    first, end = (networks.arcs[slot], networks.arcs[slot + 1]) if slot != _NONE else (0, 1)
    made = widen(0)
    for back in range(filled):
        entry, counts = trellis.entries[passed, back], trellis.counts[passed & 1, back]
        for arc in range(first, end):
            score, word = trellis.scores[passed, back, _SCORE], widen(END)
            if slot != _NONE:
                word, replaced = widen(networks.word[arc]), widen(networks.skeleton_word[slot])
                score += arc_scores[arc]
                if word != replaced and word != EMPTY:
                    score += _credit(scorer, word, widen(counts[word - base]))
                if word != replaced and replaced != EMPTY:
                    score -= _credit(scorer, replaced, counts[replaced - base] - 1)
            states = entry[_NGRAM], entry[_OWN_LM], entry[_TEXT_LM]
            if word != EMPTY:
                gain, states = _score_word(scorer, word, states)
                score += gain
            made = _offer(passed + 1, made, score, states, back, arc, trellis)
    return made


@inline
def _score_word(
    scorer: WordScores, word: int, states: tuple[int, int, int]
) -> tuple[float, tuple[int, int, int]]:
    item, ngram = longest_ngram(scorer.automaton, widen(states[_NGRAM]), word)
    in_vocabulary = widen(scorer.vocabulary_word[word])
    own_score, own = advance(scorer.own_lm, states[_OWN_LM], in_vocabulary)
    gain, text = scorer.credits[item] + scorer.own_lm_weight * own_score, 0
    if len(scorer.text_lm):
        text_score, text = advance(scorer.text_lm, states[_TEXT_LM], in_vocabulary)
        gain += scorer.text_lm_weight * text_score
    return gain, (0, 0, 0) if word == END else (ngram, own, text)


@inline
def _offer(
    passed: int,
    made: int,
    score: float,
    states: tuple[int, int, int],
    back: int,
    arc: int,
    trellis: _Trellis,
) -> int:
    """Recombine with an entry in the same states, or take a free place or the worst one's."""
    entries, scores = trellis.entries[passed], trellis.scores[passed]
    place, same = 0, False
    for other in range(made):
        same = (entries[other, _NGRAM], entries[other, _OWN_LM], entries[other, _TEXT_LM]) == states
        if same or scores[other, _SCORE] < scores[place, _SCORE]:
            place = other
        if same:
            break
    if not same and made < len(entries):
        place, made = made, made + 1
        scores[place, _SCORE] = -np.inf
    entry = entries[place]
    if score > scores[place, _SCORE]:
        scores[place, _RIVAL_SCORE] = scores[place, _SCORE] if same else -np.inf
        entry[_RIVAL_BACK], entry[_RIVAL_ARC] = entry[_BACK], entry[_ARC]
        entry[_NGRAM], entry[_OWN_LM], entry[_TEXT_LM] = states
        scores[place, _SCORE], entry[_BACK], entry[_ARC] = score, back, arc
    elif same and score > scores[place, _RIVAL_SCORE]:
        scores[place, _RIVAL_SCORE], entry[_RIVAL_BACK], entry[_RIVAL_ARC] = score, back, arc
    return made


@step
def _recount(
    networks: Networks, base: int, words: int, slot: int, passed: int, made: int, trellis: _Trellis
) -> None:
    for place in range(made):
        entry, counts = trellis.entries[passed + 1, place], trellis.counts[(passed + 1) & 1, place]
        before = trellis.counts[passed & 1, entry[_BACK]]
        for word in range(words):
            counts[word] = before[word]
        if networks.word[entry[_ARC]] != EMPTY:
            counts[networks.word[entry[_ARC]] - base] += 1
        if networks.skeleton_word[slot] != EMPTY:
            counts[networks.skeleton_word[slot] - base] -= 1


@step
def _cheapest_detour(size: int, trellis: _Trellis) -> int:
    """Where the best path beat a rival most narrowly; 0 if no rival is left."""
    detour, least, place = 0, np.inf, 0
    for passed in range(size + 1, 0, -1):
        loss = trellis.scores[passed, place, _SCORE] - trellis.scores[passed, place, _RIVAL_SCORE]
        if loss < least:
            detour, least = passed, loss
        place = trellis.entries[passed, place, _BACK]
    return detour


@step
def _trace(size: int, detour: int, trellis: _Trellis, arcs: Ints) -> float:
    """Write the path that follows the rival at `detour`, use that up, and return the score."""
    score, place = float(trellis.scores[size + 1, 0, _SCORE]), 0
    for passed in range(size + 1, 0, -1):
        entry, scores = trellis.entries[passed, place], trellis.scores[passed, place]
        place, arc = entry[_BACK], entry[_ARC]
        if passed == detour:
            place, arc = entry[_RIVAL_BACK], entry[_RIVAL_ARC]
            score += scores[_RIVAL_SCORE] - scores[_SCORE]
            scores[_RIVAL_SCORE] = -np.inf
        if passed <= size:
            arcs[passed - 1] = arc
    return score
