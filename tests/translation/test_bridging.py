import random
from collections import defaultdict

import numpy as np
import pytest

import segkit
from segkit.translation.bridging import join_through_bridge
from segkit_decoder.phrases import bridge
from segkit_decoder.phrases.levels import as_scores
from segkit_decoder.phrases.table import source_phrases


def corpus(seed, left, right):
    """Word-by-word translations, in which the right side has two spellings of each word."""
    chance = random.Random(seed)
    rows = [chance.choices("abcdef", k=chance.randint(1, 4)) for _ in range(80)]
    return [
        [" ".join(chance.choice(side) + word for word in row) for row in rows]
        for side in (left, right)
    ]


def pair(presets=("default", "default"), **options):
    return (
        segkit.train(*corpus(1, "s", "bc"), preset=presets[0], **options),
        segkit.train(*corpus(2, "bc", "t"), preset=presets[1]),
    )


def entries(model):
    table = model.engine.table
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    sources = model.source.vocabulary.decode(source_phrases(table, nodes))
    targets = model.target.vocabulary.decode(table.targets.select(slice(None)))
    scores = np.exp(as_scores(table.features[:, :4]))
    return list(zip(map(tuple, sources), map(tuple, targets), scores, strict=True))


@pytest.mark.parametrize("at_once", [7, 20_000])
def test_probabilities_are_summed_over_the_bridge(monkeypatch, at_once):
    monkeypatch.setattr(bridge, "_OPTIONS_AT_ONCE", at_once)
    first, second = pair()
    onward, expected = entries(second), defaultdict(float)
    for source, middle, scores in entries(first):
        for other, target, further in onward:
            if other == middle:
                expected[source, target] += scores * further
    joined = entries(join_through_bridge(first, second))
    assert len(joined) == len(expected) > 20
    for source, target, scores in joined:
        assert scores == pytest.approx(expected[source, target], rel=0.01)


@pytest.mark.parametrize("presets", [("default", "standard"), ("standard", "default")])
def test_a_joined_model_saves_loads_and_tunes(tmp_path, presets):
    join_through_bridge(*pair(presets, lattice=["truncate"])).save(tmp_path / "model")
    segkit.tune(tmp_path / "model", *corpus(3, "s", "t"), rounds=1)
    assert segkit.translate(tmp_path / "model", ["sf", "", "sa sb"]) == ["tf", "", "ta tb"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "word"}, "Only phrase models"),
        ({"mask_digits": True}, "masks digits"),
        ({"target_segmenter": "chars"}, "one segmenter for both"),
    ],
)
def test_models_that_do_not_fit_together_are_refused(options, message):
    with pytest.raises(segkit.SegkitError, match=message):
        join_through_bridge(*pair(**options))


def test_models_in_the_wrong_order_are_refused():
    with pytest.raises(segkit.SegkitError, match=r"no phrase .* in common"):
        join_through_bridge(*reversed(pair()))
