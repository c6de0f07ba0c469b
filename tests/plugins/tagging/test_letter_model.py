import random
from itertools import pairwise, product

import pytest

from segkit_tagging.letter_model import LetterModel
from segkit_tagging.surface import Segment


def segments(morphs):
    return tuple(map(Segment, morphs, morphs))


def test_the_search_finds_the_best_of_all_ways_to_cut():
    generator = random.Random(0)
    morphs = ["ab", "c", "bca", "aa", "cb"]
    model = LetterModel.fit([segments(generator.choices(morphs, k=3)) for _ in range(60)])
    for _ in range(50):
        word = "".join(generator.choices("abcd", k=generator.randint(1, 4)))
        ways = []
        for cuts in product([False, True], repeat=len(word) - 1):
            edges = [0, *(place for place, cut in enumerate(cuts, 1) if cut), len(word)]
            ways.append(segments([word[start:end] for start, end in pairwise(edges)]))
        scores = dict(zip(ways, model.log_probabilities(ways), strict=True))
        readings = model.readings([word], 100)[0]
        assert -readings[0].cost == pytest.approx(max(scores.values()), abs=1e-3)
        assert all(-one.cost == pytest.approx(scores[one.segments], abs=1e-3) for one in readings)
