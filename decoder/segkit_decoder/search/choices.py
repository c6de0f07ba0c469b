"""Options weighted, scored out of context and ranked, in the form that the inner loop reads."""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import kernel, step, widen
from segkit_decoder.lm.automaton import ROOT, advance
from segkit_decoder.numbering import mix
from segkit_decoder.search.joined import JoinedWords, joined_features
from segkit_decoder.search.problem import (
    ORIENTATIONS,
    UNKNOWN_PENALTY,
    GroupedWeights,
    NgramModels,
    Options,
)
from segkit_decoder.sentences import Doubles, Ints, Longs, Records, offsets_of

TOKEN = np.dtype([("word", np.int32), ("state", np.int32), ("alone", np.float32)])
"""A stream's token, with its state and log probability when its option has no context."""

CHOICE = np.dtype(
    [
        ("estimate", np.float64),  # At best: `score`, and the likeliest orientation on each side.
        ("score", np.float64),  # The option's features, and its n-grams without context.
        ("backward", np.float32, ORIENTATIONS),
        ("forward", np.float32, ORIENTATIONS),
        ("best_forward", np.float32),
        ("option", np.int32),
        ("forward_code", np.int64),  # Equal where `forward` is equal.
    ]
)


class Streams(NamedTuple):
    """The options' streams as TOKEN records. Scoring them does not depend on the weights."""

    tokens: Records
    offsets: Longs
    totals: Doubles
    """By model and option, the log probability without context."""
    joined: Doubles
    """By option, the features of its joined words without context."""


class Choices(NamedTuple):
    """Each group's best options as CHOICE records, by falling estimate."""

    records: Records
    groups: Longs


def score_streams(options: Options, models: NgramModels, joined: JoinedWords) -> Streams:
    tokens = np.empty(len(options.streams.tokens), TOKEN)
    tokens["word"] = options.streams.tokens
    totals = np.zeros((models.size, len(options.features)))
    words = options.streams._replace(offsets=options.streams.offsets[: len(options.features) + 1])
    alone = joined_features(joined, words, are_whole=False)
    streams = Streams(tokens, options.streams.offsets, totals, alone)
    _score_alone(streams, models)
    return streams


def rank_choices(
    options: Options, streams: Streams, weights: GroupedWeights, limit: int
) -> Choices:
    groups = offsets_of(np.minimum(np.diff(options.groups), limit))
    choices = Choices(np.empty(groups[-1], CHOICE), groups)
    _rank(options, streams, weights, choices, np.empty(limit), np.empty(limit, np.int32))
    return choices


@kernel
def _score_alone(streams: Streams, models: NgramModels) -> None:
    model_count, option_count = streams.totals.shape
    for index in range(model_count):
        model = models.slots[index]
        for option in range(option_count):
            row, state = index * option_count + option, widen(ROOT)
            for position in range(streams.offsets[row], streams.offsets[row + 1]):
                token = streams.tokens[position]
                token.alone, state = advance(model, state, widen(token.word))
                token.state = state
                streams.totals[index, option] += token.alone


@kernel
def _rank(
    options: Options,
    streams: Streams,
    weights: GroupedWeights,
    choices: Choices,
    scores: Doubles,
    best: Ints,
) -> None:
    """Pick by score, as Moses's table limit does, and then order by estimate."""
    for group in range(len(options.groups) - 1):
        first, wanted = choices.groups[group], choices.groups[group + 1] - choices.groups[group]
        found = 0
        for option in range(options.groups[group], options.groups[group + 1]):
            score = UNKNOWN_PENALTY * options.unknown[option]
            for feature in range(len(weights.option)):
                score += weights.option[feature] * options.features[option, feature]
            for model in range(len(weights.ngram)):
                score += weights.ngram[model] * streams.totals[model, option]
            for feature in range(len(weights.joined)):
                score += weights.joined[feature] * streams.joined[option, feature]
            if found < wanted or score > scores[wanted - 1]:
                found = min(found + 1, wanted)
                _insert(scores, best, found - 1, score, option)
        for rank in range(wanted):
            option = widen(best[rank])
            orientations = _best_orientation(options, weights, option, widen(0))
            orientations += _best_orientation(options, weights, option, widen(ORIENTATIONS))
            _insert(scores, best, rank, scores[rank] + orientations, option)
        for rank in range(wanted):
            _describe(choices.records[first + rank], options, weights, best[rank], scores[rank])


@step
def _insert(scores: Doubles, items: Ints, place: int, score: float, item: int) -> None:
    """Insert into the falling list that ends before `place`."""
    while place > 0 and scores[place - 1] < score:
        scores[place], items[place] = scores[place - 1], items[place - 1]
        place -= 1
    scores[place], items[place] = score, item


@step
def _best_orientation(options: Options, weights: GroupedWeights, option: int, first: int) -> float:
    best = -np.inf
    for feature in range(first, first + ORIENTATIONS):
        best = max(best, weights.reordering[feature] * options.reordering[option, feature])
    return best


@step
def _describe(
    choice: Any, options: Options, weights: GroupedWeights, option: int, estimate: float
) -> None:
    option = widen(option)
    best_forward = _best_orientation(options, weights, option, widen(ORIENTATIONS))
    best_backward = _best_orientation(options, weights, option, widen(0))
    choice.option, choice.estimate, choice.best_forward = option, estimate, best_forward
    choice.score = estimate - best_forward - best_backward
    code = widen(0)
    for side in range(ORIENTATIONS):
        ahead = ORIENTATIONS + side
        choice.backward[side] = weights.reordering[side] * options.reordering[option, side]
        choice.forward[side] = weights.reordering[ahead] * options.reordering[option, ahead]
        code = mix(code, widen(choice.forward[side] * 2.0**40))
    choice.forward_code = code
