"""The networks of a set of sentences, ready to be searched with any weights."""

from collections.abc import Iterator, Set
from copy import copy
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from segkit_combination.agreement import ORDER, Agreement
from segkit_combination.features import WeightGroups, arc_features, item_features
from segkit_combination.flaws import Flaws
from segkit_combination.hypotheses import CombinationTask, CombinerModel, WordKind
from segkit_combination.links import link_words
from segkit_combination.network import EMPTY, Networks, build_networks
from segkit_combination.posteriors import PosteriorModel
from segkit_combination.search import WordScores, search
from segkit_decoder.lm.automaton import compile_model, score_sentences
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.parallel import map_threads, one_blas_thread
from segkit_decoder.sentences import (
    Doubles,
    Flags,
    Floats,
    Ints,
    Longs,
    Sentences,
    concatenate,
    offsets_of,
    places_in_groups,
)
from segkit_decoder.tuning.pool import Candidates

_OWN_LM_ORDER = 3
_CHUNK_WORDS = 20_000
_RIVALS = 12
_LIST_SIZE = 60
_SEAM = 3
"""Where phrases are kept, so many words in a row must stand in some hypothesis."""
_BARRED = 1e7


class Trace(NamedTuple):
    """One network and the path through it. Slot `i` has the arcs `slots[i]:slots[i + 1]`."""

    sentence: int
    skeleton_votes: Floats
    slots: Longs
    word: Ints
    votes: Floats
    chosen: Flags


class _Chunk(NamedTuple):
    networks: Networks
    """Over the local words of `Agreement`."""
    arc_features: Floats


class Consensus:
    def __init__(
        self, task: CombinationTask, agreement: Agreement, posteriors: Floats, trust: Doubles
    ) -> None:
        hypotheses, skeletons = task.hypotheses, task.hypotheses.skeletons
        self._agreement, self._threads = agreement, task.threads
        self._votes, self._sentence = hypotheses.votes, hypotheses.sentence
        own_lm = compile_model(estimate(hypotheses.words.select(skeletons), _OWN_LM_ORDER))
        self._models = own_lm, np.empty(0, np.int32) if task.text_lm is None else task.text_lm
        self._flaws = Flaws(task, agreement, posteriors, trust)
        self._kinds, self._keeps_phrases = task.kinds, False
        letters = task.spellings.lengths[agreement.vocabulary_word]
        self._item_features = item_features(agreement, posteriors, trust, letters)
        links, local = link_words(task), hypotheses._replace(words=agreement.local)

        def build(span: tuple[int, int]) -> _Chunk:
            networks = build_networks(local, links, skeletons[slice(*span)])
            return _Chunk(networks, arc_features(networks, trust, letters))

        chunk_of = hypotheses.words.offsets[hypotheses.offsets[self._sentence]] // _CHUNK_WORDS
        firsts = np.unique(chunk_of[skeletons], return_index=True)[1].tolist()
        self._chunks = map_threads(build, pairwise([*firsts, len(skeletons)]), task.threads)

    @classmethod
    def of(cls, task: CombinationTask, model: CombinerModel) -> Self:
        agreement = Agreement(task.hypotheses)
        if model.coefficients is None:
            posteriors = agreement.support(model.trust)
        else:
            posteriors = PosteriorModel(agreement, model.trust, task).predict(model.coefficients)
        return cls(task, agreement, posteriors, model.trust)

    @classmethod
    def learned(
        cls,
        task: CombinationTask,
        trust: Doubles,
        weights: list[float],
        references: list[Sentences],
        folds: Longs,
    ) -> tuple[CombinerModel, Self]:
        """Each sentence's posteriors come from the other folds, so they are as good as they would
        be on new text, and no better."""
        agreement = Agreement(task.hypotheses)
        with one_blas_thread():
            model, matched = PosteriorModel(agreement, trust, task), agreement.found_in(references)
            fits = [model.fit(matched, folds != held_out) for held_out in np.unique(folds)]
            posteriors = np.choose(folds[agreement.sentence], [model.predict(fit) for fit in fits])
        start = CombinerModel(trust, np.mean(fits, 0), np.array(weights))
        return start, cls(task, agreement, posteriors, trust)

    def decode(self, weights: Doubles, size: int = _LIST_SIZE) -> Candidates:
        """Up to `size` paths for each sentence: the best, and others that come close."""
        groups = WeightGroups.of(weights, self._votes.shape[1])
        scorer = self._scorer(groups)

        def decode_chunk(chunk: _Chunk) -> Candidates:
            return self._describe(chunk, *self._best_paths(chunk, groups, scorer, size))

        decoded = map_threads(decode_chunk, self._chunks, self._threads)
        sentence, features, words = zip(*decoded, strict=True)
        return Candidates(np.concatenate(sentence), np.concatenate(features), concatenate(words))

    def decode_best(self, weights: Doubles, size: int = 1) -> Candidates:
        return self.decode(weights, size)

    def keeping_phrases(self, wanted: bool) -> Self:
        variant = copy(self)
        variant._keeps_phrases = wanted
        return variant

    def trace(self, weights: Doubles, sentences: Set[int]) -> Iterator[Trace]:
        """The winning network of each of the sentences."""
        groups = WeightGroups.of(weights, self._votes.shape[1])
        scorer = self._scorer(groups)
        for chunk in self._chunks:
            owners = self._sentence[chunk.networks.skeleton].tolist()
            if not sentences.isdisjoint(owners):
                paths, winners = self._best_paths(chunk, groups, scorer, 1)
                for path, network in zip(paths.rows(), winners.tolist(), strict=True):
                    if owners[network] in sentences:
                        yield self._trace(chunk.networks, network, path)

    def _trace(self, networks: Networks, network: int, path: list[int]) -> Trace:
        skeleton = networks.skeleton[network]
        bounds = networks.arcs[networks.slots[network] : networks.slots[network + 1] + 1]
        arcs = slice(bounds[0], bounds[-1])
        return Trace(
            int(self._sentence[skeleton]),
            self._votes[skeleton],
            bounds - bounds[0],
            self._agreement.vocabulary_word[networks.word[arcs]],
            networks.votes[arcs],
            np.isin(np.arange(bounds[0], bounds[-1]), path),
        )

    def _scorer(self, weights: WeightGroups) -> WordScores:
        agreement, credits = self._agreement, _weigh(self._item_features, weights.items)
        credits[np.flatnonzero(self._breaks_phrase())] -= _BARRED
        tables = agreement.automaton, credits, agreement.occurrences, agreement.vocabulary_word
        return WordScores(*tables, *self._models, *weights.language_models.tolist())

    def _breaks_phrase(self) -> Flags:
        """For each n-gram, whether it is too short to be the longest that a word ends."""
        agreement, opens = self._agreement, self._agreement.opens_sentence()
        kinds = self._kinds[agreement.vocabulary_word[agreement.last_word[: len(opens)]]]
        needed = np.where(kinds == WordKind.LETTER, ORDER, _SEAM if self._keeps_phrases else 0)
        return np.asarray((agreement.order[: len(opens)] < needed) & ~opens)

    def _best_paths(
        self, chunk: _Chunk, weights: WeightGroups, scorer: WordScores, size: int
    ) -> tuple[Sentences, Longs]:
        """The arcs of each sentence's best paths, and their networks.

        A path is a whole skeleton, or else has no flaw.
        """
        networks, arc_scores = chunk.networks, _arc_scores(chunk, weights)
        mixed = search(networks, arc_scores, scorer, _RIVALS)
        in_skeleton = networks.word == np.repeat(networks.skeleton_word, np.diff(networks.arcs))
        whole = search(networks, np.where(in_skeleton, arc_scores, -_BARRED), scorer, 0, beam=1)
        numbers = np.arange(len(networks.skeleton))
        network = np.concatenate((np.repeat(numbers, 1 + _RIVALS), numbers))
        rows = networks.skeleton[network]
        scores = np.append(mixed.scores, whole.scores) + _weigh(self._votes[rows], weights.skeleton)
        order = np.lexsort((-scores, self._sentence[rows]))
        is_whole = order >= len(mixed.scores)
        is_near = places_in_groups(self._sentence[rows[order]]) < _LIST_SIZE
        order = order[is_whole | (is_near & (scores[order] > -_BARRED / 2))]
        found = concatenate([Sentences(own.arcs, own.offsets) for own in (mixed, whole)])
        paths, sentence = found.select(order), self._sentence[rows[order]]
        flawed = self._flaws.of_mixing(*self._words_on(chunk, paths), sentence)
        kept = np.flatnonzero(~flawed | (order >= len(mixed.scores)))
        kept = kept[places_in_groups(sentence[kept]) < size]
        return paths.select(kept), network[order[kept]]

    def _words_on(self, chunk: _Chunk, paths: Sentences) -> tuple[Sentences, Sentences]:
        """The paths' words, in local words and in the vocabulary's."""
        words = chunk.networks.word[paths.tokens]
        local = Sentences(words[words != EMPTY], offsets_of(words != EMPTY)[paths.offsets])
        return local, Sentences(self._agreement.vocabulary_word[local.tokens], local.offsets)

    def _describe(self, chunk: _Chunk, paths: Sentences, network: Longs) -> Candidates:
        networks, (local, words) = chunk.networks, self._words_on(chunk, paths)
        taken = np.ones(len(paths.tokens), np.float32), *paths
        arcs = sparse.csr_array(taken, (paths.size, len(networks.word)))
        columns = (
            arcs @ networks.votes - paths.lengths[:, None],
            self._votes[networks.skeleton[network]],
            self._agreement.longest_items(local) @ self._item_features,
            arcs @ chunk.arc_features,
            *(_sentence_scores(model, words) for model in self._models),
        )
        features = np.column_stack(columns).astype(np.float32)
        return Candidates(self._sentence[networks.skeleton[network]], features, words)


def _weigh(features: Floats, weights: Doubles) -> Doubles:
    return np.asarray(np.einsum("rf,f->r", features, weights))


def _arc_scores(chunk: _Chunk, weights: WeightGroups) -> Doubles:
    """Votes count from full agreement down, so that more slots are no advantage to a network."""
    dissent = _weigh(chunk.networks.votes, weights.votes) - float(weights.votes.sum())
    return dissent + _weigh(chunk.arc_features, weights.arcs)


def _sentence_scores(model: Ints, words: Sentences) -> Doubles:
    return score_sentences(model, words) if len(model) else np.zeros(words.size)
