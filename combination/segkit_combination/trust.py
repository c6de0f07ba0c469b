"""How much each system's vote is worth, judged without references."""

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import Hypotheses
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.sentences import Doubles

_LEAST_CENTRALITY = 0.5


def estimate_trust(hypotheses: Hypotheses) -> Doubles:
    """Shares that sum to 1. Near-copies split one share, and a system of nonsense gets none."""
    similarity = _similarity(hypotheses)
    others = similarity * (1 - np.eye(len(similarity)))
    # A copy's agreement says nothing about a system, and so has little weight.
    centrality = _weighted_mean(others, 1 - similarity, axis=1)
    sane = centrality >= _LEAST_CENTRALITY * np.median(centrality)
    similarity = similarity[np.ix_(sane, sane)]
    usual = _weighted_mean(similarity, 1 - similarity, axis=None)
    copies = (np.maximum(similarity - usual, 0) / max(1 - float(usual), 1e-6)) ** 2
    trust = np.zeros(len(sane))
    trust[sane] = 1 / np.maximum(copies.sum(1), 1)
    return trust / float(trust.sum())


def _weighted_mean(values: Doubles, weights: Doubles, axis: int | None) -> Doubles:
    return np.asarray(np.average(values, axis, np.maximum(weights, 1e-9)))


def _similarity(hypotheses: Hypotheses) -> Doubles:
    """The cosine between two systems' word counts, taken sentence by sentence."""
    words = hypotheses.words
    columns = number(pair_keys(np.repeat(hypotheses.sentence, words.lengths), words.tokens))[0]
    bags = sparse.csr_array((np.ones(len(columns)), columns, words.offsets), copy=True)
    bags.sum_duplicates()
    counts = bags.sign().T @ hypotheses.votes
    products = np.einsum("ws,wt->st", counts, counts)
    norms = np.sqrt(np.diag(products))
    return np.asarray(products / np.outer(norms, norms))
