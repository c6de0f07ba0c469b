"""Runs a plugin's metric, and checks what it returns."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from segkit.errors import SegkitError
from segkit.metrics.contract import Metric, ScoredLine
from segkit.metrics.record import HIGHER_IS_BETTER, LOWER_IS_BETTER, Counted, MetricStyle
from segkit.metrics.texts import ScoredTexts
from segkit.segmentation.registry import blaming
from segkit_decoder.sentences import Doubles


def count_by_plugin(kind: type[Metric], texts: ScoredTexts) -> Counted:
    failure = f"The metric {kind.name} failed"
    with blaming(failure):
        metric = kind()
        statistics = _statistics(metric, texts)
    is_mean = kind.score is Metric.score
    if is_mean and statistics.shape[2] > 1:
        raise SegkitError(f"The metric {kind.name} gives several counts. Add its method score.")

    def score(totals: Doubles) -> Doubles:
        if is_mean:
            return np.asarray(totals[..., 0] / statistics.shape[1])
        with blaming(failure):
            scores: Doubles = np.vectorize(metric.score, [float])(*np.moveaxis(totals, -1, 0))
        if not np.isfinite(scores).all():
            raise SegkitError(f"The metric {kind.name} gave a score that is no number. Mend it.")
        return scores

    sign = HIGHER_IS_BETTER if kind.higher_is_better else LOWER_IS_BETTER
    style = MetricStyle(kind.label or kind.name, sign, kind.digits)
    signature = f"nrefs:{len(texts.references)}|case:{'lc' if texts.lowercase else 'mixed'}"
    return Counted(style, statistics, score, score(statistics.sum(axis=1)).tolist(), signature)


def _statistics(metric: Metric, texts: ScoredTexts) -> Doubles:
    """By output, line and column. A line that several systems share is judged once."""
    references = list(zip(*texts.references, strict=True))
    source: Sequence[str | None] = texts.source or [None] * len(references)
    by_output = [
        [ScoredLine(*line, texts.lang) for line in zip(output, references, source, strict=True)]
        for output in texts.outputs
    ]
    row_of = {line: row for row, line in enumerate(dict.fromkeys(chain(*by_output)))}
    found = np.array(list(metric.statistics(list(row_of))), np.float64)
    if len(found) != len(row_of):
        raise SegkitError(
            f"The metric {metric.name} gave {len(found):,} results for {len(row_of):,} lines. "
            "Its method statistics must give one for each."
        )
    rows = np.array([[row_of[line] for line in lines] for lines in by_output])
    statistics: Doubles = found.reshape(len(found), -1)[rows]
    if len(faults := np.argwhere(~np.isfinite(statistics))):
        raise SegkitError(
            f"The metric {metric.name} gave no number for line {faults[0, 1] + 1}. "
            "Its method statistics must give finite numbers, also for an empty line."
        )
    return statistics
