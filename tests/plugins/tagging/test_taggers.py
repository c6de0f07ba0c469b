import itertools
import subprocess
import sys

import numpy as np
import pytest
import sklearn_crfsuite

import segkit
from segkit_tagging import training
from segkit_tagging.kernels import viterbi
from segkit_tagging.linear import (
    DECISION,
    OWN_COLUMNS,
    any_order,
    compile_templates,
    feature_keys,
    make_rows,
)
from segkit_tagging.text import SpanKeys, code_points, word_keys

CELLS = [(OWN_COLUMNS, at) for at in (-1, 0, 1)]


def random_rows(seed, sequences=60):
    """Sequences of six positions, with an empty row between them."""
    values = np.random.default_rng(seed).integers(1, 4, 7 * sequences + 1)
    values[::7] = 0
    starts = 1 + 7 * np.arange(sequences)
    return make_rows([values], np.where(values, 7, 0), starts, starts + 6), values


def test_a_span_has_the_key_of_its_string():
    keys = SpanKeys(code_points("xوكتابهy"))(np.array([2, 1, 3]), np.array([6, 7, 3]))
    assert keys.tolist() == word_keys(["كتاب", "وكتابه", ""]).tolist()
    assert len(set(keys.tolist())) == 3


def test_the_expansion_is_the_polynomial_kernel():
    rows, values = random_rows(0, 3)
    templates, scale = training.quadratic(CELLS)
    keys = feature_keys(rows, rows.positions(), compile_templates(templates, rows))
    explicit = (keys[:, None] == keys[None]) @ np.square([1, *scale])
    windows = values[rows.positions()[:, None] + [-1, 0, 1]]
    assert explicit == pytest.approx(((windows[:, None] == windows[None]).sum(axis=2) + 1) ** 2)


def test_the_svm_uses_pairs_and_its_own_decisions():
    def labels_of(rows, values):
        labels = np.full(len(values), -1)
        for position in rows.positions():
            labels[position] = (max(labels[position - 1], 0) + values[position]) % 3
        return labels

    rows, values = random_rows(1)
    expansion = training.quadratic([*CELLS, (DECISION, -1)])
    model = training.train_svm(
        rows, labels_of(rows, values), any_order(3), *expansion, cost=1, seed=0
    )
    fresh, values = random_rows(2)
    assert model.predict(fresh).tolist() == labels_of(fresh, values).tolist()


def test_the_exported_crf_predicts_as_crfsuite_does():
    def items(rows, values):
        return [
            [
                ["bias", "all", *(f"{at}:{values[i + at]}" for at in (-1, 0, 1))]
                for i in range(start, end)
            ]
            for start, end in zip(rows.starts, rows.ends, strict=True)
        ]

    rows, values = random_rows(3)
    noise = np.random.default_rng(0).random(len(values)) < 0.2
    labels = (values + np.roll(values, 1) // 3 + noise) % 3
    model = training.train_crf(rows, labels, any_order(3), list(zip(CELLS)), (0, 0.5))
    peer = sklearn_crfsuite.CRF(c1=0, c2=0.5, max_iterations=80)
    peer.fit(items(rows, values), labels[rows.positions()].astype(str).reshape(-1, 6).tolist())
    fresh, values = random_rows(4)
    expected = np.array(peer.predict(items(fresh, values)).tolist(), int).ravel()
    assert model.predict(fresh)[fresh.positions()].tolist() == expected.tolist()


def test_viterbi_equals_exhaustive_search():
    chance = np.random.default_rng(0)
    for length in [1, 2, 3, 4, 5] * 4:
        scores, transitions = (chance.normal(size=(n, 3)).astype("f4") for n in (length, 3))
        allowed, found = chance.integers(1, 8, length), np.zeros(length, np.int64)
        options = [[label for label in range(3) if mask >> label & 1] for mask in allowed]
        paths = np.array(list(itertools.product(*options)))
        totals = scores[np.arange(length), paths].sum(1) + transitions[
            paths[:, :-1], paths[:, 1:]
        ].sum(1)
        viterbi(scores, allowed, np.array([0]), np.array([length]), transitions, found)
        assert found.tolist() == paths[totals.argmax()].tolist()


def test_chinese(cli):
    lines = "我们在等对的时机。\n\n他在2016年买了 iPhone 和 New York 的𠮷e\u0301\n"
    segmented = cli("segment", "crf", "--lang", "zh", stdin=lines).out.splitlines()
    assert segmented[:2] == ["我们 在 等 对 的 时机 。", ""]
    assert {"2016", "年", "␣iPhone", "␣New", "York"} <= set(segmented[2].split())
    assert segkit.desegment(segmented[:1], segmenter="crf", lang="zh") == ["我们在等对的时机。"]


@pytest.mark.parametrize("tagger", ["crf", "svm"])
def test_chinese_from_spaced_text_and_a_word_list(tagger, tmp_path):
    gold = ["我们 喜欢 中国 菜", "他 在 北京 工作", "A B 两 个 地方"]
    (tmp_path / "words").write_text("北京 100 ns\n喜欢\n\n", "utf-8")
    options = {"lexicon": tmp_path / "words"}
    segkit.fit(tagger, tmp_path / "model", lang="zh", gold=gold * 10, options=options)
    (tmp_path / "words").unlink()
    assert segkit.segment(tmp_path / "model", ["我们喜欢中国菜", "他在北京工作"]) == gold[:2]


def test_real_chinese_f1(data):
    assert segkit.accuracy("crf", data / "morphology/zh-gsdsimp/dev.conllu").f1 > 95.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --lang"),
        (["--lang", "fr"], "has no model for 'fr'"),
        (["--lang", "ar", "--set", "scheme=d4"], "atb, d1, d2, d3, ud"),
        (["--lang", "ar", "--set", "features=paper"], "segkit fit crf"),
    ],
)
def test_refusals(cli, arguments, message):
    outcome = cli("segment", "crf", *arguments, stdin="x")
    assert outcome.code != 0
    assert message in " ".join(outcome.err.split())


def test_a_temporary_folder_without_space_gives_a_message(tmp_path):
    pytest.importorskip("resource")
    program = (
        "import resource, segkit, sys\n"
        "from segkit.cli import main\n"
        "segkit.fit('crf', sys.argv[1], lang='zh', gold=['我们 喜欢 中国 菜'] * 5)\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "main(['fit', 'crf', '--lang', 'zh', '--gold', '-', '-o', sys.argv[1]])"
    )
    command = [sys.executable, "-X", "utf8", "-c", program, tmp_path / "model"]
    done = subprocess.run(command, input="他 在 北京 工作\n".encode() * 5, capture_output=True)
    assert done.returncode == 1 and b"no space left" in done.stderr
