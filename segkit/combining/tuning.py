"""Tunes a combination on lines in memory."""

from collections.abc import Sequence

import numpy as np

from segkit.combining.encoder import Encoder
from segkit.combining.settings import CombinationSettings
from segkit.combining.sheet import Sheet
from segkit.combining.stored import to_stored
from segkit.combining.surface import learn_style
from segkit.combining.text import (
    NBest,
    Outputs,
    SplitLine,
)
from segkit.combining.text_model import TextModel
from segkit.combining.voters import choose_voters, in_text_order, sample
from segkit.combining.weights import CombinationWeights, Validation
from segkit.errors import SegkitError
from segkit_combination.combiner import (
    FOLDS,
    rank_systems,
    train,
    untuned_model,
)
from segkit_decoder.sentences import Sentences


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
    encoder, n_best = Encoder(settings, text_model, threads), n_best or {}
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
    weights = to_stored(model, style, settings, [*trust], outputs)
    for name, system in weights.systems.items():
        system.n_best = name in n_best
    weights.lm_text = bool(text_model) and encoder.mixes_words
    weights.validation = Validation(
        best_system=ranking[0], best_score=best_score, combined_score=score
    )
    return weights


def _score_of(sheet: Sheet, system: str, encoder: Encoder) -> float:
    output, *references = map(encoder.encode, [sheet.outputs[system], *sheet.references])
    metric = encoder.metric(references)
    statistics = metric.statistics(output, np.arange(output.size, dtype=np.int32))
    return float(metric.score(statistics.sum(0, np.float64)))


def _rank(
    outputs: Outputs, references: Sequence[Sequence[str]], lines: list[int], encoder: Encoder
) -> tuple[list[str], float]:
    def encoded(text: Sequence[str]) -> Sentences:
        return encoder.encode([text[line] for line in lines])

    names = in_text_order(outputs)
    texts = [encoded(outputs[name]) for name in names]
    metric = encoder.metric(list(map(encoded, references)))
    sentence = np.arange(len(lines), dtype=np.int32)
    order, score = rank_systems(np.array([metric.statistics(t, sentence) for t in texts]), metric)
    return [names[system] for system in order], score
