import csv
import gzip
import io
import json
from pathlib import Path

import pytest
import sacrebleu

import segkit

OUTPUT = [
    "The night train to Split leaves at 9:30, doesn't it?",
    "We want a room with a view of the the sea.",
    "Where is museum?",
    "She paid 12.50 for two tickets to the museum.",
]
FIRST = [
    "The night train to Split leaves at 9:30, right?",
    "We would like a room with a view of the sea.",
    "Where is the city museum, please?",
    "She paid 12.50 for two museum tickets.",
]
SECOND = [
    "Does the night train to Split leave at half past nine?",
    "We want a room that looks out on the sea.",
    "Could you tell me where the city museum is?",
    "For two tickets to the museum she paid 12.50.",
]
ODD = ["a | b ||| &amp; <skipped> <s> .5 5. ,, 3-4 x.,y", "", "ΟΔΟΣ İ <unk> C++ (1,000.)", "a"]


def scores(output, *references, **options):
    result = segkit.score({"it": output}, references, trials=10, **options)
    return {metric: result.value("it", metric) for metric in result.metrics}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"out": OUTPUT, "one": FIRST, "two": SECOND, "odd": ODD}.items():
        Path(name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.mark.parametrize("lowercase", [False, True])
def test_scores_and_signatures_are_sacrebleus(lowercase):
    output, references = OUTPUT + ODD, [FIRST + ODD[::-1], SECOND + [line[:-4] for line in ODD]]
    result = segkit.score({"it": output}, references, lowercase=lowercase, trials=10)
    peers = sacrebleu.BLEU(lowercase), sacrebleu.CHRF(lowercase=lowercase), sacrebleu.TER()
    for metric, peer in zip(("bleu", "chrf", "ter"), peers, strict=True):
        assert result.value("it", metric) == peer.corpus_score(output, references).score
        assert result.signatures[metric] == str(peer.get_signature())
    assert result.value("it", "length_ratio") == peers[0].corpus_score(output, references).ratio


@pytest.mark.parametrize("lowercase", [False, True])
def test_chrf_plus_plus_is_sacrebleus(lowercase):
    output, references = OUTPUT + ODD, [FIRST + ODD[::-1], SECOND + [line[:-4] for line in ODD]]
    result = segkit.score({"it": output}, references, lowercase=lowercase, metrics=["chrf++"])
    peer = sacrebleu.CHRF(word_order=2, lowercase=lowercase)
    assert result.value("it", "chrf++") == peer.corpus_score(output, references).score
    assert result.signatures["chrf++"] == str(peer.get_signature())


def test_korean_is_tokenized_as_sacrebleu_does():
    pytest.importorskip("mecab_ko")
    output = ["나는 오늘 학교에 갔습니다.", "그 책은 아주 재미있어요."]
    reference = ["나는 어제 학교로 갔습니다.", "이 책이 아주 재미있어요."]
    result, peer = (
        segkit.score({"it": output}, [reference], lang="ko"),
        sacrebleu.BLEU(trg_lang="ko"),
    )
    assert result.value("it", "bleu") == peer.corpus_score(output, [reference]).score
    assert result.signatures["bleu"] == str(peer.get_signature())
    assert result.value("it", "ter") == sacrebleu.TER().corpus_score(output, [reference]).score


@pytest.mark.parametrize(
    ("references", "lowercase", "recorded"),
    [([FIRST, SECOND], False, 5.5462), ([FIRST, SECOND], True, 5.5472), ([FIRST], False, 4.3760)],
)
def test_nist_as_recorded_from_mteval_v13a(references, lowercase, recorded):
    """Moses's copy of the script printed these, with -c where case counts."""
    assert round(scores(OUTPUT, *references, lowercase=lowercase)["nist"], 4) == recorded


@pytest.mark.parametrize("lang", ["zh", "zh-TW", None])
def test_chinese_is_split_into_characters(lang):
    output, reference = (
        ["我们明天去北京看朋友。", "票价是12.5元。"],
        ["我们明天去上海看朋友。", "票价12.5元。"],
    )
    found = scores(output, reference, lang=lang)
    assert found["bleu"] == sacrebleu.corpus_bleu(output, [reference], tokenize="zh").score > 40
    peer = sacrebleu.TER(normalized=True, asian_support=True)
    assert found["ter"] == peer.corpus_score(output, [reference]).score < 25


def test_other_unspaced_scripts_are_too():
    found = scores(["わたしはねこがすきです"], ["わたしはいぬがすきです"])
    assert found["wer"] == pytest.approx(100 * 2 / 11)


def test_meteor_names_its_stages():
    for lang, label, matched in [("en", "METEOR (exact, stem)", 100), (None, "METEOR (exact)", 0)]:
        result = segkit.score({"it": ["Cats walked"]}, [["cat walks"]], lang=lang)
        assert (result.label("meteor"), result.value("it", "meteor")) == (label, matched)


def test_tokenized_text_stays_as_it_is():
    assert scores(["Go on ."], ["go on."], tokenized=True)["ter"] == 150


def test_blank_lines():
    blank = scores([""] * 4, FIRST)
    assert blank == dict.fromkeys(blank, 0) | {"ter": 100, "wer": 100, "per": 100}
    assert scores(OUTPUT, [""] * 4)["bleu"] == scores([""], [" "])["nist"] == 0


def test_one_long_line():
    words = [f"w{number % 300}" for number in range(1100)]
    moved = words[:500] + words[505:520] + words[500:505] + words[520:]
    assert scores([" ".join(moved)], [" ".join(words)])["ter"] == pytest.approx(100 / 1100)


@pytest.mark.parametrize(
    ("outputs", "references", "message"),
    [
        ("out", [FIRST], "as a list"),
        ([OUTPUT], "one", "as a list"),
        ([OUTPUT], FIRST, "no such file"),
        ([OUTPUT], list(zip(FIRST, SECOND, strict=True)), "4 lines"),
        ([OUTPUT], [], "at least one reference"),
        ([], [FIRST], "at least one system"),
        ([[]], [[]], "empty"),
        ([["a " * 10_001]], [["a"]], "line 1: over 10,000"),
        ([OUTPUT] * 51, [FIRST], "at most 50"),
        ({"a\nb": OUTPUT}, [FIRST], "printable"),
    ],
)
def test_bad_arguments(outputs, references, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.score(outputs, references)


@pytest.mark.parametrize(
    "arguments",
    [
        "out odd --ref one two --json",
        "--json out odd --ref one --ref two",
        "--ref one --ref two out odd --json",
    ],
)
def test_ways_to_name_references(cli, files, arguments):
    found = json.loads(cli("score", *arguments.split()).out)
    assert list(found) == ["out", "odd"]
    assert found["out"]["bleu"] == sacrebleu.corpus_bleu(OUTPUT, [FIRST, SECOND]).score
    assert 0 < found["odd"]["p"]["chrf"] < 0.2


def test_a_file_as_windows_saves_it_equals_the_clean_one(cli, files):
    text = "\r\n".join(OUTPUT).replace(" a ", "\u00a0a\t")
    Path("saved.gz").write_bytes(gzip.compress(text.encode("utf-16")))
    found = json.loads(cli("score", "out", "saved.gz", "out", "--ref", "one", "--json").out)
    assert set(found["saved.gz"]["p"].values()) == set(found["out (2)"]["p"].values()) == {1}


def test_joined_test_sets(cli, files):
    found = json.loads(cli("score", "out+odd", "--ref", "one+two", "--json").out)["out+odd"]
    assert found["nist"] == scores(OUTPUT + ODD, FIRST + SECOND)["nist"]
    assert "different numbers" in cli("score", "out+odd", "--ref", "one").err


def test_unequal_files_are_named(cli, files):
    Path("short").write_text("a\n")
    code, _, error = cli("score", "out", "--ref", "short")
    assert code == 1
    assert "out has 4 lines, but short has 1" in error


def test_names_stay_text_in_every_table(cli, files):
    def table(form):
        systems = ["--system", "@sum(1)=out,two", "--system", "<b>|a_b&%=odd"]
        return cli("score", *systems, "--ref", "one", "--format", form).out

    first, second = csv.DictReader(io.StringIO(table("csv")))
    assert (first["system"], first["bleu_p"], second["bleu_tuning_deviation"]) == (
        "'@sum(1)",
        "",
        "",
    )
    assert r"| \<b\>\|a\_b\&% |" in table("markdown")
    assert r"\textless{}b\textgreater{}\textbar{}a\_b\&\% &" in table("latex")
    assert "s_opt" in table("text")


def test_multevals_published_table(data):
    folder = data / "multeval"
    systems = {name: sorted(folder.glob(f"*.{name}.*")) for name in ("baseline", "sys1", "sys2")}
    options = {"metrics": ["bleu", "ter"], "tokenized": True, "trials": 1000}
    result = segkit.score([], list(folder.glob("refs.*")), systems=systems, **options)
    published = {"baseline": ([18.5, 0.3, 0.1], 65.7), "sys1": ([18.8, 0.3, 0.3], 64.8)}
    for name, (figures, ter) in published.items():
        bleu = result.systems[name]["bleu"]
        found = (bleu.value, bleu.test_deviation, bleu.tuning_deviation)
        assert [round(figure, 1) for figure in found] == figures
        assert result.value(name, "ter") == pytest.approx(ter, abs=0.2)
    assert result.pair("baseline", "sys2").p == {"bleu": 1, "ter": 1}
    assert result.differ("baseline", "sys1", "ter")


def test_real_output_equals_sacrebleu(data):
    folder = data / "combination/wmt22-en-hr/test"
    paths = (folder / name for name in ("systems/SRPOL.txt", "ref.A.txt", "ref.B.txt"))
    output, *references = (path.read_text("utf-8").split("\n")[:100] for path in paths)
    found = scores(output, *references)
    for metric in ("bleu", "chrf", "ter"):
        assert found[metric] == getattr(sacrebleu, f"corpus_{metric}")(output, references).score
