"""The two steps of combining lines in memory: tune on one set, and apply to another."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from segkit.combining.settings import CombinationSettings, metric_names
from segkit.combining.surface import Writer, learn_style
from segkit.combining.text import (
    NBest,
    Outputs,
    Vote,
    collect_votes,
    encode,
    to_hypotheses,
)
from segkit.combining.text_model import TextModel
from segkit.combining.voters import blocks, choose_voters, in_text_order, sample
from segkit.combining.weights import CombinationWeights, SystemWeights, Validation
from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import References
from segkit.text.vocabulary import Vocabulary
from segkit_combination.combiner import (
    FOLDS,
    rank_systems,
    train,
    untuned_model,
)
from segkit_combination.decoding import Consensus, Trace
from segkit_combination.hypotheses import CombinationTask, CombinerModel
from segkit_combination.posteriors import NGRAM_FEATURES
from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Doubles, Floats, Sentences
from segkit_decoder.tuning.mixture import Mixture

_MAX_SKELETONS = 12
_LEAST_SHOWN = 0.01


class Combined(NamedTuple):
    lines: list[str]
    views: list[dict[str, Any]]
    """For `network_view`. Only a line that went through a network has one."""


class _Encoder:
    """Makes the combiner's tasks, over one vocabulary."""

    def __init__(
        self, settings: CombinationSettings, text_model: TextModel | None, threads: int | None
    ) -> None:
        self.vocabulary, self._settings, self._threads = Vocabulary(), settings, threads
        self._text_lm = None
        if text_model and settings.method_record.mixes_words:
            self.vocabulary, self._text_lm = text_model.vocabulary.copy(), text_model.automaton

    def task(self, votes: Sequence[Sequence[Vote]], systems: int) -> CombinationTask:
        skeletons = _MAX_SKELETONS if self._settings.method_record.mixes_words else None
        hypotheses = to_hypotheses(votes, systems, self.vocabulary, skeletons)
        spellings, alignment = self.vocabulary.spellings(), self._settings.alignment
        return CombinationTask(
            hypotheses, spellings, alignment, self.metric, self._text_lm, self._threads
        )

    def metric(self, references: Sequence[Sentences]) -> CorpusMetric:
        wanted = References(references, self.vocabulary, self._threads)
        return Mixture(
            [METRICS[name].kernel(wanted) for name in metric_names(self._settings.metric)]
        )


def tune_combination(
    outputs: Outputs,
    references: Sequence[Sequence[str]],
    settings: CombinationSettings,
    *,
    n_best: NBest | None = None,
    text_model: TextModel | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> CombinationWeights:
    encoder, n_best, lines = _Encoder(settings, text_model, threads), n_best or {}, sample(outputs)
    if not lines:
        raise SegkitError("The systems' outputs for the tuning set are blank. Check the files.")
    ranking, best_score = _rank(outputs, references, lines, encoder)
    trust = choose_voters(outputs, ranking, n_best)
    voters = {name: outputs[name] for name in trust}
    lines = [line for line in lines if any(text[line] for text in voters.values())]
    wanted = [[reference[line] for line in lines] for reference in references]
    encoded = [encode(reference, encoder.vocabulary) for reference in wanted]
    votes = collect_votes(voters, n_best, lines)
    model, score = untuned_model(settings.method_record, np.array([*trust.values()])), None
    if len(lines) >= FOLDS and len(voters) + len(n_best) > 1:
        task = encoder.task(votes, len(voters))
        model, score = train(settings.method_record, task, model.trust, encoded, seed)
    style = learn_style(votes, list(zip(*wanted, strict=True)), len(voters))
    weights = _to_stored(model, style, settings, [*trust], outputs)
    for name, system in weights.systems.items():
        system.n_best = name in n_best
    weights.lm_text = bool(text_model) and settings.method_record.mixes_words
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


def default_weights(
    outputs: Outputs, settings: CombinationSettings, n_best: NBest
) -> CombinationWeights:
    """Weights for these outputs that need no tuning set."""
    trust = choose_voters(outputs, None, n_best)
    model = untuned_model(settings.method_record, np.array([*trust.values()]))
    return _to_stored(model, np.ones((len(trust), 2)), settings, [*trust], outputs)


def apply_combination(
    outputs: Outputs,
    weights: CombinationWeights | CombinationSettings,
    *,
    n_best: NBest | None = None,
    text_model: TextModel | None = None,
    views: Sequence[int] = (),
    threads: int | None = None,
) -> Combined:
    """`views` are lines, counted from 0, whose networks are wanted."""
    n_best = n_best or {}
    if not isinstance(weights, CombinationWeights):
        weights = default_weights(outputs, weights, n_best)
    if weights.single:
        return Combined(list(outputs[weights.single]), [])
    voters = {name: outputs[name] for name in weights.systems}
    encoder, model = _Encoder(weights.settings, text_model, threads), _from_stored(weights)
    method = weights.settings.method_record
    influence = (
        np.array([system.style for system in weights.systems.values()]) * model.trust[:, None]
    )
    combined = Combined([""] * len(next(iter(voters.values()))), [])
    for lines in blocks(voters):
        votes = collect_votes(voters, n_best, lines)
        decoder = method.prepare(encoder.task(votes, len(voters)), model)
        best = encoder.vocabulary.decode(decoder.decode_best(model.weights).words)
        writer = Writer(votes, influence)
        write = writer.write if method.mixes_words else writer.select
        for sentence, (line, words) in enumerate(zip(lines, best, strict=True)):
            combined.lines[line] = write(sentence, words)
        shown = {sentence for sentence, line in enumerate(lines) if line in views}
        if shown and isinstance(decoder, Consensus):
            for trace in decoder.trace(model.weights, shown):
                line = lines[trace.sentence]
                view = _view(trace, model.trust, [*voters], encoder.vocabulary)
                combined.views.append({"line": line + 1, "output": combined.lines[line], **view})
    return combined


def _to_stored(
    model: CombinerModel,
    style: Doubles,
    settings: CombinationSettings,
    names: list[str],
    outputs: Outputs,
) -> CombinationWeights:
    own, shared = settings.method_record.layout.named(model.weights.tolist())
    by_feature = [] if model.coefficients is None else model.coefficients.T.tolist()
    systems = {
        name: SystemWeights(
            trust=model.trust[system],
            style=tuple(style[system]),
            features=dict(own[system]),
            chances=by_feature[len(NGRAM_FEATURES) + system] if by_feature else None,
        )
        for system, name in enumerate(names)
    }
    return CombinationWeights(
        settings=CombinationSettings(
            **settings.model_dump(include=set(CombinationSettings.model_fields))
        ),
        systems=systems,
        ignored=sorted(set(outputs) - set(names)),
        features=dict(shared),
        chances=dict(zip(NGRAM_FEATURES, by_feature, strict=False)),
    )


def _from_stored(weights: CombinationWeights) -> CombinerModel:
    systems, nothing = weights.systems.values(), [0.0] * 4
    layout = weights.settings.method_record.layout
    vector = layout.vector([system.features for system in systems], weights.features)
    by_feature = [weights.chances.get(name, nothing) for name in NGRAM_FEATURES]
    by_feature += [system.chances or nothing for system in systems]
    trust = np.array([system.trust for system in systems])
    coefficients = np.array(by_feature).T if weights.chances else None
    return CombinerModel(trust / trust.sum(), coefficients, np.array(vector))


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
