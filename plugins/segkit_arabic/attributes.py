"""MADA's morphological attributes: of the analyzer's analyses, and of a treebank's annotation."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from segkit.toolkit import Flags, Longs, best_in_groups, spread
from segkit_arabic.grammar import CONJUNCTIONS, FUTURE, PREPOSITIONS, PROCLITICS, Spelling
from segkit_arabic.tables import Pos, Traits
from segkit_arabic.treebank import Treebank
from segkit_arabic.words import Words


class Attribute(NamedTuple):
    name: str
    values: int
    weight: float
    """Its say in the choice of an analysis."""


CLITICS = (
    Attribute("conjunction", 2, 1.0),
    Attribute("particle", 5, 1.0),
    Attribute("enclitic", 4, 1.0),
    Attribute("spelling", len(Spelling), 0.3),
)
POS = Attribute("pos", len(Pos), 0.3)
# From here on, a value is learned only where the gold has features, and 0 stands for none.
FEATURES = (
    Attribute("aspect", 4, 0.1),
    Attribute("article", 2, 0.1),
    Attribute("gender", 3, 0.1),
    Attribute("number", 4, 0.1),
    Attribute("person", 4, 0.1),
    Attribute("passive", 2, 0.1),
)
ATTRIBUTES = (*CLITICS, POS, *FEATURES)

# For each of FEATURES, its values from 1 on, as Universal Dependencies and UniMorph write them.
_GOLD_VALUES = (
    ("Aspect=Perf PFV", "Aspect=Imp IPFV", "Mood=Imp IMP"),
    ("Definite=Def DEF",),
    ("Gender=Masc MASC", "Gender=Fem FEM"),
    ("Number=Sing SG", "Number=Dual DU", "Number=Plur PL"),
    ("Person=1 1", "Person=2 2", "Person=3 3"),
    ("Voice=Pass PASS",),
)
UPOS_OF_POS = {
    Pos.NOUN: "NOUN ADJ NUM ADP",
    Pos.NAME: "PROPN X",
    Pos.ADJECTIVE: "ADJ NUM",
    Pos.PERFECT: "VERB AUX",
    Pos.ADVERB: "ADV",
    Pos.PREPOSITION: "ADP",
    Pos.CONJUNCTION: "CCONJ SCONJ",
    Pos.PRONOUN: "PRON",
    Pos.DETERMINER: "DET",
    Pos.PARTICLE: "PART SCONJ AUX INTJ",
    Pos.ABBREVIATION: "X SYM",
}
_CONJUNCTION = np.array([clitics.startswith(CONJUNCTIONS) for clitics in PROCLITICS])
_PARTICLE = np.array(
    [("", *PREPOSITIONS, FUTURE).index(clitics.lstrip("وف")) for clitics in PROCLITICS]
)
_ASPECT = np.zeros(len(Pos), np.int64)
_ASPECT[[Pos.PERFECT, Pos.IMPERFECT, Pos.IMPERATIVE]] = 1, 2, 3


class Readings(NamedTuple):
    """The distinct analyses of some words. Word `i` has those from `firsts[i]` to the next."""

    candidate: Longs
    values: Longs
    """[attribute, option]"""
    firsts: Longs

    def of_tokens(self, tokens: Longs) -> tuple[Longs, Longs]:
        """For each option of each token, the token's index and the option's."""
        return spread(self.firsts[tokens], self.firsts[tokens + 1])


def options_of(words: Words, seen: Flags) -> Readings:
    """The analyzer's analyses, and one without features for each candidate that deserves a guess.

    Those are the whole word, a candidate with a `seen` stem, and any of a word unknown so far.
    """
    candidates, analyses = words.candidates, words.analyses
    exact = candidates.word[analyses.candidate[~analyses.respelled]]
    known = np.bincount(exact, minlength=len(words.text.starts)) > 0
    guessed = (words.pos_sets == 0) & (seen | (candidates.code == 0) | ~known[candidates.word])
    candidate = np.append(analyses.candidate, np.flatnonzero(guessed))
    rows = np.pad(analyses.traits, ((0, guessed.sum()), (0, 0)))
    traits = Traits(*rows.T)
    aspect = _ASPECT[traits.pos]
    morphology = [np.where(aspect, Pos.PERFECT, traits.pos), aspect]  # All verbs are one class.
    morphology += [getattr(traits, feature.name) for feature in FEATURES[1:]]
    sizes = [len(candidates.word), *(attribute.values for attribute in (POS, *FEATURES))]
    distinct = np.unique(np.ravel_multi_index([candidate, *morphology], sizes))
    candidate, *morphology = np.unravel_index(distinct, sizes)
    proclitics, word = candidates.proclitics[candidate], candidates.word[candidate]
    enclitic = words.text.ends[word] - candidates.end[candidate]
    clitics = (
        _CONJUNCTION[proclitics],
        _PARTICLE[proclitics],
        enclitic,
        candidates.spelling[candidate],
    )
    firsts = np.searchsorted(word, np.arange(len(known) + 1))
    return Readings(candidate, np.stack([*clitics, *morphology]), firsts)


def gold_options(options: Readings, treebank: Treebank) -> tuple[Longs, Flags]:
    """For each token, the option that is closest to its annotation, and whether its split is."""
    token, option = options.of_tokens(treebank.batch.tokens)
    right_split = options.candidate[option] == treebank.chosen[token]
    gold = np.array([_gold_values(stem.upos, stem.feats) for stem in treebank.stems]).T[:, token]
    pos, features = options.values[len(CLITICS), option], options.values[-len(FEATURES) :, option]
    # The gold denies a feature such as the passive by saying nothing.
    binary = np.array([feature.values == 2 for feature in FEATURES])
    stated = (features > 0) & ((gold[1:] > 0) | binary[:, None])
    agreement = np.where(features == gold[1:], 1, -1).sum(axis=0, where=stated)
    best = best_in_groups(token, 100 * right_split + 10 * (gold[0] >> pos & 1) + agreement)
    return option[best], right_split[best]


@cache
def _gold_values(upos: str, feats: str) -> tuple[int, ...]:
    """A bit for each part of speech that fits, and the value of each of FEATURES."""
    written = set(re.split("[|;]", feats))
    values = (
        max(value if written & set(names.split()) else 0 for value, names in enumerate(feature, 1))
        for feature in _GOLD_VALUES
    )
    return sum(1 << pos for pos, tags in UPOS_OF_POS.items() if upos in tags.split()), *values
