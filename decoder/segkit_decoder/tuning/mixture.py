"""Several metrics as one."""

from collections.abc import Sequence

import numpy as np

from segkit_decoder.metrics.metric import CorpusMetric, Summed
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences, from_rows


class Mixture:
    """The mean of the metrics, with error rates counted negatively."""

    sign = 1

    def __init__(self, metrics: Sequence[CorpusMetric]) -> None:
        self._metrics = metrics
        probe = from_rows([[]]), np.zeros(1, np.int32)
        self._bounds = np.cumsum([metric.statistics(*probe).shape[1] for metric in metrics])[:-1]

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        return np.hstack([metric.statistics(hypotheses, sentence) for metric in self._metrics])

    def score(self, summed: Summed) -> Doubles:
        parts = zip(self._metrics, np.split(summed, self._bounds, -1), strict=True)
        return np.asarray(np.mean([metric.sign * metric.score(part) for metric, part in parts], 0))
