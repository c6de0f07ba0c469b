import gzip
import json

import numpy as np
import pytest
import sacrebleu

import segkit
from segkit.combining.consensus import apply_combination
from segkit.combining.settings import CombinationSettings
from segkit.combining.weights import CombinationWeights

WORDS = [a + b + c for a in "bdfgklmnprst" for b in "aeiou" for c in ("n", "rk", "sh", "llow")]


def sentences(seed, count=80):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS, 12)).capitalize() + "." for _ in range(count)]


def damaged(lines, seed, rate=0.15):
    """Some words replaced, and some dropped."""
    random = np.random.default_rng(seed)

    def damage(word):
        return word if random.random() > rate else random.choice(["", *random.choice(WORDS, 3)])

    return [" ".join(filter(None, map(damage, line[:-1].split()))) + "." for line in lines]


def bleu(lines, reference):
    return sacrebleu.corpus_bleu(lines, [reference]).score


TEST, DEV = sentences(1), sentences(2)
SYSTEMS = [damaged(TEST, seed) for seed in range(4)]
DEV_SYSTEMS = [damaged(DEV, seed) for seed in range(4, 8)]
BEST = max(bleu(lines, TEST) for lines in SYSTEMS)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dev").mkdir()
    texts = {"ref.txt": DEV}
    for name, test, dev in zip("abcd", SYSTEMS, DEV_SYSTEMS, strict=True):
        texts |= {f"{name}.txt": test, f"dev/{name}.txt": dev}
    for name, lines in texts.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    return ["a.txt", "b.txt", "c.txt", "d.txt"]


TUNE = ["--dev", "dev", "--dev-ref", "ref.txt"]


@pytest.mark.parametrize("alignment", ["learned", "ter"])
def test_independent_errors_are_voted_out(alignment):
    assert bleu(segkit.combine(SYSTEMS, alignment=alignment), TEST) > BEST + 20


@pytest.mark.parametrize("metric", ["bleu", "ter", "chrf+ter"])
def test_saved_weights_repeat_the_tuned_output_in_any_order(cli, files, metric):
    tuned = cli("combine", *files, *TUNE, "--metric", metric, "--save-weights", "w.json")
    assert bleu(tuned.out.splitlines(), TEST) > BEST + 20
    assert f"Cross-validated {metric}" in tuned.err
    assert cli("combine", *files[::-1], "--weights", "w.json", "--threads", 1).out == tuned.out


def test_more_text_is_a_further_witness():
    tuning = {"dev": DEV_SYSTEMS[:2], "dev_ref": [DEV]}
    with_text = segkit.combine(SYSTEMS[:2], **tuning, lm_text=TEST + DEV)
    assert bleu(with_text, TEST) > bleu(segkit.combine(SYSTEMS[:2], **tuning), TEST) + 5


def test_mbr_selects_whole_lines():
    lines = segkit.combine(SYSTEMS, method="mbr", dev=DEV_SYSTEMS, dev_ref=[DEV])
    assert all(line in choices for line, *choices in zip(lines, *SYSTEMS, strict=True))
    assert bleu(lines, TEST) > BEST + 5


def test_without_a_gain_the_best_system_is_returned(cli, files):
    result = cli("combine", *files, "--dev", "dev", "--dev-ref", "dev/c.txt")
    assert result.out.splitlines() == SYSTEMS[2]
    assert "no gain, so the output is c" in result.err


ODD = [
    'He said: “It\'s 3.5 km , isn’t it?" — "No" , he said "No ".',
    "",
    "C++ a ||| b <s> </s> <unk> &amp; [x] و+ كَتَبَ क्या",
    "我们 爱北京，Beijing很好。",
    "the The THE the The ...  -- ́",
    "İstanbul ǅ ß",
]


@pytest.mark.parametrize("method", ["network", "mbr"])
def test_one_input_or_equal_inputs_come_back_unchanged(method):
    assert segkit.combine([ODD], method=method) == ODD
    assert segkit.combine([ODD] * 3, method=method) == ODD
    assert segkit.combine([[*ODD, "a"], [*ODD, "b"]], method=method)[:-1] == ODD
    assert segkit.combine([["", ""], ["", " "]]) == ["", ""]
    assert segkit.combine([[], []]) == []


def test_case_quotes_and_spacing_come_from_the_inputs():
    lines = [
        ["Well, the Prime Minister said “yes” today."],
        ["The Prime Minister told “yes” today."],
        ['The prime minister said " yes " now .'],
    ]
    assert segkit.combine(lines) == ["The Prime Minister said “yes” today."]


def test_the_output_is_never_shorter_than_all_inputs_and_pairs_its_marks():
    (line,) = segkit.combine([["a b c d e"], ["a b d e f"], ["b c d e f"], ["a c d e f"]])
    assert len(line.split()) >= 5
    (line,) = segkit.combine([["we x saw the dog"], ["we saw the y dog"], ["z we saw the dog"]])
    assert len(line.split()) == 5
    (line,) = segkit.combine(
        [['we "saw the" old dog'], ['we "saw the old" dog'], ["we saw the old dog"]]
    )
    assert line.count('"') != 1


def test_order_copies_blanks_and_nonsense_change_nothing():
    plain = segkit.combine(SYSTEMS)
    assert segkit.combine(SYSTEMS[::-1]) == plain
    assert segkit.combine([*SYSTEMS, SYSTEMS[0], SYSTEMS[0]]) == plain
    assert segkit.combine([*SYSTEMS, [""] * len(TEST), sentences(9)]) == plain


def test_on_a_few_lines_agreement_is_no_copying():
    assert segkit.combine([["a b"], ["a c"], ["a c"]]) == ["a c"]


def test_scrambled_words_do_not_tie_with_two_copies():
    scrambled = [" ".join(sorted(line.split())) for line in TEST]
    assert segkit.combine([TEST, scrambled, TEST]) == TEST


def test_systems_beyond_the_skeletons_still_vote():
    assert bleu(segkit.combine([damaged(TEST, seed, 0.5) for seed in range(30)]), TEST) > 75


@pytest.mark.parametrize("lines", [1, 4])
def test_a_tiny_tuning_set_with_a_blank_reference(lines):
    dev, reference = [text[:lines] for text in DEV_SYSTEMS], ["", *DEV[1:lines]]
    assert bleu(segkit.combine(SYSTEMS, dev=dev, dev_ref=[reference]), TEST) > BEST - 10


def test_lines_of_one_word_can_be_tuned_on():
    systems = [[line.split()[0] for line in lines] for lines in SYSTEMS]
    reference = [line.split()[0] for line in TEST]
    lines = segkit.combine(systems, dev=systems, dev_ref=[reference], lm_text=DEV, metric="chrf")
    assert sum(map(str.__eq__, lines, reference)) > 0.95 * len(reference)


@pytest.mark.parametrize("values", [[0], [1e9, -1e9, 1e-20, 0.5], [float("nan"), 1e300, "x", None]])
def test_tampered_weights_give_lines_or_a_message(cli, files, tmp_path, values):
    def tampered(node):
        if isinstance(node, dict):
            return {
                k: v if k in ("trust", "style", "validation") else tampered(v)
                for k, v in node.items()
            }
        if isinstance(node, list):
            return [*map(tampered, node)]
        return values[random.integers(len(values))] if isinstance(node, float) else node

    cli("combine", *files, *TUNE, "--save-weights", "w.json")
    random, path = np.random.default_rng(0), tmp_path / "w.json"
    content = json.loads(path.read_text())
    del content["checksum"]
    path.write_text(json.dumps(tampered(content)))
    result = cli("combine", *files, "--weights", "w.json")
    assert "damaged" in result.err if None in values else result.out.count("\n") == len(TEST)


def test_a_blank_hypothesis_abstains():
    patchy = [line if number % 2 else "" for number, line in enumerate(damaged(TEST, 9))]
    assert bleu(segkit.combine([*SYSTEMS, patchy]), TEST) >= bleu(segkit.combine(SYSTEMS), TEST)


def test_a_line_of_1100_words():
    line = " ".join(sentences(3, 92))
    (combined,) = segkit.combine([damaged([line], seed) for seed in range(4)])
    assert bleu([combined], [line]) > 80


def test_long_inputs_go_in_blocks_and_keep_their_lines(monkeypatch):
    monkeypatch.setattr("segkit.combining.voters.BLOCK_LINES", 30)
    lines = segkit.combine([["", *lines] for lines in SYSTEMS], dev=DEV_SYSTEMS, dev_ref=[DEV])
    assert lines[0] == "" and bleu(lines[1:], TEST) > BEST + 20


def test_n_best_lists_can_outvote_first_choices():
    outputs = {"a": ["we saw a cat", "x"], "b": ["we saw a dog", "x"]}
    lists = {
        name: [
            [(first, 0.0), ("we saw a fox", -0.01), ("we saw the fox", -0.01)],
            [("x", 0), ("y", -9)],
        ]
        for name, (first, _) in outputs.items()
    }
    assert (
        apply_combination(outputs, CombinationSettings(), n_best=lists).lines[0] == "we saw a fox"
    )


def test_files_as_people_save_them(cli, files, tmp_path):
    expected = cli("combine", *files).out
    (tmp_path / "a.txt").write_bytes("\r\n".join(SYSTEMS[0]).encode("utf-16"))
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("\n".join(SYSTEMS[1]).encode()))
    assert cli("combine", "a.txt", "b.txt.gz", "c.txt", "d.txt").out == expected


def test_the_view_shows_votes_and_keeps_text_as_text(tmp_path):
    systems = {"<b>": ["a <script> b"], "two": ["a <script> c"], "three": ["x <script> c"]}
    (view,) = apply_combination(systems, CombinationSettings(), views=[0]).views
    chosen = [arc for slot in view["slots"] for arc in slot if arc["chosen"]]
    assert "".join(arc["word"] for arc in chosen) == "a<script>c"
    assert chosen[0]["systems"] == ["<b>", "two"]
    segkit.combine(systems, view=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["short.txt"], "short.txt has 1"),
        (["--dev", "dev"], "both --dev and --dev-ref"),
        (["--dev", "ref.txt", "--dev-ref", "ref.txt"], "not a folder"),
        (["--dev", "dev", "--dev-ref", "short.txt"], "short.txt has 1"),
        (["dev/a.txt", *TUNE], "one file name"),
        ([*TUNE, "--weights", "w.json"], "either --dev"),
        (["--save-weights", "a.txt"], "exists and is not a segkit"),
        (["--view", "ref.txt"], "exists and is not a segkit"),
        (["--view", "v.html", "--view-line", "81"], "lines 1 to 80"),
        (["--metric", "blue"], "use bleu, chrf, chrf"),
        (["--method", "vote"], "'network' or 'mbr'"),
        (["--lm-text", "ref.txt"], "needs a weight"),
        (["--weights", "a.txt"], "does not hold a combination's weights"),
        (["--weights", "future.json"], "Upgrade segkit"),
        (["--weights", "w.json", "ref.txt"], "has no system ref"),
        (["--weights", "w.json", "--method", "mbr"], "tuned with --method network"),
        (["--weights", "w.json", "--lang", "hr"], "tuned with --lang en"),
    ],
)
def test_bad_input_is_named(cli, files, tmp_path, arguments, message):
    (tmp_path / "short.txt").write_text("one line\n")
    (tmp_path / "future.json").write_text(json.dumps({"kind": "combination weights", "format": 9}))
    cli("combine", *files, "--lang", "en", "--save-weights", "w.json")
    result = cli("combine", *files, *arguments)
    assert (result.code, result.out) == (1, "") and message in result.err


def test_a_string_is_no_list_and_a_book_is_no_line():
    for systems, options in [("a.txt", {}), (SYSTEMS, {"dev": DEV_SYSTEMS, "dev_ref": "ref"})]:
        with pytest.raises(segkit.SegkitError, match="list of"):
            segkit.combine(systems, **options)
    with pytest.raises(segkit.SegkitError, match="line 1: over 5,000 tokens"):
        segkit.combine([["word " * 5001]])


def test_a_reference_of_another_text_is_refused():
    with pytest.raises(segkit.SegkitError, match="next to nothing in common"):
        segkit.combine(SYSTEMS, dev=DEV_SYSTEMS, dev_ref=[TEST])


def test_saved_weights_survive_sorting_but_no_change(tmp_path):
    path = tmp_path / "weights.json"
    lines = segkit.combine(SYSTEMS, dev=DEV_SYSTEMS, dev_ref=[DEV], save_weights=path)
    content, order = json.loads(path.read_bytes()), list(CombinationWeights.load(path).systems)
    path.write_text(json.dumps(content, sort_keys=True))
    assert list(CombinationWeights.load(path).systems) == order != sorted(order)
    assert segkit.combine(SYSTEMS, weights=path) == lines
    content["systems"][order[0]]["trust"] += 0.01
    path.write_text(json.dumps(content))
    with pytest.raises(segkit.SegkitError, match="damaged or was edited"):
        segkit.combine(SYSTEMS, weights=path)
