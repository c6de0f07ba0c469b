"""The features of a path through a network. `layout` has their names and order."""

from typing import NamedTuple

import numpy as np

from segkit_combination.agreement import ORDER, Agreement
from segkit_combination.layout import ARC_FEATURES, ITEM_FEATURES
from segkit_combination.network import EMPTY, Networks
from segkit_decoder.sentences import Doubles, Floats, Longs


class WeightGroups(NamedTuple):
    """A vector of weights, cut up by what its features depend on."""

    votes: Doubles
    skeleton: Doubles
    items: Doubles
    arcs: Doubles
    language_models: Doubles

    @classmethod
    def of(cls, weights: Doubles, systems: int) -> "WeightGroups":
        """Each system's agreement is the first of the features of items."""
        sizes = systems, systems, systems + len(ITEM_FEATURES), len(ARC_FEATURES)
        return cls(*np.split(weights, np.cumsum(sizes)))


def item_features(
    agreement: Agreement, posteriors: Floats, trust: Doubles, letters: Longs
) -> Floats:
    """[item, feature], with each item's suffixes added in. `letters` is for each local word."""
    order, is_word, sentence = agreement.order, agreement.order == 1, agreement.sentence
    support = agreement.support(trust)
    words = np.bincount(sentence, np.where(is_word, support, 0))
    # What a word of the sentence's hypotheses earns on average. Charging it to each word keeps
    # the sentences on which the systems disagree from shrinking, and the others from growing.
    usual = [
        np.where(is_word, (np.bincount(sentence, support * credit) / words)[sentence], 0)
        for credit in (np.where(order > 1, support, 0), posteriors * order)
    ]
    columns = (
        np.where(order[:, None] > 1, agreement.votes, 0),
        *(np.where(order == n, posteriors, 0) for n in range(1, ORDER + 1)),
        is_word,
        *usual,
        np.where(is_word, letters[agreement.last_word], 0),
        is_word & (support == 0),
        order == 2,
    )
    return np.asarray(agreement.suffixes @ np.column_stack(columns).astype(np.float32))


def arc_features(networks: Networks, trust: Doubles, letters: Longs) -> Floats:
    """[arc, feature]. An omission is the graver, the more systems have a word, and the longer."""
    support, is_empty = np.einsum("as,s->a", networks.votes, trust), networks.word == EMPTY
    slot_letters = np.add.reduceat(support * letters[networks.word], networks.arcs[:-1])
    omission = np.where(
        is_empty, (1 - support) * np.repeat(slot_letters, np.diff(networks.arcs)), 0
    )
    return np.column_stack((is_empty, omission)).astype(np.float32)
