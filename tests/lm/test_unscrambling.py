import itertools
import random

import pytest

import segkit


def test_words_keep_their_spelling_and_lines_their_place(cli, tmp_path):
    segkit.lm_train(["The cat sat on the mat.", "A dog sat, and ran."] * 3, tmp_path / "lm")
    ran = cli("lm", "unscramble", tmp_path / "lm", stdin=". MAT on the the cat sat\n \n<s>\n")
    assert ran.out.split("\n")[:2] == ["the cat sat on the MAT.", ""]
    assert ran.out.count("\n") == 3


def test_the_order_is_the_likeliest_of_all_whatever_order_is_given(tmp_path):
    chance, model = random.Random(0), tmp_path / "lm"
    text = [" ".join(chance.choices("abcdefgh", range(1, 9), k=6)) for _ in range(100)]
    segkit.lm_train(text, model, order=3, tokenized=True)
    bags = [chance.choices("abcdefghxy", k=chance.randint(1, 6)) for _ in range(20)]
    found = segkit.lm_unscramble(model, [" ".join(bag) for bag in bags])
    assert found == segkit.lm_unscramble(model, [" ".join(bag[::-1]) for bag in bags])
    for bag, line in zip(bags, found, strict=True):
        own, *others = segkit.lm_score(
            model, [line, *map(" ".join, itertools.permutations(bag))]
        ).lines
        assert sorted(line.split()) == sorted(bag)
        assert own == pytest.approx(max(others), abs=1e-4)


def test_the_longest_bag_is_ordered_and_a_longer_one_refused(tmp_path):
    line = " ".join(f"w{number}" for number in range(60, 0, -1))
    segkit.lm_train([line] * 3, tmp_path / "lm", tokenized=True)
    assert segkit.lm_unscramble(tmp_path / "lm", [line], beam=50) == [line]
    assert segkit.lm_unscramble(tmp_path / "lm", [""]) == [""]
    with pytest.raises(segkit.SegkitError, match="line 2: up to 60 words"):
        segkit.lm_unscramble(tmp_path / "lm", ["", line + " more"])
