"""Beam search over one sentence: stacks are filled in turn, each from its best edges first.

Nearly all of the time would go to n-gram look-ups, so a candidate is dropped as soon as even a
generous guess at its remaining look-ups cannot lift it over the stack's threshold.
"""

from typing import Any, NamedTuple

import numpy as np

from segkit_decoder.kernel import inline, widen
from segkit_decoder.lm.automaton import advance, start_state
from segkit_decoder.numbering import mix
from segkit_decoder.search.choices import Choices, Streams
from segkit_decoder.search.edges import Agenda, propose_edges, sort_edges, swap_start
from segkit_decoder.search.joined import NO_WORD, JoinedWords, end_sentence, read_piece
from segkit_decoder.search.problem import GroupedWeights, Limits, NgramModels
from segkit_decoder.search.sentence import Future, Graph, estimate_future
from segkit_decoder.search.stacks import NONE, Stacks, admit, open_stack
from segkit_decoder.sentences import END, Doubles, Records

_HISTORY, _PLACE = JOINED_STATES = -2, -1
"""With joined words, a hypothesis has these after the states of its n-gram models."""


class SearchModel(NamedTuple):
    """What stays the same for all sentences of a batch."""

    choices: Choices
    streams: Streams
    models: NgramModels
    joined: JoinedWords
    weights: GroupedWeights
    limits: Limits


class Workspace(NamedTuple):
    """Scratch arrays, large enough for the longest sentence of a batch."""

    stacks: Stacks
    agenda: Agenda
    future: Future
    arrival: Records
    """One ARC: how the candidate being scored came about."""
    arcs_per_stack: int
    joined_values: Doubles


@inline
def search_sentence(graph: Graph, scorer: SearchModel, space: Workspace) -> int:
    """Returns the one complete hypothesis, in which all translations are recombined."""
    length, stacks = len(graph.place) - 1, space.stacks
    filling = stacks.filling[0]
    estimate_future(graph, length, space.future)
    _begin(scorer, space)
    for covered in range(length):
        for index in range(filling.first, filling.first + filling.size):
            hypothesis = stacks.hypotheses[index]
            if hypothesis.priority >= filling.threshold:
                propose_edges(
                    space.agenda,
                    hypothesis,
                    index,
                    covered,
                    graph,
                    space.future,
                    scorer.choices,
                    scorer.weights,
                    scorer.limits,
                )
        _fill_stack(covered + 1, graph, scorer, space)
    goal: int = filling.first
    return goal


@inline
def _begin(scorer: SearchModel, space: Workspace) -> None:
    stacks, models = space.stacks, scorer.models
    filling, empty = stacks.filling[0], stacks.hypotheses[0]
    filling.first, filling.size, filling.threshold, filling.arcs = 0, 1, -np.inf, 0
    empty.priority, empty.score, empty.future = 0.0, 0.0, space.future.tail[0]
    empty.coverage = empty.gap = 0
    empty.previous = empty.span = empty.choice = empty.rivals = NONE
    for model in range(models.size):
        stacks.states[0, model] = start_state(models.slots[model])
    if len(scorer.weights.joined):
        stacks.states[0, _HISTORY] = start_state(scorer.joined.automaton)
        stacks.states[0, _PLACE] = 2 * NO_WORD


@inline
def _fill_stack(covered: int, graph: Graph, scorer: SearchModel, space: Workspace) -> None:
    agenda, limits, filling = space.agenda, scorer.limits, space.stacks.filling[0]
    row, complete = covered & (len(agenda.sizes) - 1), covered == len(graph.place) - 1
    open_stack(space.stacks, covered, space.arcs_per_stack)
    for rank in range(sort_edges(agenda, row, limits.width + limits.slack)):
        edge = agenda.edges[row, agenda.order[rank]]
        if edge.priority + limits.slack > filling.threshold:
            _try_choices(edge, graph.spans[edge.span], complete, scorer, space)
    agenda.sizes[row], agenda.best[row] = 0, -np.inf


@inline
def _try_choices(
    edge: Any, span: Any, complete: bool, scorer: SearchModel, space: Workspace
) -> None:
    stacks, arrival, slack = space.stacks, space.arrival[0], scorer.limits.slack
    filling = stacks.filling[0]
    coverage_key = mix(mix(edge.coverage, edge.gap << 32 | span.end), swap_start(edge, span))
    for number in range(span.first_choice, span.end_choice):
        choice = scorer.choices.records[number]
        if edge.score + edge.future_cost + choice.estimate + slack <= filling.threshold:
            break
        score = edge.score + choice.score + choice.backward[edge.orientation]
        future_cost = 0.0 if complete else edge.future_cost + choice.best_forward
        needed = filling.threshold - future_cost - score
        gain = _context_gain(edge.hypothesis, choice.option, needed, complete, scorer, stacks)
        if len(scorer.weights.joined) and gain > -np.inf:
            gain += _joined_gain(edge.hypothesis, choice.option, complete, scorer, space)
        if gain > needed:
            arrival.score, arrival.previous = score + gain, edge.hypothesis
            arrival.span, arrival.choice = edge.span, number
            priority = arrival.score + future_cost
            key = 0 if complete else _state_key(mix(coverage_key, choice.forward_code), stacks)
            index = admit(stacks, key, priority, arrival)
            if index != NONE:
                _copy_state(stacks, index, edge)
                filling.threshold = max(filling.threshold, priority - scorer.limits.width)


@inline
def _context_gain(
    hypothesis: int, option: int, needed: float, complete: bool, scorer: SearchModel, stacks: Stacks
) -> float:
    """What context adds to an option's n-gram scores; -inf once `needed` is out of reach.

    Leaves the new states in the last row of `stacks.states`.
    """
    streams, models, weights = scorer.streams, scorer.models, scorer.weights.ngram
    gain, slack = 0.0, scorer.limits.slack
    for index in range(len(weights)):
        if gain + slack <= needed:
            return -np.inf
        model = models.slots[index]
        state = widen(stacks.states[hypothesis, index])
        row = index * streams.totals.shape[1] + option
        end = streams.offsets[row + 1]
        for position in range(streams.offsets[row], end):
            token = streams.tokens[position]
            probability, state = advance(model, state, widen(token.word))
            gain += weights[index] * (probability - token.alone)
            if state == token.state:  # The context is forgotten: the rest is as estimated.
                state = widen(streams.tokens[end - 1].state)
                break
        if complete:
            gain += weights[index] * advance(model, state, widen(END))[0]
        stacks.states[len(stacks.hypotheses), index] = state
        slack -= scorer.limits.slack_per_weight * abs(weights[index])
    return gain


@inline
def _joined_gain(
    hypothesis: int, option: int, complete: bool, scorer: SearchModel, space: Workspace
) -> float:
    """As `_context_gain`, for the words that the pieces join into."""
    states, streams, values = space.stacks.states, scorer.streams, space.joined_values
    history, place = widen(states[hypothesis, _HISTORY]), widen(states[hypothesis, _PLACE])
    for feature in range(len(values)):
        values[feature] = -streams.joined[option, feature]
    for position in range(streams.offsets[option], streams.offsets[option + 1]):
        piece = widen(streams.tokens[position].word)
        history, place = read_piece(scorer.joined, history, place, piece, values)
    if complete:
        end_sentence(scorer.joined, history, place, values)
    states[-1, _HISTORY], states[-1, _PLACE] = history, place
    gain = 0.0
    for feature in range(len(values)):
        gain += scorer.weights.joined[feature] * values[feature]
    return gain


@inline
def _state_key(key: int, stacks: Stacks) -> int:
    for model in range(stacks.states.shape[1]):
        key = mix(key, widen(stacks.states[len(stacks.hypotheses), model]))
    return key


@inline
def _copy_state(stacks: Stacks, index: int, edge: Any) -> None:
    hypothesis = stacks.hypotheses[index]
    hypothesis.future, hypothesis.coverage, hypothesis.gap = edge.future, edge.coverage, edge.gap
    for model in range(stacks.states.shape[1]):
        stacks.states[index, model] = stacks.states[len(stacks.hypotheses), model]
