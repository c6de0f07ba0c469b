"""The features of a path through a network, and their weights before tuning."""

from typing import NamedTuple

import numpy as np

from segkit_combination.agreement import ORDER, Agreement
from segkit_combination.network import EMPTY, Networks
from segkit_decoder.sentences import Doubles, Floats, Longs

SYSTEM_FEATURES = ("vote", "skeleton", "agreement")
"""Weights come in this order: each of these for all systems, then the shared ones."""
_OF_ITEMS = (
    *(f"chance{order}" for order in range(1, ORDER + 1)),
    "words",
    "usual_agreement",
    "usual_chance",
    "letters",
    "surplus",
    "known_pairs",
)
_OF_ARCS = ("empty_arcs", "omission")
SHARED_FEATURES = (*_OF_ITEMS, *_OF_ARCS, "own_lm", "text_lm")

_COMMON = {"letters": 0.12, "words": -0.55, "omission": -0.1, "surplus": -4.0}
_CHANCES = {"chance1": 1.3, "chance2": 2.0, "chance3": 2.8, "chance4": 3.8}
PRIOR_WEIGHTS = {**_COMMON, **_CHANCES, "vote": 0.2, "usual_chance": -0.62}
"""Where tuning starts, and is drawn back to."""
_AGREEMENT = {"vote": 1.0, "agreement": 0.5, "usual_agreement": -0.35}
DEFAULT_WEIGHTS = {**_COMMON, **_AGREEMENT, "own_lm": 0.1, "words": -0.35}
"""For use without tuning."""


class Parts(NamedTuple):
    """A vector of weights, cut up by what its features depend on."""

    votes: Doubles
    skeleton: Doubles
    items: Doubles
    arcs: Doubles
    language_models: Doubles

    @classmethod
    def of(cls, weights: Doubles) -> "Parts":
        systems = (len(weights) - len(SHARED_FEATURES)) // len(SYSTEM_FEATURES)
        sizes = systems, systems, systems + len(_OF_ITEMS), len(_OF_ARCS)
        return cls(*np.split(weights, np.cumsum(sizes)))


def item_features(agreement: Agreement, chances: Floats, trust: Doubles, letters: Longs) -> Floats:
    """[item, feature], with each item's suffixes added in. `letters` is for each local word."""
    order, is_word, sentence = agreement.order, agreement.order == 1, agreement.sentence
    support = agreement.support(trust)
    words = np.bincount(sentence, support * is_word)
    # What a word of the sentence's hypotheses earns on average. Charging it to each word keeps
    # the sentences on which the systems disagree from shrinking, and the others from growing.
    usual = [
        is_word * (np.bincount(sentence, support * credit) / words)[sentence]
        for credit in (support * (order > 1), chances * order)
    ]
    columns = (
        agreement.votes * (order > 1)[:, None],
        *(chances * (order == n) for n in range(1, ORDER + 1)),
        is_word,
        *usual,
        is_word * letters[agreement.last_word],
        is_word & (support == 0),
        order == 2,
    )
    return np.asarray(agreement.suffixes @ np.column_stack(columns).astype(np.float32))


def arc_features(networks: Networks, trust: Doubles, letters: Longs) -> Floats:
    """[arc, feature]. An omission is the graver, the more systems have a word, and the longer."""
    support, is_empty = np.einsum("as,s->a", networks.votes, trust), networks.word == EMPTY
    spoken = np.add.reduceat(support * letters[networks.word], networks.arcs[:-1])
    omission = is_empty * (1 - support) * np.repeat(spoken, np.diff(networks.arcs))
    return np.column_stack((is_empty, omission)).astype(np.float32)
