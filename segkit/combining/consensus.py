"""The two steps of combining lines in memory: tune on one set, and apply to another."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import regex

from segkit.combining.guide import Guide, choose
from segkit.combining.settings import CombinationSettings, metric_names
from segkit.combining.sheet import Sheet, without_outliers
from segkit.combining.surface import Writer, learn_style
from segkit.combining.text import (
    NBest,
    Outputs,
    SplitLine,
    Vote,
    collect_votes,
    encode,
    to_hypotheses,
)
from segkit.combining.text_model import TextModel
from segkit.combining.views import network_view
from segkit.combining.voters import blocks, choose_voters, in_text_order, sample
from segkit.combining.weights import CombinationWeights, SystemWeights, Validation
from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import References
from segkit.text.protected import is_protected
from segkit.text.scripts import UNSPACED_SCRIPTS, has_unspaced
from segkit.text.vocabulary import Vocabulary
from segkit_combination.combiner import (
    FOLDS,
    rank_systems,
    train,
    untuned_model,
)
from segkit_combination.decoding import Consensus
from segkit_combination.hypotheses import CombinationTask, CombinerModel, WordKind
from segkit_combination.posteriors import NGRAM_FEATURES
from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Doubles, Sentences
from segkit_decoder.tuning.mixture import Mixture

_MAX_SKELETONS = 12
_GUIDED = 12
"""How many of a line's best candidates a plugin's metric chooses among."""
_TRUST_IN_FAVOURITE = 0.35
_UNCUT_LETTER = regex.compile(
    rf"(?V1)[[{UNSPACED_SCRIPTS}]--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー\p{{P}}]]"
)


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
        self.mixes_words, self._text_lm = settings.method_record.mixes_words, None
        if text_model and self.mixes_words:
            self.vocabulary, self._text_lm = text_model.vocabulary.copy(), text_model.automaton

    def votes(self, sheet: Sheet) -> list[list[Vote]]:
        """Whole hypotheses are compared as they are written, and mixed ones in folded words."""
        return collect_votes(sheet.outputs, sheet.n_best, sheet.rows, folded=self.mixes_words)

    def encode(self, lines: Sequence[str]) -> Sentences:
        return encode(lines, self.vocabulary, folded=self.mixes_words)

    def task(self, votes: Sequence[Sequence[Vote]], systems: int) -> CombinationTask:
        hypotheses = to_hypotheses(votes, systems, self.vocabulary, _MAX_SKELETONS)
        kinds = np.zeros(len(self.vocabulary), np.int32)
        said = np.unique(hypotheses.words.tokens)
        kinds[said] = [_kind_of(self.vocabulary.tokens[word]) for word in said.tolist()]
        spellings, alignment = self.vocabulary.spellings(), self._settings.alignment
        return CombinationTask(
            hypotheses, spellings, kinds, alignment, self.metric, self._text_lm, self._threads
        )

    def metric(self, references: Sequence[Sentences]) -> CorpusMetric:
        wanted = References(references, self.vocabulary, self._threads)
        names = metric_names(self._settings.tuning_metric)
        return Mixture([METRICS[name].kernel(wanted) for name in names])


def _kind_of(word: str) -> WordKind:
    if word.isalpha() and not has_unspaced(word):
        return WordKind.PLAIN
    if is_protected(word):
        return WordKind.PROTECTED
    if word.startswith("#") and len(word) > 1:
        return WordKind.HASHTAG
    if any(map(str.isdigit, word)):
        return WordKind.NUMBER
    if _UNCUT_LETTER.match(word):
        return WordKind.LETTER
    return WordKind.PLAIN if any(map(str.isalpha, word)) else WordKind.MARK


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
    encoder, n_best = _Encoder(settings, text_model, threads), n_best or {}
    if not (lines := sample(outputs, n_best)):
        raise SegkitError("The systems' outputs for the tuning set are blank. Check the files.")
    ranking, best_score = _rank(outputs, references, lines, encoder)
    trust = choose_voters(outputs, ranking, n_best)
    voters = {name: outputs[name] for name in trust}
    lines = [line for line in lines if any(text[line] for text in voters.values())]
    sheet = Sheet.of(voters, n_best, lines, references=references, in_sentences=encoder.mixes_words)
    encoded, votes = list(map(encoder.encode, sheet.references)), encoder.votes(sheet)
    model, score = untuned_model(settings.method_record, np.array([*trust.values()])), None
    if len(lines) >= FOLDS and len(voters) + len(n_best) > 1:
        task = encoder.task(votes, len(voters))
        keeps = (
            {"phrases": True, "words": False}.get(settings.mix) if encoder.mixes_words else False
        )
        model, score = train(settings.method_record, task, model.trust, encoded, seed, keeps)
        if len(sheet.lines) > len(lines):  # N-grams do not span parts, so the scores would differ.
            best_score += _score_of(sheet, ranking[0], encoder) - _score_of(
                Sheet.of(voters, {}, lines, references=references), ranking[0], encoder
            )
    wanted = (SplitLine.all_of(own, folded=encoder.mixes_words) for own in sheet.references)
    style = learn_style(votes, list(zip(*wanted, strict=True)), len(voters))
    weights = _to_stored(model, style, settings, [*trust], outputs)
    for name, system in weights.systems.items():
        system.n_best = name in n_best
    weights.lm_text = bool(text_model) and encoder.mixes_words
    weights.validation = Validation(
        best_system=ranking[0], best_score=best_score, combined_score=score
    )
    return weights


def _score_of(sheet: Sheet, system: str, encoder: _Encoder) -> float:
    output, *references = map(encoder.encode, [sheet.outputs[system], *sheet.references])
    metric = encoder.metric(references)
    statistics = metric.statistics(output, np.arange(output.size, dtype=np.int32))
    return float(metric.score(statistics.sum(0, np.float64)))


def _rank(
    outputs: Outputs, references: Sequence[Sequence[str]], lines: list[int], encoder: _Encoder
) -> tuple[list[str], float]:
    def encoded(text: Sequence[str]) -> Sentences:
        return encoder.encode([text[line] for line in lines])

    names = in_text_order(outputs)
    texts = [encoded(outputs[name]) for name in names]
    metric = encoder.metric(list(map(encoded, references)))
    sentence = np.arange(len(lines), dtype=np.int32)
    order, score = rank_systems(np.array([metric.statistics(t, sentence) for t in texts]), metric)
    return [names[system] for system in order], score


def default_weights(
    outputs: Outputs, settings: CombinationSettings, n_best: NBest, favourite: str | None = None
) -> CombinationWeights:
    """Weights for these outputs that need no tuning set."""
    trust = choose_voters(outputs, None, n_best)
    if favourite:
        others = {name: share for name, share in trust.items() if name != favourite}
        scale = (1 - _TRUST_IN_FAVOURITE) / (sum(others.values()) or 1)
        own = max(_TRUST_IN_FAVOURITE, 1.1 * scale * max(others.values(), default=0))
        trust = {favourite: own} | {name: scale * share for name, share in others.items()}
    shares = np.array([*trust.values()]) / sum(trust.values())
    model = untuned_model(settings.method_record, shares)._replace(
        keeps_phrases=settings.mix != "words"
    )
    return _to_stored(model, np.ones((len(trust), 2)), settings, [*trust], outputs)


def apply_combination(
    outputs: Outputs,
    weights: CombinationWeights | CombinationSettings,
    *,
    n_best: NBest | None = None,
    text_model: TextModel | None = None,
    source: Sequence[str] = (),
    guide: Guide | None = None,
    views: Sequence[int] = (),
    threads: int | None = None,
) -> Combined:
    """`views` are lines, counted from 0, whose networks are wanted."""
    n_best = n_best or {}
    if not isinstance(weights, CombinationWeights):
        weights = default_weights(outputs, weights, n_best)
    if weights.single and not guide:
        return Combined(_single(outputs, [weights.single, *weights.systems], source), [])
    voters = {name: outputs[name] for name in weights.systems}
    encoder, model = _Encoder(weights.settings, text_model, threads), _from_stored(weights)
    styles = np.array([system.style for system in weights.systems.values()])
    combined = Combined([""] * len(next(iter(voters.values()))), [])
    for lines in blocks(voters, n_best):
        in_sentences = encoder.mixes_words and not guide
        sheet = Sheet.of(voters, n_best, lines, source=source, in_sentences=in_sentences)
        votes = encoder.votes(sheet)
        decoder = weights.settings.method_record.prepare(encoder.task(votes, len(voters)), model)
        found = decoder.decode_best(model.weights, _GUIDED if guide else 1)
        writer = Writer(votes, styles * model.trust[:, None])
        write = writer.write if encoder.mixes_words else writer.select
        candidates: list[list[str]] = [[] for _ in sheet.rows]
        for row, words in zip(
            found.sentence.tolist(), encoder.vocabulary.decode(found.words), strict=True
        ):
            candidates[row].append(write(row, words))
        best = [own[0] for own in candidates]
        if guide:
            sources = [source[line] for line in sheet.lines] if source else []
            best = choose(guide, candidates, votes, model.trust, sources)
        for line, space, text in zip(sheet.lines, sheet.spaces, best, strict=True):
            combined.lines[line] += space + text
        if isinstance(decoder, Consensus):
            shown = {row for row in sheet.rows if sheet.lines[row] in views}
            traces = decoder.trace(model.weights, shown) if shown else ()
            by_line = defaultdict(list)
            for trace in traces:
                by_line[sheet.lines[trace.sentence]].append(trace)
            for line, own in by_line.items():
                view = network_view(own, model.trust, [*voters], encoder.vocabulary)
                inputs = {name: texts[line] for name, texts in voters.items()}
                texts = {"line": line + 1, "output": combined.lines[line], "inputs": inputs}
                combined.views.append(texts | view)
    return combined


def _single(outputs: Outputs, ranking: list[str], source: Sequence[str]) -> list[str]:
    """The best system's lines. Where one is an outlier, the next best system steps in."""
    ranked = {name: outputs[name] for name in ranking if name in outputs}
    lines = list(next(iter(ranked.values())))
    for line, text in enumerate(lines):
        firsts, _ = without_outliers(ranked, {}, line, source[line] if source else "")
        lines[line] = text and next(filter(None, firsts.values()))
    return lines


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
        keeps_phrases=model.keeps_phrases,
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
    return CombinerModel(trust / trust.sum(), coefficients, np.array(vector), weights.keeps_phrases)
