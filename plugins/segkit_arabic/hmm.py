"""MorphTagger's choice (Bar-Haim and others, 2008): an HMM over segments and their tags.

The analyzer and the treebank propose a few readings of each word. A reading's tags are those of
its proclitics, its stem and its enclitic, and a trigram model of tags runs across the sentence.
"""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

import segkit
from segkit import toolkit
from segkit.toolkit import Floats, Ints, Longs, load_checked, require
from segkit_arabic.emissions import UPOS, Emissions
from segkit_arabic.grammar import CLITIC_UPOS, ENCLITICS, PARTICLES, PROCLITICS
from segkit_arabic.treebank import Treebank
from segkit_arabic.words import Words
from segkit_tagging.hmm_search import MOST_READINGS, best_readings
from segkit_tagging.text import NumberedWords

# A stem's tag is its part of speech with or without the article. Clitics have tags of their own.
_FIRST_STEM_TAG = toolkit.END + 1
_CLITIC_TAG = {key: _FIRST_STEM_TAG + 2 * len(UPOS) + at for at, key in enumerate(CLITIC_UPOS)}
_PROCLITIC_TAGS = np.array(
    [[_CLITIC_TAG.get(letter, -1) for letter in clitics.ljust(2)] for clitics in PROCLITICS]
)
_ENCLITIC_TAGS = np.array(
    [-1] + [_CLITIC_TAG["+" + form * (form in (*PARTICLES, "ني"))] for form in ENCLITICS[1:]]
)
_BEAM = 1e-3
_CLITIC_PRIOR = 0.03
"""Stands in for the probability of a clitic's tag while readings are pruned."""


class HmmModel(NamedTuple):
    emissions: Emissions
    tag_model: Ints

    @classmethod
    def of(cls, treebank: Treebank) -> Self:
        usable = treebank.chosen >= 0
        upos = np.array(
            [UPOS.index(stem.upos if stem.upos in UPOS else "X") for stem in treebank.stems]
        )
        chosen = np.where(usable, treebank.chosen, treebank.commonest()[0][treebank.batch.tokens])
        tags = _tags(treebank.words, chosen, upos)
        offsets = toolkit.offsets_of((tags >= 0).sum(axis=1))[treebank.batch.offsets]
        ngrams = toolkit.estimate(toolkit.Sentences(tags[tags >= 0].astype(np.int32), offsets), 3)
        shapes = np.unique(tags[usable], axis=0, return_inverse=True)[1]
        emissions = Emissions.of(treebank.words, chosen[usable], upos[usable], shapes)
        return cls(emissions, toolkit.compile_model(ngrams))

    def choose(self, words: Words, batch: NumberedWords) -> tuple[Longs, Longs]:
        """For each token, its candidate and its stem's part of speech."""
        candidate, upos, scores = self._readings(words)
        firsts = np.searchsorted(words.candidates.word[candidate], np.arange(len(batch.types) + 1))
        best = best_readings(self.tag_model, batch, firsts, _tags(words, candidate, upos), scores)
        return candidate[best], upos[best]

    def _readings(self, words: Words) -> tuple[Longs, Longs, Floats]:
        """Each word's likeliest readings out of context, with their log emission probabilities."""
        word = words.candidates.word
        emitted = self.emissions.probabilities(words)
        clitics = (_tags(words, np.arange(len(word)), 0 * word) >= 0).sum(axis=1) - 1
        joint = emitted * self.emissions.tag_counts * _CLITIC_PRIOR ** clitics[:, None]
        highest = np.maximum.reduceat(joint.max(axis=1), np.flatnonzero(words.candidates.code == 0))
        candidate, upos = np.nonzero(joint >= _BEAM * highest[word, None])
        order = np.lexsort((-joint[candidate, upos], word[candidate]))
        candidate, upos = candidate[order], upos[order]
        rank = np.arange(len(order)) - np.searchsorted(word[candidate], word[candidate])
        candidate, upos = candidate[rank < MOST_READINGS], upos[rank < MOST_READINGS]
        return candidate, upos, np.log(emitted[candidate, upos])

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, {"tag_model": self.tag_model, **self.emissions._asdict()})

    @classmethod
    def load(cls, folder: Path) -> Self:
        (tag_model,) = load_checked(folder, tag_model="int32 cell")
        require(toolkit.is_automaton(tag_model), folder)
        return cls(Emissions.load(folder), tag_model)


def _tags(words: Words, chosen: Longs, upos: Longs) -> Longs:
    """[reading, 4]: the tags of two proclitics, the stem and the enclitic, or -1 for none."""
    candidates = words.candidates
    stem = _FIRST_STEM_TAG + 2 * upos + candidates.definite[chosen]
    before, after = candidates.proclitics[chosen], candidates.enclitic[chosen]
    return np.column_stack([_PROCLITIC_TAGS[before], stem, _ENCLITIC_TAGS[after]])
