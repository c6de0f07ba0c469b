from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from segkit.combining.text import collect_votes, to_hypotheses
from segkit.text.vocabulary import Vocabulary
from segkit_combination import decoding
from segkit_combination.agreement import Agreement
from segkit_combination.features import WeightGroups
from segkit_combination.hypotheses import CombinationTask
from segkit_combination.links import link_words
from segkit_combination.methods import METHODS
from segkit_combination.network import EMPTY, build_networks
from segkit_combination.search import search
from segkit_combination.trust import estimate_trust, makes_sense, similarities
from segkit_decoder.lm.automaton import compile_model
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.sentences import END, START, from_rows


def hypotheses_of(*systems, n_best=None):
    vocabulary, outputs = Vocabulary(), {str(n): lines for n, lines in enumerate(systems)}
    ballots = collect_votes(outputs, n_best or {}, range(len(systems[0])))
    return to_hypotheses(ballots, len(systems), vocabulary), vocabulary


def random_systems(seed, systems=4, sentences=12, words="abcdefg", longest=9):
    random = np.random.default_rng(seed)
    return [
        [
            " ".join(random.choice(list(words), random.integers(1, longest)))
            for _ in range(sentences)
        ]
        for _ in range(systems)
    ]


def slots_of(networks, network):
    first, end = networks.slots[network : network + 2]
    return [range(*span) for span in pairwise(networks.arcs[first : end + 1])]


def task_of(hypotheses, vocabulary, alignment, text_lm=None):
    return CombinationTask(
        hypotheses,
        vocabulary.spellings(),
        np.zeros(len(vocabulary), np.int32),
        alignment,
        None,
        text_lm,
        1,
    )


def networks_of(hypotheses, vocabulary, alignment):
    links = link_words(task_of(hypotheses, vocabulary, alignment))
    return build_networks(hypotheses, links, hypotheses.skeletons)


@pytest.mark.parametrize("alignment", ["learned", "ter"])
@pytest.mark.parametrize("seed", range(3))
def test_a_network_holds_each_systems_words_and_the_skeletons_order(alignment, seed):
    hypotheses, vocabulary = hypotheses_of(*random_systems(seed))
    networks, rows = networks_of(hypotheses, vocabulary, alignment), hypotheses.words.rows()
    assert np.allclose(np.add.reduceat(networks.votes, networks.arcs[:-1]), 1)
    for network, skeleton in enumerate(networks.skeleton):
        arcs = [arc for slot in slots_of(networks, network) for arc in slot]
        for row in np.flatnonzero(hypotheses.sentence == hypotheses.sentence[skeleton]):
            system = hypotheses.votes[row].argmax()
            said = [networks.word[arc] for arc in arcs if networks.votes[arc, system] > 0.5]
            said = [word for word in said if word != EMPTY]
            assert said == rows[row] if row == skeleton else sorted(said) == sorted(rows[row])


@pytest.mark.parametrize("alignment", ["learned", "ter"])
def test_words_that_the_skeleton_lacks_meet(alignment):
    lines = ["the dog sleeps now"], ["the big old dog sleeps now"], ["now the old dog sleeps"]
    hypotheses, vocabulary = hypotheses_of(*lines)
    networks = networks_of(hypotheses, vocabulary, alignment)
    slots = [
        {vocabulary.tokens[networks.word[arc]]: networks.votes[arc].sum() for arc in slot}
        for slot in slots_of(networks, 0)
    ]
    expected = [{"the": 3}, {"": 2, "big": 1}, {"": 1, "old": 2}, {"dog": 3}, {"sleeps": 3}]
    assert slots == [*expected, {"now": 3}]


def test_entries_of_n_best_lists_vote_by_their_scores_and_are_no_skeletons():
    lists = {"0": [[("a b c", -1.0), ("a x c", -2.0)]]}
    hypotheses, vocabulary = hypotheses_of(["a b c"], ["a b d"], n_best=lists)
    assert hypotheses.parent.tolist() == [-1, -1, 0]
    assert hypotheses.votes[0, 0] > hypotheses.votes[2, 0] > 0
    networks = networks_of(hypotheses, vocabulary, "learned")
    for network in range(2):
        middle = slots_of(networks, network)[1]
        assert {vocabulary.tokens[networks.word[arc]] for arc in middle} == {"b", "x"}


def test_items_are_the_ngrams_of_a_plain_count():
    hypotheses, _ = hypotheses_of(*random_systems(0, sentences=200, words="abc"))
    agreement, expected = Agreement(hypotheses), Counter()
    for words, sentence, votes in zip(
        hypotheses.words.rows(), hypotheses.sentence, hypotheses.votes, strict=True
    ):
        padded = [START, *words, END]
        ngrams = {tuple(padded[i : i + n]) for n in (2, 3, 4) for i in range(len(padded) - n + 1)}
        for ngram in [*ngrams, *((word,) for word in words)]:
            expected[sentence, ngram] += votes.sum()
    found = Counter()
    for order in range(1, 5):
        items = np.flatnonzero(agreement.order == order)
        for item, ngram in zip(items, agreement.words_of(items).tolist(), strict=True):
            found[agreement.sentence[item], tuple(ngram)] += agreement.votes[item].sum()
    assert +found == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_search_scores_paths_as_their_features_do_and_finds_the_best(seed):
    hypotheses, vocabulary = hypotheses_of(*random_systems(seed, 3, 6, "abcdefghijkl", 5))
    agreement, random = Agreement(hypotheses), np.random.default_rng(seed)
    text_lm = compile_model(estimate(hypotheses.words, 4))
    task = task_of(hypotheses, vocabulary, "ter", text_lm)
    chances = random.random(len(agreement.order), np.float32)
    consensus = decoding.Consensus(task, agreement, chances, np.full(3, 1 / 3))
    own, shared = METHODS["network"].layout
    weights = random.normal(size=3 * len(own) + len(shared))
    (chunk,), parts = consensus._chunks, WeightGroups.of(weights, hypotheses.votes.shape[1])
    parts.skeleton[:] = 0  # This feature is added after the search.
    networks, arc_scores = chunk.networks, decoding._arc_scores(chunk, parts)
    found = search(networks, arc_scores, consensus._scorer(parts), 0, beam=500)
    for network, arcs in enumerate(np.split(found.arcs, found.offsets[1:-1])):
        paths = from_rows([arcs, *product(*slots_of(networks, network))])
        described = consensus._describe(chunk, paths, np.full(paths.size, network))
        scores = described.features @ weights
        assert found.scores[network] == pytest.approx(scores[0], abs=1e-3)
        words = networks.word[np.concatenate(slots_of(networks, network))]
        if len(set(words) - {EMPTY}) == np.count_nonzero(words):  # Else it may merge too early.
            assert scores[0] == pytest.approx(scores.max(), abs=1e-3)


def test_near_copies_share_their_trust_and_nonsense_has_none():
    first, second, third = random_systems(0, 3, 100, "abc")
    nonsense = random_systems(1, 1, 100, "uvwxyz")[0]
    near_copy = [*first[:-3], *second[-3:]]
    similarity = similarities(hypotheses_of(first, near_copy, second, third, nonsense)[0])
    assert makes_sense(similarity).tolist() == [True, True, True, True, False]
    assert estimate_trust(similarity[:4, :4]) == pytest.approx(
        [1 / 6, 1 / 6, 1 / 3, 1 / 3], abs=0.03
    )
