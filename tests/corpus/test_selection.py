"""Filtering and splitting."""

import random
from collections import Counter
from pathlib import Path

import pytest

import segkit
from segkit.corpus.filtering import select_pairs
from segkit.corpus.splitting import split_pairs
from segkit.text.pieces import PIECE

SAMPLE = Path(segkit.__file__).parent / "experiment" / "sample"
ARABIC, ENGLISH = (segkit.read_lines(SAMPLE / f"train.{lang}") for lang in ("ar", "en"))


def backwards(row):
    return " ".join(reversed(PIECE.findall(ENGLISH[row])))


@pytest.mark.parametrize(
    ("method", "lm_text", "spoil", "share"),
    [
        ("lm", None, backwards, (0, 0.03)),
        ("lm", segkit.read_lines(SAMPLE / "dev.en"), backwards, (0, 0.03)),
        ("lexicon", None, lambda row: ENGLISH[row - 505], (0, 0.03)),
        ("random", None, backwards, (0.08, 0.12)),
    ],
)
def test_a_filter_finds_the_spoilt_tenth(method, lm_text, spoil, share):
    target = [line if row % 10 else spoil(row) for row, line in enumerate(ENGLISH)]
    rows = select_pairs(ARABIC, target, 0.7, method=method, lm_text=lm_text)
    assert len(rows) == round(0.7 * len(target))
    assert share[0] <= sum(row % 10 == 0 for row in rows) / len(rows) < share[1]


def test_each_length_keeps_its_share_and_smaller_choices_nest():
    lengths = [len(PIECE.findall(line)) for line in ENGLISH]
    rows = select_pairs(ARABIC, ENGLISH, 0.5)
    kept = Counter(lengths[row] for row in rows)
    assert all(abs(kept[length] - count / 2) <= 1 for length, count in Counter(lengths).items())
    assert set(select_pairs(ARABIC, ENGLISH, 100)) < set(rows)


def test_the_command_keeps_pairs_together(cli, tmp_path):
    files = SAMPLE / "train.ar", SAMPLE / "train.en"
    assert "Kept 50 pairs" in cli("corpus", "filter", *files, "-o", tmp_path, "--keep", 50).err
    kept = zip(*(segkit.read_lines(tmp_path / file.name) for file in files), strict=True)
    assert len(set(kept) & set(zip(ARABIC, ENGLISH, strict=True))) == 50
    for flags, message in (
        (("--keep", 5000), "Cannot keep 5000 of 1,227"),
        (("--keep", "nan"), "Cannot keep nan"),
        (("--method", "best"), "no filter 'best'"),
        (("--lm-text", tmp_path / "train.en"), "would be lost"),
    ):
        assert message in cli("corpus", "filter", *files, "-o", tmp_path, *flags).err


@pytest.mark.parametrize("seed", range(5))
def test_no_sentence_is_in_two_parts(seed):
    chance = random.Random(seed)
    numbers = [[chance.randrange(900) for _ in range(500)] for _ in range(2)]
    forms = ("word {}", "Word {}!", "word  {} .")
    source, target = ([chance.choice(forms).format(n) for n in side] for side in numbers)
    parts = split_pairs(source, target, 40, 60, seed)
    assert {name: len(rows) for name, rows in parts.items()} == {
        "train": 400,
        "dev": 40,
        "test": 60,
    }
    for side in numbers:
        assert sum(len({side[row] for row in rows}) for rows in parts.values()) == len(set(side))
    assert (
        parts == split_pairs(source, target, 40, 60, seed) != split_pairs(source, target, 40, 60, 9)
    )


def test_a_corpus_too_small_to_split():
    with pytest.raises(segkit.SegkitError, match="Ask for smaller sets"):
        split_pairs(ARABIC, ENGLISH, 1000, 2000)
