"""Each kernel against a slow version."""

import itertools
import random

import numpy as np
import pytest

import segkit
from segkit_lemma import columns as of
from segkit_lemma import crf, features
from segkit_lemma.hashing import encode, extend_all, hashes
from segkit_lemma.lattice import Lattice, best_nodes, candidate_chunks, concatenate
from segkit_lemma.rules import casing_of, rule_between


def test_marginals_equal_those_of_all_paths():
    generator = np.random.default_rng(0)
    offsets = np.cumsum([0, 1, 3, 2, 1, 4, 2, 1])
    states, potentials = generator.integers(3, size=offsets[-1]), generator.random(offsets[-1])
    transitions = generator.random((3, 3))
    nodes, pairs, expected = np.zeros(offsets[-1]), np.zeros((3, 3)), np.zeros((3, 3))
    for path in map(list, itertools.product(*map(range, offsets[:-1], offsets[1:]))):
        steps = states[path[:-1]], states[path[1:]]
        weight = potentials[path].prod() * transitions[steps].prod()
        nodes[path] += weight
        np.add.at(pairs, steps, weight)
    found = crf.marginals(offsets, states, potentials, transitions, expected)
    assert found == pytest.approx(nodes / nodes[0])
    assert expected == pytest.approx(pairs / nodes[0])


def test_the_gradient_is_the_transpose_of_the_scores():
    generator = np.random.default_rng(0)
    rows, slopes = generator.integers(9, size=(50, 4)), generator.uniform(1, 2, 50)
    templates = crf.make_templates(0, (1,), (1, 2), (1, 2, 3))
    weights = generator.random(1 << crf.WEIGHT_BITS, np.float32)
    gradient = np.zeros_like(weights)
    crf.add_gradient(rows, templates, slopes, gradient)
    assert gradient @ weights == pytest.approx(
        slopes @ crf.score_rows(rows, templates, weights), 1e-4
    )


def test_the_best_node_is_the_likeliest_of_the_likeliest_lemma():
    generator = np.random.default_rng(0)
    sizes = generator.integers(1, 8, 200)
    offsets = np.cumsum([0, *sizes])
    rows = generator.integers(3, size=(offsets[-1], features.LEMMA + 1))
    probabilities = np.concatenate([generator.dirichlet(np.ones(size)) for size in sizes])
    expected = []
    for nodes in map(np.arange, offsets[:-1], offsets[1:]):
        lemmas = rows[nodes, features.LEMMA]
        own = nodes[lemmas == np.bincount(lemmas, probabilities[nodes]).argmax()]
        expected.append(own[probabilities[own].argmax()])
    lattice = Lattice(offsets, np.arange(len(rows)), rows)
    assert best_nodes(lattice, probabilities).tolist() == expected


def test_a_rule_gives_its_own_lemma():
    generator = random.Random(0)
    for _ in range(3000):
        form, lemma = ("".join(generator.choices("abAč", k=generator.randint(1, 8))) for _ in "12")
        assert rule_between(form, lemma).apply(form) == lemma


def test_a_rule_carries_over():
    assert rule_between("najnovijih", "nov").apply("Najstarijih") == "star"


def test_candidates_hash_the_lemmas_that_their_rules_spell():
    model = segkit.load_segmenter("lemma", "hr").model()
    words = ["je", "Zagrebu", "najzelenijih", "kućama", "zrakomlatima"] * 400
    rows, offsets = concatenate(list(candidate_chunks(model.known, words, "hr")))
    forms = np.repeat(words, np.diff(offsets)).tolist()
    lemmas = [model.rules[n].apply(form) for n, form in zip(rows[:, of.RULE], forms, strict=True)]
    lowered = hashes(encode([lemma.lower() for lemma in lemmas]))
    assert (rows[:, of.LEMMA] == extend_all(lowered, np.array([*map(casing_of, lemmas)]))).all()
    assert {"biti", "Zagreb", "zelen", "kuća", "zrakomlat"} <= set(lemmas)
