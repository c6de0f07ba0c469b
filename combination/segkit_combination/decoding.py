"""The features of paths through the networks, and decoding with weights for them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from segkit_combination.agreement import ORDER, Agreement
from segkit_combination.hypotheses import Hypotheses
from segkit_combination.links import Affinities
from segkit_combination.network import EMPTY, Networks, build_networks
from segkit_combination.search import Scorer, search
from segkit_decoder.lm.automaton import compile_model, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import (
    Doubles,
    Floats,
    Ints,
    Longs,
    Sentences,
    concatenate,
    offsets_of,
)
from segkit_decoder.tuning.pool import Candidates

SYSTEM_FEATURES = ("vote", "skeleton", "agreement")
"""Weights come in this order: each of these for all systems, then the shared ones."""
SHARED_FEATURES = (
    *(f"chance{order}" for order in range(1, ORDER + 1)),
    "words",
    "usual_agreement",
    "usual_chance",
    "letters",
    "surplus",
    "known_pairs",
    "empty_arcs",
    "own_lm",
    "text_lm",
)
_CHANCES = {"chance1": 1.0, "chance2": 2.0, "chance3": 3.0, "chance4": 4.0}
PRIOR_WEIGHTS = {**_CHANCES, "vote": 0.3, "usual_chance": -0.6, "surplus": -0.5}
"""Where tuning starts, and is drawn back to."""
DEFAULT_WEIGHTS = {"vote": 1.0, "agreement": 0.5, "usual_agreement": -0.35, "surplus": -0.5}
"""For use without tuning."""
_OWN_LM_ORDER = 3
_CHUNK_WORDS = 20_000
_RIVALS = 12
_LIST_SIZE = 60


class Arc(NamedTuple):
    word: int
    votes: Floats
    chosen: bool


class Consensus:
    """The networks of a set of sentences, ready to be searched with any weights."""

    def __init__(
        self,
        hypotheses: Hypotheses,
        agreement: Agreement,
        links: Affinities,
        text_lm: Ints | None,
        threads: int | None,
    ) -> None:
        self._hypotheses, self._agreement, self._threads = hypotheses, agreement, threads
        self._sentence = hypotheses.sentence
        skeletons = hypotheses.skeletons
        own_lm = compile_model(estimate(hypotheses.words.select(skeletons), _OWN_LM_ORDER))
        self._models = own_lm, np.empty(0, np.int32) if text_lm is None else text_lm
        local = hypotheses._replace(words=agreement.local)
        firsts = np.unique(
            hypotheses.words.offsets[hypotheses.offsets[:-1]] // _CHUNK_WORDS, return_index=True
        )[1]
        bounds = np.searchsorted(self._sentence[skeletons], [*firsts, hypotheses.size])
        self._chunks = map_threads(
            lambda span: build_networks(local, links, skeletons[slice(*span)]),
            pairwise(bounds),
            threads,
        )

    def set_chances(self, chances: Floats, trust: Doubles, letters: Longs) -> None:
        agreement = self._agreement
        order, is_word = agreement.order, agreement.order == 1
        support = agreement.support(trust)
        words = np.bincount(agreement.sentence, support * is_word)

        def usual(credit: ArrayLike) -> Doubles:
            """For each word, what a word of its sentence's hypotheses earns on average."""
            means = np.bincount(agreement.sentence, support * np.asarray(credit)) / words
            return np.where(is_word, means[agreement.sentence], 0)

        columns = (
            agreement.votes * (order > 1)[:, None],
            *(chances * (order == n) for n in range(1, ORDER + 1)),
            is_word,
            usual(support * (order > 1)),
            usual(chances * order),
            is_word * letters[agreement.vocabulary_word[agreement.last_word]],
            is_word & (support == 0),
            order == 2,
        )
        self._item_features = agreement.suffixes @ np.column_stack(columns).astype(np.float32)

    def decode(self, weights: Doubles, rivals: int = _RIVALS) -> Candidates:
        """Each sentence's best path, and with `rivals` others that come close."""
        scorer = self._scorer(weights)

        def decode_chunk(networks: Networks) -> Candidates:
            paths, network = self._best_paths(networks, weights, scorer, rivals)
            return self._describe(networks, paths, network)

        sentence, features, words = zip(
            *map_threads(decode_chunk, self._chunks, self._threads), strict=True
        )
        return Candidates(np.concatenate(sentence), np.concatenate(features), concatenate(words))

    def decode_best(self, weights: Doubles) -> Candidates:
        return self.decode(weights, 0)

    def trace(self, weights: Doubles, sentence: int) -> tuple[Floats, list[list[Arc]]]:
        """The votes for the skeleton of a sentence's best path, and the slots of its network."""
        networks = next(c for c in self._chunks if self._sentence[c.skeleton[-1]] >= sentence)
        paths, network = self._best_paths(networks, weights, self._scorer(weights), 0)
        row = sentence - self._sentence[networks.skeleton[0]]
        first, end = networks.slots[network[row] : network[row] + 2]
        words = self._agreement.vocabulary_word[networks.word]
        spans = pairwise(networks.arcs[first : end + 1].tolist())
        slots = [
            [Arc(int(words[arc]), networks.votes[arc], arc == chosen) for arc in range(*span)]
            for span, chosen in zip(spans, paths.select([row]).tokens.tolist(), strict=True)
        ]
        return self._hypotheses.votes[networks.skeleton[network[row]]], slots

    def _scorer(self, weights: Doubles) -> Scorer:
        agreement, systems = self._agreement, self._hypotheses.votes.shape[1]
        credits = np.einsum("if,f->i", self._item_features, weights[2 * systems : -3])
        tables = agreement.automaton, credits, agreement.occurrences, agreement.vocabulary_word
        return Scorer(*tables, *self._models, *weights[-2:].tolist())

    @staticmethod
    def _arc_scores(networks: Networks, weights: Doubles) -> Doubles:
        vote = weights[: networks.votes.shape[1]]
        scores: Doubles = np.einsum("as,s->a", networks.votes, vote) - vote.sum()
        scores[networks.word == EMPTY] += weights[-3]
        return scores

    def _best_paths(
        self, networks: Networks, weights: Doubles, scorer: Scorer, rivals: int
    ) -> tuple[Sentences, Longs]:
        """The arcs of each sentence's best paths, and the network of each."""
        votes = self._hypotheses.votes
        skeleton = weights[votes.shape[1] : 2 * votes.shape[1]]
        paths = search(networks, self._arc_scores(networks, weights), scorer, rivals)
        rows = np.repeat(networks.skeleton, 1 + rivals)
        scores = paths.scores + np.einsum("ps,s->p", votes[rows], skeleton)
        order = np.lexsort((-scores, self._sentence[rows]))
        sentence = self._sentence[rows[order]]
        rank = np.arange(len(order)) - np.searchsorted(sentence, sentence)
        kept = order[(rank < (_LIST_SIZE if rivals else 1)) & np.isfinite(scores[order])]
        return Sentences(paths.arcs, paths.offsets).select(kept), kept // (1 + rivals)

    def _describe(self, networks: Networks, paths: Sentences, network: Longs) -> Candidates:
        spoken = networks.word[paths.tokens] != EMPTY
        local = Sentences(networks.word[paths.tokens[spoken]], offsets_of(spoken)[paths.offsets])
        words = Sentences(self._agreement.vocabulary_word[local.tokens], local.offsets)
        taken = np.ones(len(paths.tokens), np.float32), *paths
        arcs = sparse.csr_array(taken, (paths.size, len(networks.word)))
        columns = (
            arcs @ networks.votes - paths.lengths[:, None],
            self._hypotheses.votes[networks.skeleton[network]],
            self._agreement.longest_items(local) @ self._item_features,
            paths.lengths - words.lengths,
            *(_sentence_scores(model, words) for model in self._models),
        )
        features = np.column_stack(columns).astype(np.float32)
        return Candidates(self._sentence[networks.skeleton[network]], features, words)


def _sentence_scores(model: Ints, words: Sentences) -> Doubles:
    if not len(model):
        return np.zeros(words.size)
    starts = offsets_of(words.lengths + 1)[:-1]
    return np.add.reduceat(score_tokens(model, words), starts, dtype=np.float64)
