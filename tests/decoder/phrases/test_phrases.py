"""Extraction and scoring against their definitions, written out over sets and dictionaries."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from segkit_decoder import runs
from segkit_decoder.phrases import bitext as bitext_module
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.building import TableRecipe, build_table
from segkit_decoder.phrases.levels import as_scores, quantized
from segkit_decoder.phrases.table import index_options, source_phrases
from segkit_decoder.resources import Resources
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


def table_of(pairs, longest=4, standard=True, barred=None, resources=None, **options):
    bitext = bitext_of(pairs)
    tokens = bitext.source.sentences.tokens
    recipe = TableRecipe(longest, standard, **options)
    table = build_table(bitext, tokens == barred, recipe, resources or Resources())
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    keys = zip(
        source_phrases(table, nodes).rows(), table.targets.select(slice(None)).rows(), strict=True
    )
    values = as_scores(np.hstack([table.features, table.reordering]))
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


@pytest.mark.parametrize("standard", [True, False])
def test_shards_threads_and_the_disk_do_not_change_the_table(monkeypatch, tmp_path, standard):
    whole = table_of(random_pairs(5), standard=standard)
    monkeypatch.setattr(runs, "_LEAST_SHARD_TOKENS", 7)
    monkeypatch.setattr(bitext_module, "TOKENS_AT_ONCE", 11)
    on_disk = Resources(threads=3, spare_bytes=0, folder=tmp_path)
    sharded = table_of(random_pairs(5), standard=standard, resources=on_disk)
    assert whole.keys() == sharded.keys()
    assert all((whole[key] == sharded[key]).all() for key in whole)
    assert not list(tmp_path.iterdir())


def test_pruning_drops_long_singletons_and_keeps_the_probabilities_of_the_rest():
    pairs = random_pairs(9, 80)
    seen, whole = slow_occurrences(pairs, 4), table_of(pairs, standard=False)
    pruned = table_of(pairs, standard=False, longest_singleton=1)
    assert pruned.keys() == {key for key in whole if len(key[0]) == 1 or len(seen[key]) > 1}
    assert len(pruned) < len(whole)
    assert all((pruned[key][:8] == whole[key][:8]).all() for key in pruned)


def test_a_byte_holds_a_count_exactly_and_a_logarithm_closely():
    counts = np.arange(21, dtype=np.float32)
    assert (as_scores(quantized(counts)) == counts).all()
    logs = -np.random.default_rng(0).exponential(8, 5000).astype(np.float32)
    assert (abs(as_scores(quantized(logs)) - logs) <= 0.043 * np.sqrt(-logs) + 0.001).all()


def test_smoothed_scores_stay_probabilities():
    by_source = defaultdict(float)
    for (source, _), row in table_of(random_pairs(6), standard=False).items():
        by_source[source] += math.exp(row[2])
        assert np.exp(row[-6:]).reshape(2, 3).sum(axis=1) == pytest.approx([1, 1], abs=0.04)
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
