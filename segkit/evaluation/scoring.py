"""Score systems against references, and test the differences between them."""

import logging
import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, pairwise

import numpy as np

from segkit.errors import SegkitError
from segkit.evaluation import significance
from segkit.evaluation.comparison import (
    ALPHA,
    MAX_OUTPUTS,
    MAX_SYSTEMS,
    TEST_NAMES,
    Comparison,
    Example,
    Pair,
    Score,
    Test,
)
from segkit.evaluation.plugin_metric import count_by_plugin
from segkit.metrics.built_in import DEFAULT_METRICS, METRICS
from segkit.metrics.contract import Metric
from segkit.metrics.record import Counted
from segkit.metrics.texts import Lines, ScoredTexts
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Doubles

MAX_TRIALS = 100_000
EXAMPLES = 200


def corpus_score(
    lines: Lines, references: Sequence[Lines], lang: str | None, metric: str = "bleu"
) -> float:
    """One output's score, without any resampling."""
    return METRICS[metric].count(ScoredTexts([lines], references, lang), threads=1).scores[0]


def chosen_metrics(
    names: Sequence[str] | None, plugin_metrics: Mapping[str, type[Metric]], *, has_source: bool
) -> list[str]:
    """`names`, if they can be computed. Without any: the default metrics and those of plugins."""
    known = [*METRICS, *plugin_metrics]
    if names is not None and (not names or set(names) - set(known)):
        raise SegkitError(f"Unknown metrics {names!r}. List some of: {', '.join(known)}.")
    chosen = list(dict.fromkeys(names or [*DEFAULT_METRICS, *plugin_metrics]))
    for name, metric in plugin_metrics.items():
        if name in chosen and metric.needs_source and not has_source:
            advice = f"The metric {name} needs the source text. Name it with --source."
            if names:
                raise SegkitError(advice)
            logging.getLogger("segkit").warning(advice)
            chosen.remove(name)
    return chosen


def compare(
    systems: Mapping[str, Sequence[Lines]],
    references: Sequence[Lines],
    lang: str | None,
    *,
    combined: Sequence[str] = (),
    metrics: Sequence[str] = DEFAULT_METRICS,
    plugin_metrics: Mapping[str, type[Metric]] | None = None,
    source: Lines = (),
    test: Test = "randomization",
    trials: int = 10_000,
    tokenized: bool = False,
    lowercase: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Comparison:
    """Compare `systems`, each a list of runs, which all have as many lines as each reference.

    `combined` names the combinations among them, which the verdict sets against the best other.
    """
    outputs = [run for runs in systems.values() for run in runs]
    _check(len(systems), len(outputs), test, trials)
    trials = _enough_trials(trials, math.comb(len(systems), 2))
    texts = ScoredTexts(
        outputs, references, lang, source=source, tokenized=tokenized, lowercase=lowercase
    )
    plugin_metrics, counted = plugin_metrics or {}, {}
    for name in dict.fromkeys([*metrics, "chrf"]):
        if name in plugin_metrics:
            counted[name] = count_by_plugin(plugin_metrics[name], texts)
        else:
            counted[name] = METRICS[name].count(texts, threads)
    chosen = {name: counted[name] for name in metrics}
    runs = _slices([len(runs) for runs in systems.values()])
    scores, p = _resample(chosen, runs, test, trials, seed, threads)
    corrected = {name: significance.holm(values) for name, values in p.items()}
    return Comparison(
        lines=len(references[0]),
        references=len(references),
        test=test,
        trials=trials,
        seed=seed,
        signatures={name: one.signature for name, one in chosen.items()},
        meteor_stages=texts.meteor_stages,
        plugin_styles={name: one.style for name, one in chosen.items() if name in plugin_metrics},
        systems={
            system: {name: scores[name][index] for name in chosen}
            for index, system in enumerate(systems)
        },
        combinations=list(combined),
        pairs=[
            Pair(
                first=first,
                second=second,
                p={name: p[name][index] for name in chosen},
                corrected={name: corrected[name][index] for name in chosen},
            )
            for index, (first, second) in enumerate(combinations(systems, 2))
        ],
        examples=_examples(counted["chrf"], dict(zip(systems, runs, strict=True))),
    )


def _check(systems: int, outputs: int, test: str, trials: int) -> None:
    if test not in TEST_NAMES:
        raise SegkitError(f"Unknown test {test!r}. Choose one of: {', '.join(TEST_NAMES)}.")
    if not 1 <= trials <= MAX_TRIALS:
        raise SegkitError(f"{trials:,} trials were asked for. Choose 1 to {MAX_TRIALS:,}.")
    if systems > MAX_SYSTEMS or outputs > MAX_OUTPUTS:
        raise SegkitError(
            f"{systems} systems with {outputs} runs in all are too many. Compare at most "
            f"{MAX_SYSTEMS} systems and {MAX_OUTPUTS} runs at a time."
        )


def _enough_trials(trials: int, pairs: int) -> int:
    """With too few trials, even the smallest possible p-value would not survive the correction."""
    needed = min(round(2 * pairs / ALPHA), MAX_TRIALS)
    if needed > trials:
        logging.getLogger("segkit").info(f"Using {needed:,} trials, so that p can be small enough.")
    return max(trials, needed)


def _slices(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _mean_by_system(by_run: Doubles, runs: Sequence[slice]) -> Doubles:
    return np.stack([by_run[own].mean(axis=0) for own in runs])


def _resample(
    counted: Mapping[str, Counted],
    runs: Sequence[slice],
    test: Test,
    trials: int,
    seed: int,
    threads: int | None,
) -> tuple[dict[str, list[Score]], dict[str, list[float]]]:
    """For each metric, each system's score and each pair's p-value. All share their trials."""
    by_run = np.concatenate([one.statistics for one in counted.values()], axis=2)
    widths = [one.statistics.shape[2] for one in counted.values()]
    columns = dict(zip(counted, _slices(widths), strict=True))
    by_system = _mean_by_system(by_run, runs)

    def score_all(sums: Doubles) -> Doubles:
        scores = [one.score(sums[..., columns[name]]) for name, one in counted.items()]
        return np.stack(scores, axis=-1)

    draws = trials if test == "bootstrap" else min(trials, significance.USUAL_TRIALS)
    drawn = significance.bootstrap_scores(score_all, by_run, draws, seed, threads)
    if test == "randomization" and len(runs) > 1:
        metrics = [(one.score, columns[name]) for name, one in counted.items()]
        randomized = significance.randomization(metrics, by_system, trials, seed, threads)

    def judge(name: str) -> tuple[list[Score], list[float]]:
        score, own = counted[name].score, columns[name]
        values, resampled = np.array(counted[name].scores), drawn[..., list(counted).index(name)]
        scores = [_summarize(values[run], resampled[run]) for run in runs]
        if test == "sign":
            return scores, significance.sentence_signs(score, by_system[..., own])
        if test == "bootstrap" or len(runs) == 1:
            means = (_mean_by_system(by_run, runs) for by_run in (values, resampled))
            return scores, significance.paired_bootstrap(*means)
        return scores, randomized[list(counted).index(name)].tolist()

    scores, p = zip(*map_threads(judge, counted, threads), strict=True)
    return dict(zip(counted, scores, strict=True)), dict(zip(counted, p, strict=True))


def _summarize(values: Doubles, resampled: Doubles) -> Score:
    low, high = np.quantile(resampled.mean(axis=0), [ALPHA / 2, 1 - ALPHA / 2])
    return Score(
        value=math.fsum(values) / len(values),
        runs=values.tolist(),
        low=low,
        high=high,
        test_deviation=resampled.std(axis=1).mean(),
        tuning_deviation=values.std(ddof=1) if len(values) > 1 else None,
    )


def _examples(chrf: Counted, runs: Mapping[str, slice]) -> list[Example]:
    """Rank by the range of chrF times the root of the length, or one-word lines would fill it."""
    statistics = chrf.statistics[[own.start for own in runs.values()]]
    scores = chrf.score(statistics)
    spread = np.ptp(scores, axis=0) * np.sqrt(statistics[..., 1].mean(axis=0))
    return [
        Example(index=index, chrf=dict(zip(runs, scores[:, index].round(1), strict=True)))
        for index in np.argsort(-spread, kind="stable")[:EXAMPLES].tolist()
        if spread[index] > 0
    ]
