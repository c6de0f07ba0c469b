"""The compiled training of Morfessor, against the library's own. The words are model-written."""

import random
from collections import Counter
from itertools import chain

import pytest

from segkit_subword.morph_training import learn_splits

morfessor = pytest.importorskip("morfessor")
STEMS = [
    "talo",
    "kissa",
    "koira",
    "auto",
    "kirja",
    "pöytä",
    "järvi",
    "metsä",
    "kylä",
    "laiva",
    "omena",
    "kukka",
]
ENDINGS = ["", "ssa", "sta", "lla", "lta", "lle", "ni", "ssani", "llani", "kin"]


def sample(seed):
    return random.Random(seed).sample([stem + end for stem in STEMS for end in ENDINGS], 75)


@pytest.mark.parametrize("seed", range(3))
def test_the_cost_is_the_librarys_for_these_morphs_and_as_low_as_it_finds(seed):
    words = sample(seed)
    splits, cost = learn_splits(words, {}, 1.0, 10, seed)
    assert list(map("".join, splits)) == words

    given = morfessor.BaselineModel()
    given.load_segmentations((1, word, own) for word, own in zip(words, splits, strict=True))
    assert cost == pytest.approx(given.get_cost(), rel=0.01)

    random.seed(seed)
    peer = morfessor.BaselineModel()
    peer.load_data((1, word) for word in words)
    assert cost < 1.05 * peer.train_batch()[1]


def test_annotated_morphs_are_used_in_other_words():
    words = sample(0)
    annotated = {word: [word[:-2], "la"] for word in words if word.endswith("lla")}
    splits, _ = learn_splits(words, annotated, 1.0, 5, 0)
    assert Counter(chain.from_iterable(splits))["la"] >= len(annotated)
