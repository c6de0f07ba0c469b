import numpy as np
import pytest

from segkit_decoder.sentences import from_rows
from segkit_decoder.trie import ROOT, build_trie, find_phrases, spell_nodes


@pytest.mark.parametrize("size", [0, 1, 30])
def test_a_trie_holds_its_phrases_and_their_beginnings_alone(size):
    random = np.random.default_rng(size)
    rows = [tuple(random.integers(3, 7, random.integers(1, 5)).tolist()) for _ in range(200)]
    trie, nodes = build_trie(from_rows(rows[:size]))
    spelled = list(map(tuple, spell_nodes(trie, np.arange(len(trie))).rows()))
    assert sorted(spelled) == sorted({row[:end] for row in rows[:size] for end in range(1, 5)})
    assert [spelled[node] for node in nodes] == rows[:size]
    expected = [spelled.index(row) if row in spelled else ROOT for row in rows]
    assert find_phrases(trie, from_rows(rows)).tolist() == expected
