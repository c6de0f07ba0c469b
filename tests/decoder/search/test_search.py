"""The beam search against an enumeration of every derivation, on tiny random models."""

import numpy as np
import pytest

from segkit.text.vocabulary import Vocabulary
from segkit.translation.lattice import lattices, plain_graph
from segkit_decoder.engine import Engine
from segkit_decoder.lm.automaton import compile_model, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.phrases.table import Table, index_options
from segkit_decoder.search.decode import Search
from segkit_decoder.search.features import path_features, path_tokens
from segkit_decoder.search.joined import JoinedWords, joined_features, learn_joined_words
from segkit_decoder.search.problem import Lattices, NgramModels
from segkit_decoder.sentences import Slices, from_rows

LETTERS = "abcd"
ATTACHMENTS = np.array([0, 0, 0, 0, 0, 1, 1, 2, 3], np.uint8)


def random_rows(random, count, shortest, longest, words):
    lengths = random.integers(shortest, longest + 1, count)
    return from_rows([random.integers(3, 3 + words, length).tolist() for length in lengths])


def random_engine(random, joins=False):
    phrases = [[3], [4], [5], *random_rows(random, 9, 2, 3, 4).rows()]  # "d" has no option.
    sources = from_rows(sorted(set(map(tuple, phrases))))
    source_of = np.repeat(np.arange(sources.size), random.integers(1, 3, sources.size))
    count = len(source_of)
    trie, groups, order = index_options(sources, source_of, np.zeros(count), 10)
    table = Table(
        trie,
        groups,
        -random.random((count, 2), np.float32),
        np.log(random.dirichlet(np.ones(3), (count, 2))).reshape(count, 6).astype(np.float32),
        Slices.of(random_rows(random, count, 1, 3, 6).select(order)),
        Slices.of(random_rows(random, count, 0, 2, 4).select(order)),
    )
    models = [compile_model(estimate(random_rows(random, 40, 1, 6, 6), n)) for n in (3, 2, 4)]
    classes = np.array([0, 1, 2, 3, 3, 4, 4, 5, 5], np.int32)
    joined = JoinedWords.none()
    if joins:
        joined = learn_joined_words(random_rows(random, 40, 1, 6, 6), ATTACHMENTS, 3)
    return Engine(table, NgramModels.of(models), ("words", "units", "classes"), classes, joined)


def prepared(engine, graph, stand_in):
    arcs = len(graph.token)
    return engine.prepare(graph, from_rows([stand_in] * arcs), np.ones(arcs, np.int8))


def resumed_words(batch, steps):
    """How often a step joins a piece of a word that the step before it did not end in."""
    word, is_inside = np.divmod(batch.lattices.word_places, 2)
    seams, last_word, count = set(), None, 0
    for span, _ in steps:
        ends = batch.spans.start[span], batch.spans.end[span]
        count += sum(node in seams and is_inside[node] and word[node] != last_word for node in ends)
        seams.update(ends)
        last_word = word[ends[1]] - (not is_inside[ends[1]])
    return count


def derivations(batch, limit):
    """Every sequence of (span, option) that covers the one lattice within the distortion limit."""
    spans, place = batch.spans, batch.lattices.place

    def extend(steps, uncovered, last):
        if not uncovered:
            yield steps
            return
        gap = min(uncovered)
        for span, (start, end, group) in enumerate(zip(*spans[:3], strict=True)):
            nodes = set(range(start, end))
            far = abs(place[start] - place[last]) > limit or place[end] - place[gap] > limit
            far |= place[start] - place[gap] >= limit
            if nodes <= uncovered and (start == gap or not far):
                for option in range(*batch.options.groups[group : group + 2]):
                    yield from extend([*steps, (span, option)], uncovered - nodes, end)

    return extend([], set(range(len(place) - 1)), 0)


def slow_features(batch, steps):
    spans, options, place = batch.spans, batch.options, batch.lattices.place
    order, last = np.zeros(7), (None, 0, None)
    for span, option in steps:
        start, end = spans.start[span], spans.end[span]
        kind = 0 if start == last[1] else 1 if end == last[0] else 2
        order[0] -= abs(place[start] - place[last[1]])
        order[1 + kind] += options.reordering[option, kind]
        if last[2] is not None:
            order[4 + kind] += options.reordering[last[2], 3 + kind]
        last = start, end, option
    rows, count = options.streams.rows(), len(options.features)
    streams = [[t for _, option in steps for t in rows[m * count + option]] for m in range(3)]
    ngrams = [
        score_tokens(batch.models.automata[m], from_rows([streams[m]])).sum() for m in range(3)
    ]
    own = sum(options.features[option] for _, option in steps)
    path = sum(spans.features[span] for span, _ in steps)
    unknown = sum(options.unknown[option] for _, option in steps)
    scatter = [-resumed_words(batch, steps)] if batch.lattices.word_places.size else []
    [joined] = joined_features(batch.joined, from_rows(streams[:1]), are_whole=True)
    features = np.concatenate([own, path, order, ngrams, scatter, joined])
    return tuple(streams[0]), features, -100.0 * unknown


def random_input(random, as_lattice):
    def tokens(longest):
        return tuple(random.choice(list(LETTERS), random.integers(1, longest + 1)))

    if as_lattice:
        words = [(tokens(2), tokens(2)) for _ in range(random.integers(1, 3))]
        graphs = list(map(plain_graph, words))
        return lattices([range(len(words))], graphs, 2, Vocabulary(LETTERS))[0]
    return Lattices.linear(Vocabulary(LETTERS).encode([tokens(5)]))


@pytest.mark.parametrize("seed", range(60))
def test_a_wide_beam_finds_the_best_distinct_translations(seed):
    random = np.random.default_rng(seed)
    graph, limit = random_input(random, as_lattice=seed % 2), int(random.choice([0, 2, 3, 6]))
    engine = random_engine(random, joins=seed % 4 > 1)
    batch = prepared(engine, graph, [20])
    source_features = graph.features.shape[1] + bool(graph.word_places.size)
    weights = random.uniform(-0.2, 1, engine.feature_count + source_features)
    best = {}
    for steps in derivations(batch, limit):
        words, features, penalty = slow_features(batch, steps)
        best[words] = max(best.get(words, -np.inf), features @ weights + penalty)
    paths = batch.search(weights, Search(5000, limit, 20, n_best=5))

    expected = sorted(best.values(), reverse=True)
    assert paths.score == pytest.approx(expected[: len(paths.score)], abs=1e-4)
    assert len(paths.score) >= sum(score > expected[0] - 5 for score in expected[:5])
    translations = list(map(tuple, path_tokens(batch, paths).rows()))
    assert [best[words] for words in translations] == pytest.approx(paths.score, abs=1e-4)
    assert len(set(translations)) == len(translations)
    for index, features in enumerate(path_features(batch, paths)):
        steps = slice(*paths.offsets[index : index + 2])
        taken = list(zip(paths.span[steps], paths.option[steps], strict=True))
        assert features == pytest.approx(slow_features(batch, taken)[1], abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_any_beam_and_weights_cover_each_token_once(seed):
    random = np.random.default_rng(seed)
    sentences = [random.choice(list(LETTERS), length).tolist() for length in (0, 1, 150, 0, 30)]
    graph = Lattices.linear(Vocabulary(LETTERS).encode(sentences))
    batch = prepared(random_engine(random), graph, [])
    weights = random.normal(size=14) * (seed > 0)
    search = Search(int(random.choice([1, 2, 7])), int(random.choice([1, 6, 60])), 2, n_best=3)
    paths = batch.search(weights, search)

    assert set(paths.sentence) == set(range(len(sentences)))
    unknown = np.add.reduceat(np.append(batch.options.unknown[paths.option], 0), paths.offsets[:-1])
    totals = path_features(batch, paths) @ weights - 100 * unknown * (np.diff(paths.offsets) > 0)
    for index, sentence in enumerate(paths.sentence):
        spans = paths.span[slice(*paths.offsets[index : index + 2])]
        covered = [n for s in spans for n in range(batch.spans.start[s], batch.spans.end[s])]
        assert sorted(covered) == list(range(*graph.offsets[sentence : sentence + 2]))[:-1]
        if covered:
            assert paths.score[index] == pytest.approx(totals[index], abs=1e-2)
