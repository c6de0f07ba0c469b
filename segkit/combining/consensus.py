"""The two steps of combining lines in memory: tune on one set, and apply to another."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from segkit.combining.settings import CombinationSettings
from segkit.combining.surface import Writer, learn_style
from segkit.combining.text import (
    Ballot,
    NBest,
    Outputs,
    collect_ballots,
    encode,
    to_hypotheses,
)
from segkit.combining.voters import blocks, choose_voters, in_text_order, sample
from segkit.combining.weights import SystemWeights, Validation, Weights
from segkit.errors import SegkitError
from segkit.text.vocabulary import Vocabulary
from segkit.translation.metrics import tuning_metric
from segkit_combination.combiner import (
    FOLDS,
    Model,
    feature_names,
    prepare,
    rank_systems,
    train,
    untuned_model,
)
from segkit_combination.decoding import Consensus, Trace
from segkit_combination.hypotheses import Task
from segkit_combination.posteriors import CLUES
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.metrics.metric import Metric
from segkit_decoder.sentences import Doubles, Floats, Sentences
from segkit_decoder.tuning.mixture import Mixture

_MAX_SKELETONS = 12
_TEXT_LM_ORDER = 4
_LEAST_SHOWN = 0.01


class Combined(NamedTuple):
    lines: list[str]
    views: list[dict[str, Any]]
    """For `network_view`. Only a line that went through a network has one."""


class _Encoder:
    """Makes the combiner's tasks, over one vocabulary."""

    def __init__(
        self, settings: CombinationSettings, lm_text: Sequence[str] | None, threads: int | None
    ) -> None:
        self.vocabulary, self._settings, self._threads = Vocabulary(), settings, threads
        self._text_lm = None
        if lm_text and settings.method == "network":
            text = encode(lm_text, self.vocabulary)
            self._text_lm = compile_model(estimate(text, _TEXT_LM_ORDER))

    def task(self, ballots: Sequence[Sequence[Ballot]], systems: int) -> Task:
        skeletons = _MAX_SKELETONS if self._settings.method == "network" else None
        hypotheses = to_hypotheses(ballots, systems, self.vocabulary, skeletons)
        choices = self._settings.method, self._settings.alignment, self.metric
        return Task(hypotheses, self.vocabulary.spellings(), *choices, self._text_lm, self._threads)

    def metric(self, references: Sequence[Sentences]) -> Metric:
        names = self._settings.metric.split("+")
        return Mixture(
            [tuning_metric(n, references, self.vocabulary, self._threads) for n in names]
        )


def tune_combination(
    outputs: Outputs,
    references: Sequence[Sequence[str]],
    settings: CombinationSettings,
    *,
    n_best: NBest | None = None,
    lm_text: Sequence[str] | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Weights:
    encoder, n_best, lines = _Encoder(settings, lm_text, threads), n_best or {}, sample(outputs)
    if not lines:
        raise SegkitError("The systems' outputs for the tuning set are blank. Check the files.")
    ranking, best_score = _rank(outputs, references, lines, encoder)
    trust = choose_voters(outputs, ranking, n_best)
    voters = {name: outputs[name] for name in trust}
    lines = [line for line in lines if any(text[line] for text in voters.values())]
    wanted = [[reference[line] for line in lines] for reference in references]
    encoded = [encode(reference, encoder.vocabulary) for reference in wanted]
    ballots = collect_ballots(voters, n_best, lines)
    model, score = untuned_model(settings.method, np.array([*trust.values()])), None
    if len(lines) >= FOLDS and len(voters) + len(n_best) > 1:
        model, score = train(encoder.task(ballots, len(voters)), model.trust, encoded, seed)
    style = learn_style(ballots, list(zip(*wanted, strict=True)), len(voters))
    weights = _name(model, style, settings, [*trust], outputs)
    for name, system in weights.systems.items():
        system.n_best = name in n_best
    weights.lm_text = bool(lm_text) and settings.method == "network"
    weights.validation = Validation(
        best_system=ranking[0], best_score=best_score, combined_score=score
    )
    return weights


def _rank(
    outputs: Outputs, references: Sequence[Sequence[str]], lines: list[int], encoder: _Encoder
) -> tuple[list[str], float]:
    def encoded(text: Sequence[str]) -> Sentences:
        return encode([text[line] for line in lines], encoder.vocabulary)

    names = in_text_order(outputs)
    texts = [encoded(outputs[name]) for name in names]
    metric = encoder.metric(list(map(encoded, references)))
    sentence = np.arange(len(lines), dtype=np.int32)
    order, score = rank_systems(np.array([metric.statistics(t, sentence) for t in texts]), metric)
    return [names[system] for system in order], score


def default_weights(outputs: Outputs, settings: CombinationSettings, n_best: NBest) -> Weights:
    """Weights for these outputs that need no tuning set."""
    trust = choose_voters(outputs, None, n_best)
    model = untuned_model(settings.method, np.array([*trust.values()]))
    return _name(model, np.ones((len(trust), 2)), settings, [*trust], outputs)


def apply_combination(
    outputs: Outputs,
    weights: Weights | CombinationSettings,
    *,
    n_best: NBest | None = None,
    lm_text: Sequence[str] | None = None,
    views: Sequence[int] = (),
    threads: int | None = None,
) -> Combined:
    """`views` are lines, counted from 0, whose networks are wanted."""
    n_best = n_best or {}
    if not isinstance(weights, Weights):
        weights = default_weights(outputs, weights, n_best)
    if weights.single:
        return Combined(list(outputs[weights.single]), [])
    voters = {name: outputs[name] for name in weights.systems}
    encoder, model = _Encoder(weights.settings, lm_text, threads), _unname(weights)
    say = np.array([system.style for system in weights.systems.values()]) * model.trust[:, None]
    combined = Combined([""] * len(next(iter(voters.values()))), [])
    for lines in blocks(voters):
        ballots = collect_ballots(voters, n_best, lines)
        decoder = prepare(encoder.task(ballots, len(voters)), model)
        best = encoder.vocabulary.decode(decoder.decode_best(model.weights).words)
        writer = Writer(ballots, say)
        write = writer.write if isinstance(decoder, Consensus) else writer.select
        for sentence, (line, words) in enumerate(zip(lines, best, strict=True)):
            combined.lines[line] = write(sentence, words)
        shown = {sentence for sentence, line in enumerate(lines) if line in views}
        if shown and isinstance(decoder, Consensus):
            for trace in decoder.trace(model.weights, shown):
                line = lines[trace.sentence]
                view = _view(trace, model.trust, [*voters], encoder.vocabulary)
                combined.views.append({"line": line + 1, "output": combined.lines[line], **view})
    return combined


def _name(
    model: Model, style: Doubles, settings: CombinationSettings, names: list[str], outputs: Outputs
) -> Weights:
    own, shared = feature_names(settings.method)
    own_weights = model.weights[: -len(shared)].reshape(len(own), -1)
    chances = [] if model.chances is None else model.chances.T.tolist()
    systems = {
        name: SystemWeights(
            trust=model.trust[system],
            style=tuple(style[system]),
            features=dict(zip(own, own_weights[:, system], strict=True)),
            chances=chances[len(CLUES) + system] if chances else None,
        )
        for system, name in enumerate(names)
    }
    return Weights(
        settings=CombinationSettings(
            **settings.model_dump(include=set(CombinationSettings.model_fields))
        ),
        systems=systems,
        ignored=sorted(set(outputs) - set(names)),
        features=dict(zip(shared, model.weights[-len(shared) :], strict=True)),
        chances=dict(zip(CLUES, chances, strict=False)),
    )


def _unname(weights: Weights) -> Model:
    own, shared = feature_names(weights.settings.method)
    systems, nothing = weights.systems.values(), [0.0] * 4
    vector = [system.features.get(name, 0.0) for name in own for system in systems]
    vector += [weights.features.get(name, 0.0) for name in shared]
    chances = [weights.chances.get(clue, nothing) for clue in CLUES]
    chances += [system.chances or nothing for system in systems]
    trust = np.array([system.trust for system in systems])
    coefficients = np.array(chances).T if weights.chances else None
    return Model(trust / trust.sum(), coefficients, np.array(vector))


def _view(trace: Trace, trust: Doubles, names: list[str], vocabulary: Vocabulary) -> dict[str, Any]:
    """What `network_view` draws. Arcs with next to no votes are left out."""

    def backers(votes: Floats) -> list[str]:
        return sorted(compress(names, (votes >= _LEAST_SHOWN).tolist()))

    shares, words = (trace.votes @ trust).round(3).tolist(), trace.word.tolist()
    slots = [
        [
            {
                "word": vocabulary.tokens[words[arc]],
                "share": shares[arc],
                "systems": backers(trace.votes[arc]),
                "chosen": bool(trace.chosen[arc]),
            }
            for arc in sorted(range(*span), key=shares.__getitem__, reverse=True)
            if trace.chosen[arc] or shares[arc] >= _LEAST_SHOWN
        ]
        for span in pairwise(trace.slots.tolist())
    ]
    return {"skeleton": backers(trace.skeleton_votes), "slots": slots}
