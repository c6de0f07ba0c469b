import math
from itertools import pairwise, product

import numpy as np
import pytest

from segkit_decoder.align.aligner import Aligner
from segkit_decoder.align.lexicon import FLOOR, WordTranslations
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.phrases.table import source_phrases
from segkit_decoder.sentences import Links, from_rows
from segkit_decoder.tuples.bilingual import build_tuple_table
from segkit_decoder.tuples.channel import build_channel_table
from segkit_decoder.tuples.cutting import cut, orientations, sides, unfold


def bitext_of(*pairs):
    """Pairs such as ("ab", "xy", "0-1 1-0"): each letter is a word."""
    links = [sorted(tuple(map(int, link.split("-"))) for link in pair[2].split()) for pair in pairs]
    left, right = (from_rows([[link[side] for link in row] for row in links]) for side in range(2))
    words = (from_rows([map(ord, pair[side]) for pair in pairs]) for side in range(2))
    return Bitext(*words, Links(left.tokens, right.tokens, left.offsets))


def spelled(*columns):
    rows = zip(*(column.rows() for column in columns), strict=True)
    return [":".join("".join(map(chr, side)) for side in row) for row in rows]


def tuples_of(bitext):
    return " ".join(spelled(*sides(bitext, cut(bitext))))


def lexicon_of(bitext):
    return WordTranslations.of(
        Aligner(bitext.source.sentences, bitext.target.sentences).train().learned()
    )


def options_of(table):
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    keys = spelled(source_phrases(table, nodes), table.targets.select(slice(None)))
    return dict(zip(keys, table.features, strict=True))


def random_pairs(seed):
    random, pairs = np.random.default_rng(seed), []
    for _ in range(60):
        source, target = "abcdefg"[: random.integers(1, 8)], "tuvwxyz"[: random.integers(1, 8)]
        cells = product(range(len(source)), range(len(target)))
        links = [f"{i}-{j}" for i, j in cells if random.random() < (0.5 if i == j else 0.06)]
        pairs.append((source, target, " ".join(links)))
    return pairs


@pytest.mark.parametrize(
    ("pair", "monotone", "unfolded"),
    [
        (("abc", "xyz", "0-0 1-1 2-2"), "a:x b:y c:z", None),
        (("abc", "xyz", "0-0 1-2 2-1"), "a:x bc:yz", "a:x c:y b:z"),
        (("abc", "xyz", "0-0 0-2 1-1 2-2"), "abc:xyz", None),
        (("abc", "xy", "0-0 2-1"), "a:x b: c:y", None),
        (("abc", "xy", "0-0 1-1 2-0"), "abc:xy", "ac:x b:y"),
        (("ab", "wxyz", "0-0 1-2"), "a:w b:xyz", None),
        (("abc", "xy", "1-1"), "a: b:xy c:", None),
        (("ab", "xy", ""), "ab:xy", None),
    ],
)
def test_worked_cases(pair, monotone, unfolded):
    assert tuples_of(bitext_of(pair)) == monotone
    assert tuples_of(unfold(bitext_of(pair))[0]) == (unfolded or monotone)


@pytest.mark.parametrize("seed", range(5))
def test_tuples_rebuild_their_pairs_and_cannot_be_cut_further(seed):
    plain = bitext_of(*random_pairs(seed))
    unfolded, origins = unfold(plain)
    assert sorted(
        zip(origins[unfolded.source.linked], unfolded.target.linked, strict=True)
    ) == list(zip(plain.source.linked, plain.target.linked, strict=True))
    for bitext in (plain, unfolded):
        tuples, source, target = cut(bitext), bitext.source.sentences, bitext.target.sentences
        links = list(zip(bitext.source.linked, bitext.target.linked, strict=True))
        for pair, (first, end) in enumerate(
            pairwise(np.searchsorted(tuples.source, source.offsets))
        ):
            left, right = sides(bitext, tuples.select(np.arange(first, end)))
            assert left.tokens.tolist() == source.rows()[pair]
            assert right.tokens.tolist() == target.rows()[pair]
        for start, end, low, high in zip(*tuples, strict=True):
            assert all((start <= i < end) == (low <= j < high) for i, j in links)
            inside = [(i, j) for i, j in links if start <= i < end]
            for a, b in product(range(start + 1, end), range(low, high + 1)):
                assert not inside or any((i < a) != (j < b) for i, j in inside)


def test_orientations_follow_the_original_order():
    bitext, origins = unfold(bitext_of(("abc", "xyz", "0-0 1-2 2-1"), ("a", "x", "0-0")))
    counts = orientations(cut(bitext), origins, bitext.source.sentences)
    assert counts.reshape(-1, 2, 3).argmax(axis=2).tolist() == [[0, 2], [2, 1], [1, 2], [0, 0]]


def test_a_word_seen_only_inside_tuples_gets_a_translation():
    bitext = bitext_of(("ab", "yx", "0-1 1-0"), *[("a", "x", "0-0")] * 3)
    nothing = np.zeros(5, np.bool_)
    table, text = build_tuple_table(
        bitext, lexicon_of(bitext), nothing, reorders=False, standard=True
    )
    assert set(options_of(table)) == {"ab:yx", "a:x", "b:y"}
    assert text.rows() == [[3], [4], [4], [4]]


def test_unlinked_words_are_units_that_go_with_either_neighbour():
    bitext = bitext_of(("ab", "xty", "0-0 1-2"), ("b", "y", "0-0"))
    nothing = np.zeros(3, np.bool_)
    table, text = build_tuple_table(
        bitext, lexicon_of(bitext), nothing, reorders=True, standard=False
    )
    assert text.rows() == [[3, 4, 5], [5]]
    units = dict(zip(options_of(table), table.units.select(slice(None)).rows(), strict=True))
    assert units == {"a:x": [3], "a:xt": [3, 4], "b:ty": [4, 5], "b:y": [5], "ab:xty": [3, 4, 5]}


def test_model_one_scores_equal_the_papers_equation():
    bitext = bitext_of(*random_pairs(0))
    glossary = lexicon_of(bitext).forward
    known = dict(zip(glossary.keys.tolist(), glossary.probabilities.tolist(), strict=True))
    source, target = sides(bitext, cut(bitext))

    def slow(given, word):
        total = sum(max(known.get(one << 32 | word, 0), FLOOR) for one in given)
        return math.log((total + glossary.from_nothing[word]) / (len(given) + 1))

    rows = zip(source.rows(), target.rows(), strict=True)
    expected = [sum(slow(given, word) for word in words) for given, words in rows]
    assert glossary.model_one(source, target) == pytest.approx(expected, abs=1e-4)
    assert np.bincount(glossary.keys >> 32, glossary.probabilities)[ord("a")] == pytest.approx(1)


def test_the_channel_scores_words_and_fertilities():
    bitext = bitext_of(("ab", "tx", "0-1 1-1"), ("a", "x", "0-0"), ("ca", "x", "1-0"))
    glossary = lexicon_of(bitext).backward
    options = options_of(build_channel_table(bitext, glossary, np.zeros(5, np.bool_)))
    assert set(options) == {"ab:tx", "ab:x", "a:x", "c:"}
    a, b = np.log(glossary.look_up(np.full(2, ord("x")), np.array([ord("a"), ord("b")])))
    # Of four target words, one has fertility 0, two have 1 and one has 2; the prior is worth 2.
    assert options["a:x"] == pytest.approx([a, math.log((2 + 1) / 5)])
    assert options["ab:tx"] == pytest.approx([a + b, math.log(1.5 / 3) + math.log(1.5 / 5)])
