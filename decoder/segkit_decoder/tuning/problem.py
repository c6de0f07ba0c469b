"""What all optimizers share: the lists, a space to move in, and a smooth view of the metric."""

import math

import numpy as np

from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Doubles
from segkit_decoder.tuning.pool import Lists

_SAMPLE_ROWS = 20_000
_RIDGE = 0.05  # Added to the features' correlations, so that near-copies get no huge weights.
_RESAMPLES = 32
_DIFFERENCE = 1e-4


class Problem:
    """One optimizer step. Weights are `origin + basis @ position`.

    At the origin, model scores have a deviation of 1 within a list. A move of length 1 in any
    direction changes them by about as much, so step sizes and penalties suit any feature set.
    Features that never differ within a list have no part in the basis.
    """

    def __init__(
        self, lists: Lists, metric: CorpusMetric, weights: Doubles, random: np.random.Generator
    ) -> None:
        self.lists, self._metric, self.random = lists, metric, random
        covariance = _covariance_within(lists)
        deviations = np.sqrt(np.diag(covariance))
        self.free = deviations > 1e-6
        deviations = deviations[self.free]
        correlation = covariance[np.ix_(self.free, self.free)]
        correlation = correlation / np.outer(deviations, deviations)
        values, vectors = np.linalg.eigh(correlation + _RIDGE * np.eye(len(deviations)))
        self.basis = np.zeros((len(weights), len(deviations)))
        self.basis[self.free] = (vectors / np.sqrt(values)) @ vectors.T / deviations[:, None]
        variance = float(weights @ covariance @ weights)
        self.origin = weights / (math.sqrt(variance) if variance > 0 else 1.0)
        self._resampled = self._resampling_factors()

    @property
    def dimensions(self) -> int:
        return int(self.basis.shape[1])

    def weights(self, position: Doubles) -> Doubles:
        return self.origin + self.basis @ position

    def score(self, summed: Doubles) -> Doubles:
        """The metric, turned so that higher is better."""
        return self._metric.sign * self._metric.score(summed)

    def quality(self, weights: Doubles) -> float:
        return float(self.score(self.chosen_statistics(weights)))

    def chosen_statistics(self, weights: Doubles) -> Doubles:
        chosen: Doubles = self.lists.chosen(weights).sum(0)
        return chosen

    def smooth_score(self, statistics: Doubles) -> tuple[float, Doubles]:
        """The metric's mean over resampled corpora, and its gradient.

        Resampling rounds the corner of BLEU's brevity penalty as much as another test set would.
        """
        steps = _DIFFERENCE * np.maximum(statistics, 1.0)
        points = statistics + np.vstack((np.zeros_like(steps), np.diag(steps)))
        scores = self.score(points[:, None, :] * self._resampled).mean(1)
        return float(scores[0]), (scores[1:] - scores[0]) / steps

    def _resampling_factors(self) -> Doubles:
        """How the summed statistics vary under the Bayesian bootstrap, in mirrored pairs."""
        chosen = self.lists.chosen(self.origin)
        shares = self.random.exponential(size=(_RESAMPLES // 2, len(chosen)))
        factors: Doubles = (np.einsum("rs,sk->rk", shares, chosen) + 1) / (chosen.sum(0) + 1)
        return np.vstack((factors, 1 / factors))


def _covariance_within(lists: Lists) -> Doubles:
    """The covariance of features around their list's mean, from rows spread over all lists."""
    lengths = np.diff(lists.offsets)
    rows = np.arange(0, len(lists.features), 1 + len(lists.features) // _SAMPLE_ROWS)
    owner = np.searchsorted(lists.offsets, rows, "right") - 1
    partners = lists.offsets[owner] + np.random.default_rng(0).integers(lengths[owner])
    differences = (lists.features[rows] - lists.features[partners]).astype(np.float64)
    covariance: Doubles = np.einsum("ri,rj->ij", differences, differences) / (2 * len(rows))
    return covariance
