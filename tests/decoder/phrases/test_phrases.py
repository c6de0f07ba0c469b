"""Extraction and scoring against their definitions, written out over sets and dictionaries."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from segkit_decoder.phrases import count
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.score import build_table
from segkit_decoder.phrases.table import index_options, source_phrases
from segkit_decoder.sentences import Links, from_rows


def random_pairs(seed, size=25):
    random = np.random.default_rng(seed)
    pairs = []
    for _ in range(size):
        source, target = (random.integers(3, 7, random.integers(1, 7)).tolist() for _ in range(2))
        cells = product(range(len(source)), range(len(target)))
        links = [(i, j) for i, j in cells if random.random() < (0.6 if i == j else 0.1)]
        pairs.append((source, target, links))
    return pairs


def bitext_of(pairs):
    left, right = (from_rows([[link[side] for link in p[2]] for p in pairs]) for side in range(2))
    sides = (from_rows([pair[side] for pair in pairs]) for side in range(2))
    return Bitext(*sides, Links(left.tokens, right.tokens, left.offsets))


def slow_occurrences(pairs, longest):
    def orientation(straight, crossed):
        return 2 if straight == crossed else 0 if straight else 1

    found = defaultdict(list)
    for source, target, links in pairs:
        marks = {*links, (-1, -1), (len(source), len(target))}
        for a, b, c, d in product(*[range(len(source))] * 2, *[range(len(target))] * 2):
            touching = [(i, j) for i, j in links if a <= i <= b or c <= j <= d]
            inside = tuple((i - a, j - c) for i, j in touching if a <= i <= b and c <= j <= d)
            if inside and len(inside) == len(touching) and b - a < longest and d - c < longest:
                back = orientation((a - 1, c - 1) in marks, (b + 1, c - 1) in marks)
                ahead = orientation((b + 1, d + 1) in marks, (a - 1, d + 1) in marks)
                found[tuple(source[a : b + 1]), tuple(target[c : d + 1])].append(
                    (inside, back, ahead)
                )
    return found


def slow_lexical_weight(pairs, source, target, links):
    counts = Counter()
    for left, right, own in pairs:
        counts.update((left[i], right[j]) for i, j in own)
        counts.update((None, w) for j, w in enumerate(right) if j not in {j for _, j in own})
        counts.update((w, None) for i, w in enumerate(left) if i not in {i for i, _ in own})

    def probability(given, word):
        total = sum(n for (f, e), n in counts.items() if f == given)
        return counts[given, word] / total

    return sum(
        math.log(
            np.mean([probability(f, e) for f in [source[i] for i, k in links if k == j] or [None]])
        )
        for j, e in enumerate(target)
    )


def table_of(pairs, longest=4, standard=True, barred=None, **options):
    bitext = bitext_of(pairs)
    tokens = bitext.source.sentences.tokens
    counts = count.count_phrases(bitext, tokens == barred, longest, **options)
    table = build_table(bitext, counts, standard=standard)
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    keys = zip(
        source_phrases(table, nodes).rows(), table.targets.select(slice(None)).rows(), strict=True
    )
    values = np.hstack([table.features, table.reordering])
    return {(tuple(f), tuple(e)): row for (f, e), row in zip(keys, values, strict=True)}


@pytest.mark.parametrize("seed", range(4))
def test_standard_scores_follow_their_definitions(seed):
    pairs = random_pairs(seed)
    expected, table = slow_occurrences(pairs, 4), table_of(pairs)
    assert table.keys() == expected.keys()
    for (source, target), seen in expected.items():
        row = table[source, target]
        totals = [
            sum(len(v) for k, v in expected.items() if k[s] == p)
            for s, p in ((1, target), (0, source))
        ]
        assert np.exp(row[[0, 2]]) == pytest.approx([len(seen) / n for n in totals], rel=1e-4)
        shapes = Counter(links for links, *_ in seen)
        weights = [
            slow_lexical_weight(pairs, source, target, links)
            for links, times in shapes.items()
            if times == max(shapes.values())
        ]
        assert min(abs(row[3] - weight) for weight in weights) < 1e-4
        counts = [sum(one[side] == kind for one in seen) for side in (1, 2) for kind in range(3)]
        assert np.exp(row[4:]) == pytest.approx(
            (np.array(counts) + 0.5) / (len(seen) + 1.5), rel=1e-4
        )


def test_chunks_and_threads_do_not_change_the_table(monkeypatch):
    whole = table_of(random_pairs(5), standard=False)
    monkeypatch.setattr(count, "_CHUNK_TOKENS", 7)
    chunked = table_of(random_pairs(5), standard=False, threads=3)
    assert list(whole) == list(chunked)
    assert all((whole[key] == chunked[key]).all() for key in whole)


def test_smoothed_scores_stay_probabilities():
    by_source = defaultdict(float)
    for (source, _), row in table_of(random_pairs(6), standard=False).items():
        by_source[source] += math.exp(row[2])
        assert np.exp(row[-6:]).reshape(2, 3).sum(axis=1) == pytest.approx([1, 1], abs=2e-3)
    assert 0 < max(by_source.values()) <= 1


def test_copies_of_a_pair_count_once():
    # Without repeated source words, no sentence pair has one phrase pair twice at one place.
    pairs = [pair for pair in random_pairs(7, 60) if len(set(pair[0])) == len(pair[0])]
    once, twice = table_of(pairs), table_of([p for p in pairs for _ in range(2)], copies=2)
    assert once.keys() == twice.keys()
    assert all(once[key] == pytest.approx(twice[key], abs=1e-5) for key in once)


def test_no_phrase_holds_a_barred_token():
    pairs = random_pairs(8)
    assert table_of(pairs, barred=4).keys() == {key for key in table_of(pairs) if 4 not in key[0]}


def test_a_crowded_source_phrase_keeps_its_best_options():
    merit = np.array([1, 9, 3, 0, 5], np.float32)
    index = index_options(from_rows([[4, 3], [3]]), np.array([0, 0, 0, 1, 0]), merit, 2)
    assert index.order.tolist() == [3, 1, 4]
    assert np.diff(index.groups).tolist() == [1, 0, 2]
