"""How much each system's vote is worth, judged without references."""

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import Hypotheses
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.sentences import START, Doubles, Flags

_LEAST_CENTRALITY = 0.4  # Of the median system's.
_LEAST_SIMILARITY = 0.25


def similarities(hypotheses: Hypotheses) -> Doubles:
    """[system, system]: the cosine between their word pairs, taken sentence by sentence."""
    words = hypotheses.words
    before = np.roll(words.tokens, 1)
    before[words.offsets[:-1]] = START
    pairs = number(pair_keys(before, words.tokens))[0]
    columns = number(pair_keys(np.repeat(hypotheses.sentence, words.lengths), pairs))[0]
    bags = sparse.csr_array((np.ones(len(columns)), columns, words.offsets))
    counts = bags.T @ hypotheses.votes
    products = np.einsum("ws,wt->st", counts, counts)
    norms = np.sqrt(np.diag(products))
    return np.asarray(products / np.outer(norms, norms))


def makes_sense(similarity: Doubles) -> Flags:
    """Whether each system passes two tests, which a file of other sentences would fail.

    Its mean similarity to the others is at least _LEAST_CENTRALITY of the median system's. And
    its nearest system is at least _LEAST_SIMILARITY alike, or a quarter as alike as the closest
    two are. The second test still works where most of the files are bad.
    """
    others = similarity * (1 - np.eye(len(similarity)))
    centrality = _mean_without_copies(others, similarity, axis=1)
    central = centrality >= _LEAST_CENTRALITY * np.median(centrality)
    backed = others.max(1) >= min(_LEAST_SIMILARITY, others.max() / 4)
    return np.asarray(central & backed if (central & backed).any() else backed)


def estimate_trust(similarity: Doubles) -> Doubles:
    """Each system's share of the votes.

    Another system counts as its copy as far as their similarity exceeds the usual one. A system
    and its copies split one share, so that adding near-copies does not outvote the rest.
    """
    usual = float(_mean_without_copies(similarity, similarity, axis=None))
    copies = (np.maximum(similarity - usual, 0) / max(1 - usual, 1e-6)) ** 2
    trust = 1 / np.maximum(copies.sum(1), 1)
    return np.asarray(trust / trust.sum())


def _mean_without_copies(values: Doubles, similarity: Doubles, axis: int | None) -> Doubles:
    """Near-copies get little weight, or a few of them would set what is usual."""
    return np.asarray(np.average(values, axis, np.maximum(1 - similarity, 1e-9)))
