"""What a combination must never do to fluent outputs. The lines are model-written."""

import random

import numpy as np
import pytest
import sacrebleu

import segkit
from segkit.combining.members import MemberChoice
from segkit.combining.sentences import cut_alike

METHODS = ["network", "mbr"]
GOOD = [
    "The train leaves at noon today.",
    "The train departs at noon today.",
    "A train leaves at noon.",
]


def combined(*lines, **options):
    return segkit.combine([[line] for line in lines], **options)[0]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "outlier",
    [
        GOOD[0]
        + " Note: I chose this wording since the train leaves at noon, and not at night." * 3,
        "The train " + "leaves at noon, " * 12,
        "Unfortunately I cannot help with it.",
        "Поезд отправляется сегодня в полдень.",
    ],
)
def test_an_outlier_has_no_vote_even_if_it_is_trusted(method, outlier):
    assert combined(outlier, *GOOD, method=method, trust="system1") == GOOD[0]


def test_a_copy_of_the_source_has_no_vote():
    source = "Der Zug leaves heute mittags at Gleis."
    assert combined(source, *GOOD, trust="system1", source=[source]) == GOOD[0]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "它去年增长了一百三十六个点。",
            "它今年增长了二百三十五个点。",
            "它去年增加了一百四十五个点。",
        ],
        ["It costs 1 200 000 now.", "It costs 1 300 500 now.", "It costs 2 300 000 now."],
        [
            "See https://one.example/a.html now.",
            "See https://two.example/b.html now.",
            "See https://one.example/b.php now.",
        ],
        [
            'Press <a href="x" id="y">it</a>.',
            'Press <a href="z" id="y">it</a>.',
            'Press <a href="z" id="w">it</a>.',
        ],
        [
            "I do not think that he will come.",
            "I think that he will not come.",
            "I doubt that he will come.",
        ],
        ["Good day #summer to you all", "Good day to you #léto all", "Good #summer day to you all"],
    ],
)
@pytest.mark.parametrize("mix", ["phrases", "words"])
def test_nothing_is_invented_or_dropped(lines, mix):
    assert combined(*lines, mix=mix) in lines


@pytest.mark.parametrize("seed", range(5))
def test_any_three_words_in_a_row_stand_so_in_some_input(seed):
    generator = random.Random(seed)
    sentences = [generator.choices("abcdefghij", k=14) for _ in range(30)]
    systems = [
        [
            " ".join(one if generator.random() < 0.8 else generator.choice("xyz") for one in own)
            for own in sentences
        ]
        for _ in range(5)
    ]
    lines = segkit.combine(systems)
    assert sum(line not in inputs for line, *inputs in zip(lines, *systems, strict=True)) > 5
    for line, *inputs in zip(lines, *systems, strict=True):
        assert all(
            any(line[at : at + 5] in own for own in inputs) for at in range(0, len(line) - 4, 2)
        )


def test_no_break_spaces_stay():
    lines = [
        "Je v\u00a0domě 5\u00a0000 knih dnes.",
        "Je v\u00a0domě 5\u00a0000 svazků teď.",
        "Bylo v\u00a0domě 5\u00a0000 knih teď.",
    ]
    assert "v\u00a0domě 5\u00a0000" in combined(*lines, mix="words")


def test_long_lines_are_cut_only_where_all_end_the_same_sentence():
    sentences = [
        f"Sentence number {word} tells of the {word} house on the {word} hill in winter."
        for word in ["red", "blue", "green", "grey"]
    ]
    merged = [sentences[0], f"{sentences[1][:-1]}, and so does", *sentences[2:]]
    first, second = cut_alike([" ".join(sentences), " ".join(merged)])
    assert list(map(str.strip, first)) == [sentences[0], " ".join(sentences[1:3]), sentences[3]]
    assert "".join(second) == " ".join(merged) and len(second) == 3
    assert combined(*[" ".join(sentences)] * 2, " ".join(merged)) == " ".join(sentences)


@pytest.mark.parametrize("seed", range(3))
def test_selection_by_chrf_is_sacrebleus_and_counts_repeats(seed):
    generator = random.Random(seed)
    words = ["The", "the", "train", "leaves", "departs", "at", "noon", "today"]
    samples = generator.choices([" ".join(generator.sample(words, 7)) for _ in range(12)], k=20)
    gains = [
        sum(sacrebleu.sentence_chrf(one, [other]).score for other in samples) for one in samples
    ]
    assert segkit.combine([samples], samples=20, method="mbr", metric="chrf") == [
        samples[np.argmax(gains)]
    ]


@pytest.mark.parametrize("method", METHODS)
def test_an_n_best_list_gives_a_line_for_each_sentence(cli, tmp_path, method):
    rows = [
        "0 ||| a &#124; b ||| x= 1 ||| -1",
        "0 ||| a c ||| x= 1 ||| -9",
        "2 ||| d ||| x= 0 ||| -2e-1",
    ]
    (tmp_path / "list").write_text("\n".join(rows))
    for flags in ([], ["--n-best"]):
        assert cli("combine", tmp_path / "list", "--method", method, *flags).out == "a | b\n\nd\n"
    (tmp_path / "list").write_text("\n".join(rows[::-1]))
    assert "line 2 is for sentence 0" in cli("combine", tmp_path / "list", "--n-best").err
    assert "no multiple of 2" in cli("combine", tmp_path / "list", "--samples", 2).err
    assert "from 1 to 1,024" in cli("combine", tmp_path / "list", "--samples", 1025).err


class LikeSource(segkit.Metric):
    name = "like-source"
    needs_source = True
    higher_is_better = False

    def statistics(self, lines):
        return [abs(len(line.output) - len(line.source)) for line in lines]


@pytest.mark.parametrize("method", METHODS)
def test_a_plugins_metric_has_the_last_word(method):
    options = {"method": method, "metric": "like-source", "plugins": LikeSource}
    assert combined(*GOOD, source=["x" * len(GOOD[2])], **options) == GOOD[2]
    with pytest.raises(segkit.SegkitError, match="--source"):
        combined(*GOOD, **options)


def test_the_trusted_system_wins_a_tie():
    assert [combined(*GOOD[:2], trust=name) for name in ("system1", "system2")] == GOOD[:2]


def test_members_are_chosen_for_other_errors_and_not_for_their_score():
    reference = [f"a{line} b c d e f g h" for line in range(5)]

    def wrong(*words):
        return [
            " ".join("x" + one if one in words else one for one in line.split())
            for line in reference
        ]

    outputs = {"best": wrong("b"), "twin": wrong("b"), "other": wrong("g", "h")}
    assert MemberChoice(outputs, [reference], by_letters=False).extended(["best"], 2) == [
        "best",
        "other",
    ]
