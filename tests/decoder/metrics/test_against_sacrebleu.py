"""The kernels against sacrebleu's own statistics, on seeded random sentences."""

import random

import numpy as np
import pytest
import sacrebleu

from segkit_decoder.metrics.bleu import Bleu
from segkit_decoder.metrics.chrf import Chrf
from segkit_decoder.metrics.edits import UNLINKED, find_edits
from segkit_decoder.metrics.error_rates import Ter
from segkit_decoder.sentences import from_rows

SPELLINGS = from_rows([map(ord, str(word)) for word in range(60)])
METRICS = {
    "bleu": (Bleu, sacrebleu.BLEU(tokenize="none")),
    "chrf": (lambda references: Chrf(references, SPELLINGS), sacrebleu.CHRF()),
    "chrf++": (lambda wanted: Chrf(wanted, SPELLINGS, word_order=2), sacrebleu.CHRF(word_order=2)),
    "ter": (Ter, sacrebleu.TER()),
}


def garble(rng, words, vocabulary):
    words = [rng.randrange(vocabulary) if rng.random() < 0.2 else word for word in words]
    for _ in range(rng.randrange(4)):
        start, end = sorted(rng.choices(range(len(words) + 1), k=2))
        block, words = words[start:end], words[:start] + words[end:]
        place = rng.randint(0, len(words))
        words[place:place] = block if rng.random() < 0.8 else []
    return words


def text(rows):
    return [" ".join(map(str, row)) for row in rows]


def assert_same(name, hypotheses, references):
    make, peer = METRICS[name]
    metric = make([from_rows(reference) for reference in references])
    rows = metric.statistics(from_rows(hypotheses), np.arange(len(hypotheses)))
    expected = peer._extract_corpus_statistics(text(hypotheses), list(map(text, references)))
    scale = len(references) if name == "ter" else 1
    np.testing.assert_allclose(rows, np.array(expected) * scale, rtol=1e-12)
    each = [peer._compute_score_from_stats(row).score for row in expected]
    np.testing.assert_allclose(metric.score(rows), each, atol=1e-9)
    whole = peer._aggregate_and_compute(expected).score
    assert metric.score(rows.sum(axis=0, dtype=float)) == pytest.approx(whole, abs=1e-9)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize(("vocabulary", "references"), [(2, 1), (5, 3), (60, 2)])
def test_random_sentences(name, vocabulary, references):
    rng = random.Random(vocabulary)
    truths = [rng.choices(range(vocabulary), k=rng.randrange(16)) for _ in range(120)]
    hypotheses, *streams = (
        [garble(rng, truth, vocabulary) for truth in truths] for _ in range(references + 1)
    )
    assert_same(name, hypotheses, streams)


@pytest.mark.parametrize(
    ("length", "wanted", "vocabulary"),
    [(1, 120, 9), (2, 130, 3), (120, 2, 3), (20, 90, 30), (90, 40, 60), (70, 70, 60), (34, 36, 2)],
)
def test_ter_at_the_limits_of_its_search(length, wanted, vocabulary):
    rng = random.Random(length)
    hypothesis, reference = (rng.choices(range(vocabulary), k=k) for k in (length, wanted))
    assert_same("ter", [hypothesis], [[reference]])


@pytest.mark.parametrize("name", METRICS)
def test_hypotheses_may_come_in_any_order(name):
    rng = random.Random(0)
    rows = [rng.choices(range(5), k=rng.randrange(9)) for _ in range(9000)]
    metric = METRICS[name][0]([from_rows(rows[:7]), from_rows(rows[7:14])])
    sentence = np.array(rng.choices(range(7), k=len(rows)))
    together = metric.statistics(from_rows(rows), sentence)
    for row in range(0, len(rows), 499):
        alone = metric.statistics(from_rows([rows[row]]), sentence[row : row + 1])
        assert together[row].tolist() == alone[0].tolist()


def test_edits_give_the_alignment():
    edits = find_edits(from_rows([[4, 1, 9, 2, 3, 5, 8]]), [0], from_rows([[1, 2, 3, 4, 5, 6]]))
    assert edits.total.tolist() == [3]
    assert edits.order.tolist() == [1, 2, 3, 4, 0, 5, 6]
    assert edits.partner.tolist() == [0, UNLINKED, 1, 2, 3, 4, 5]
