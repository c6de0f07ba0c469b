import math
from collections import Counter
from itertools import chain

import numpy as np
import pytest

from segkit.text.reader import read_lines
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.lm.automaton import compile_model, known_words, score_tokens
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.lm.tables import for_text
from segkit_decoder.resources import Resources
from segkit_decoder.sentences import END, START, UNKNOWN, from_rows


def slow_kneser_ney(rows, order, pruned=(0,) * 9):
    """Chen and Goodman's recursion, written out over dictionaries."""
    padded = [(START, *row, END) for row in rows]
    raw = Counter(
        row[i : i + n]
        for row in padded
        for n in range(1, order + 1)
        for i in range(len(row) - n + 1)
    )
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == START else before[g] for g, c in raw.items()}
    del counts[START,]
    words = {gram[0] for gram in counts if len(gram) == 1} | {UNKNOWN}

    def discount(length, count):
        seen = Counter(c for gram, c in counts.items() if len(gram) == length)
        amounts = [0, 0.5, 1, 1.5]
        if seen[1] and seen[2] and seen[3]:
            y = seen[1] / (seen[1] + 2 * seen[2])
            estimated = [k - (k + 1) * y * seen[k + 1] / seen[k] for k in (1, 2, 3)]
            amounts = [0, *estimated] if min(estimated) > 0 else amounts
        return amounts[min(count, 3)]

    def probability(history, word):
        lower = probability(history[1:], word) if history else 1 / len(words)
        after = {gram[-1]: c for gram, c in counts.items() if gram[:-1] == history}
        if not after:
            return lower
        least = pruned[len(history) - 1] if history else 0
        kept = {w: c for w, c in after.items() if raw[*history, w] > least}
        spared = sum(discount(len(history) + 1, c) for c in kept.values())
        spared += sum(after.values()) - sum(kept.values())
        count = kept.get(word, 0)
        return (count - discount(len(history) + 1, count) + spared * lower) / sum(after.values())

    def score(row):
        row = (START, *(word if word in words else UNKNOWN for word in row), END)
        return [
            math.log(probability(row[max(0, i - order + 1) : i], row[i]))
            for i in range(1, len(row))
        ]

    return score


@pytest.mark.parametrize(
    ("seed", "order", "lines"), [(0, 1, 30), (1, 2, 4), (2, 3, 40), (3, 5, 25)]
)
def test_scores_equal_the_textbook_recursion(seed, order, lines):
    random = np.random.default_rng(seed)
    rows = [(random.zipf(1.5, random.integers(8)) % 30 + 3).tolist() for _ in range(lines + 4)]
    model = compile_model(estimate(from_rows(rows[:lines]), order))
    slow = slow_kneser_ney(rows[:lines], order)
    test = [*rows[-6:], [99, 3, 98]]
    expected = [score for row in test for score in slow(row)]
    assert score_tokens(model, from_rows(test)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("rows", [[[3, 4], [3, 4], [4, 3], [4, 3]], [[3]], [[], []], []])
def test_probabilities_sum_to_one_on_degenerate_text(rows):
    model = compile_model(estimate(from_rows(rows), 4))
    for history in ([], [3], [3, 4], [9]):
        following = [[*history, word] for word in known_words(model) if word != START]
        scores = score_tokens(model, from_rows(following)).reshape(len(following), -1)
        assert np.exp(scores[:, len(history)]).sum() == pytest.approx(1, abs=1e-5)


def test_perplexity_equals_that_of_lmplz(moses_reference):
    vocabulary, reference = Vocabulary(), moses_reference
    train, test = (
        vocabulary.encode([line.split() for line in read_lines(reference / name)], grow=True)
        for name in ("moses-model/corpus.en.gz", "bible-ar-en/test.en.gz")
    )
    scores = score_tokens(compile_model(estimate(train, 5)), test)
    assert math.exp(-scores.mean(dtype=np.float64)) == pytest.approx(59.739, abs=0.001)


@pytest.mark.parametrize("pruned", [(0, 0, 0), (0, 1, 1), (1, 1, 2)])
def test_pruning_in_buckets_on_disk_follows_the_definition(monkeypatch, tmp_path, pruned):
    monkeypatch.setattr("segkit_decoder.runs._LEAST_SHARD_TOKENS", 40)
    monkeypatch.setattr("segkit_decoder.lm.counting.TOKENS_AT_ONCE", 64)
    random = np.random.default_rng(1)
    rows = [(3 + random.zipf(1.6, random.integers(9)) % 12).tolist() for _ in range(120)]
    on_disk = Resources(threads=2, spare_bytes=0, folder=tmp_path)
    model = compile_model(estimate(from_rows(rows[:100]), 4, pruned, on_disk))
    expected = list(chain.from_iterable(map(slow_kneser_ney(rows[:100], 4, pruned), rows[90:])))
    assert score_tokens(model, from_rows(rows[90:])) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_the_part_of_a_model_that_a_text_needs_scores_it_alike(order):
    random = np.random.default_rng(order)
    train, text = (
        from_rows([3 + random.zipf(1.3, random.integers(9)) % words for _ in range(lines)])
        for lines, words in ((300, 30), (10, 40))
    )
    whole = estimate(train, order)
    part = for_text(whole, text)
    assert order == 1 or len(part.word) < len(whole.word) / 2
    found, expected = (score_tokens(compile_model(own), text) for own in (part, whole))
    assert found == pytest.approx(expected, abs=1e-5)
