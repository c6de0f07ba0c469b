import itertools

import numpy as np
import pytest

from segkit_decoder.align import aligner as aligning
from segkit_decoder.align import cells
from segkit_decoder.align.aligner import Aligner
from segkit_decoder.align.symmetrize import HEURISTICS, symmetrize
from segkit_decoder.sentences import Links, from_rows


def link_lists(links):
    pairs = list(zip(links.source.tolist(), links.target.tolist(), strict=True))
    return [pairs[start:end] for start, end in itertools.pairwise(links.offsets)]


def swapped_corpus(lengths):
    """The target repeats the source's words, with each two neighbours swapped."""
    random = np.random.default_rng(0)
    source = [(3 + np.resize(random.permutation(60), length)).tolist() for length in lengths]
    target = [[row[i ^ 1] for i in range(len(row))] for row in source]
    return from_rows(source), from_rows(target)


def test_learns_words_and_order_in_empty_usual_and_long_pairs():
    lengths = [0, *[4, 8, 12] * 100, 1100, 0]
    links = Aligner(*swapped_corpus(lengths)).train().links()
    assert link_lists(links) == [[(i, i ^ 1) for i in range(length)] for length in lengths]


def test_cells_of_a_long_pair_grow_linearly():
    sizes = [cells.Chunk(*swapped_corpus([length])).size for length in (1100, 11000)]
    assert sizes[1] < 11 * sizes[0]


def test_threads_and_kept_cells_change_nothing(monkeypatch):
    monkeypatch.setattr(aligning, "_CHUNK_CELLS", 500)
    monkeypatch.setattr(aligning, "_MOST_SHARES", 4)
    corpus = swapped_corpus([4, 8, 12] * 50)
    options = {"prior": lambda source, _: np.zeros(len(source), np.float32)}
    expected = Aligner(*corpus, threads=1, **options).train().posteriors()
    monkeypatch.setattr(aligning, "_SMALL_CELLS", 2000)
    found = Aligner(*corpus, threads=3, **options).train().posteriors()
    assert link_lists(found.links) == link_lists(expected.links)
    assert found.probabilities.tobytes() == expected.probabilities.tobytes()


def test_a_large_text_finds_the_same_links_with_fewer_word_pairs(monkeypatch):
    corpus = swapped_corpus([4, 8, 12] * 200)
    expected = Aligner(*corpus).train().links()
    monkeypatch.setattr(aligning, "_SHARD_CELLS", 12_000)
    monkeypatch.setattr(aligning, "_SMALL_CELLS", 20_000)
    pruned = Aligner(*corpus).train()
    assert pruned._is_pruned
    assert link_lists(pruned.links()) == link_lists(expected)


def test_one_pair_may_be_larger_than_a_small_text(monkeypatch):
    monkeypatch.setattr(aligning, "_SHARD_CELLS", 2000)
    monkeypatch.setattr(aligning, "_SMALL_CELLS", 5000)
    links = Aligner(*swapped_corpus([8] * 100 + [400] + [8] * 100)).train().links()
    assert np.diff(links.offsets)[100] > 300


def test_a_prior_aligns_a_single_pair():
    def same_word(source, target):
        return np.float32(20) * (source == target)

    aligner = Aligner(from_rows([[3, 4, 5, 6]]), from_rows([[5, 6, 3, 4]]), prior=same_word)
    assert link_lists(aligner.train(0, 2).links()) == [[(0, 2), (1, 3), (2, 0), (3, 1)]]


def slow_symmetrize(forward, reverse, heuristic):
    kept = forward & reverse
    plain = {"intersection": kept, "union": forward | reverse}
    plain |= {"forward": forward, "reverse": reverse}
    if heuristic in plain:
        return plain[heuristic]

    def free(i, j):
        return all(i != a for a, _ in kept), all(j != b for _, b in kept)

    for _ in forward | reverse:
        for i, j in sorted(forward | reverse):
            if any(free(i, j)) and any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in kept):
                kept.add((i, j))
    for link in [*sorted(forward), *sorted(reverse)] if "final" in heuristic else []:
        if (all if heuristic.endswith("and") else any)(free(*link)):
            kept.add(link)
    return kept


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_symmetrizing_matches_a_slow_version(heuristic):
    random = np.random.default_rng(1)
    forward, reverse = random.random((2, 40, 9, 9)) < 0.2
    pair, source, target = np.indices(forward.shape, np.int32).reshape(3, -1)
    links = Links(source, target, np.searchsorted(pair, np.arange(41)))
    found = link_lists(symmetrize(links, forward.ravel(), reverse.ravel(), heuristic))
    for chosen, *directions in zip(found, forward, reverse, strict=True):
        sets = (set(map(tuple, np.argwhere(direction).tolist())) for direction in directions)
        assert chosen == sorted(slow_symmetrize(*sets, heuristic))
