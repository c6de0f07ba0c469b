import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import segkit
from segkit.corpus.statistics import describe
from segkit.evaluation.scoring import compare
from segkit.evaluation.verdict import format_p
from segkit.report.agreement import agreement
from segkit.report.content import Evaluation, Report, Side, Sweep, System
from segkit.report.page import write_page
from segkit.report.plots import Axis

SCRIPT = "<script>document.title='ran'</script>"
SOURCE = ["وكَتَبَ الدرس", "بيتهم كبير", *[f"سطر {number}" for number in range(8)]]
REFERENCE = ["And he wrote the lesson", "Their house is big", *["one more line here"] * 8]
OUTPUTS = {
    "tok": ["وكتب the lesson", f"{SCRIPT} is big", *["one line"] * 8],
    SCRIPT: REFERENCE,
    "chars": ["He wrote a lesson", "他们的房子 is big", *["one more line"] * 8],
}
WORDS = [line.split() for line in SOURCE]
WHOLE = [[[word] for word in words] for words in WORDS]
SPLIT = [[["و+", "كتب"], ["الدرس"]], [["بيت", "+هم"], ["كبير"]], *WHOLE[2:]]
ARC = {"word": SCRIPT, "share": 0.75, "systems": ["tok"], "chosen": True}
NETWORK = {"line": 2, "output": "", "skeleton": ["tok"], "slots": [[ARC]]}


def evaluation(size):
    outputs = {name: lines[:size] for name, lines in OUTPUTS.items()}
    runs = {name: [lines, lines[::-1]] for name, lines in outputs.items()}
    return Evaluation(
        comparison=compare(runs, [REFERENCE[:size]], "en", trials=200),
        references=[REFERENCE[:size]],
        outputs=outputs,
        source=SOURCE[:size],
        sides={
            "source": Side(
                train=dict.fromkeys(OUTPUTS, describe(WORDS)),
                test=dict.fromkeys(OUTPUTS, describe(WORDS[:size], WORDS[1:])),
                words=WORDS[:size],
                segmentations={"tok": WHOLE[:size], SCRIPT: SPLIT[:size]},
            ),
            "target": Side(),
        },
        networks={"chars": {1: NETWORK}},
    )


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    systems = {
        name: System(accuracy=accuracy, figures={"fit": {SCRIPT: [0.5]}})
        for name, accuracy in zip(OUTPUTS, (80, 99, 90), strict=True)
    }
    content = Report(
        title=f"A {SCRIPT}",
        source_lang="ar",
        tests={"whole": evaluation(10), "start": evaluation(2)},
        systems=systems,
        seconds={"train tok": 2.0, "train chars": 1.5, "score": 0.1},
        settings={"seed": 7},
    )
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_page(content, path)
    return path


def test_the_page_has_every_part_and_text_stays_text(report):
    page = report.read_text("utf-8")
    for part in ("All pairs", "Vocabulary", "segmenters agree", "Pearson", "3.5 s", "sacrebleu"):
        assert part in page
    assert page.count("<script>") == 1


@contextmanager
def opened_browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


LAYOUT_FAULTS = """() => {
  const boxes = [...document.querySelectorAll(".label, .rules span")]
    .map((one) => [one.textContent, one.getBoundingClientRect()]).filter(([, box]) => box.width);
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const faults = boxes.filter(([, box]) =>
    box.right > innerWidth || boxes.some(([, other]) => other !== box && overlap(box, other)));
  const name = document.querySelector(".scores tbody th").getBoundingClientRect();
  return [...faults.map(([text]) => text), ...(name.width > 0.7 * innerWidth ? ["names"] : [])];
}"""


def test_forty_long_names_leave_labels_and_scores_readable(tmp_path):
    names = [f"{'a-long-name-' * 5}@{size}" for size in range(100_000, 4_100_000, 100_000)]
    outputs = {
        name: [REFERENCE[: number % 9] + ["x"] * (10 - number % 9)]
        for number, name in enumerate(names)
    }
    test = Evaluation(
        comparison=compare(outputs, [REFERENCE], "en", metrics=["bleu", "chrf"], test="sign"),
        references=[REFERENCE],
        outputs={name: runs[0] for name, runs in outputs.items()},
    )
    by_size = {name.partition("@")[2]: name for name in names}
    content = Report(
        title="Forty",
        tests={"test": test},
        systems={name: System(accuracy=number) for number, name in enumerate(names)},
        sweeps=[Sweep(option="size", curves={"bpe": by_size})],
        curves={"bpe@600": by_size},
    )
    write_page(content, tmp_path / "page.html")
    with opened_browser() as browser:
        for width in (390, 700, 1200):
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.goto((tmp_path / "page.html").as_uri())
            assert page.evaluate(LAYOUT_FAULTS) == []


def test_the_view_and_the_report_do_not_replace_each_other(tmp_path):
    lines = [["كتاب is a book on the table"], ["كتاب is one book on the table"]]
    segkit.combine(lines, view=tmp_path / "view.html")
    segkit.score(lines, lines[:1], report=tmp_path / "report.html")
    assert '<dd dir="ltr">كتاب is one book' in (tmp_path / "view.html").read_text("utf-8")
    with pytest.raises(segkit.SegkitError, match="not a segkit view"):
        segkit.combine(lines, view=tmp_path / "report.html")
    with pytest.raises(segkit.SegkitError, match="not a segkit report"):
        segkit.score(lines, lines[:1], report=tmp_path / "view.html")


def test_a_p_value_shows_its_side():
    assert list(map(format_p, (0.04996, 0.05, 0.0504, 0.2))) == [
        "0.04996",
        "0.050",
        "0.0504",
        "0.200",
    ]


def test_the_page_in_a_browser(report):
    with opened_browser() as browser:
        page = browser.new_page(viewport={"width": 380, "height": 800}, offline=True)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(report.as_uri())

        def found(query):
            page.locator("[type=search]:visible").fill(query)
            shown = page.locator("article:visible").all()
            return [article.get_attribute("data-line") for article in shown]

        assert found("WROTE lesson") == found("وكتب الدَّرس") == ["1"]
        assert found("房子") == found("<script>") == found("#2") == found("+هم") == ["2"]
        assert page.evaluate("CSS.highlights.get('found').size") > 0
        assert page.locator(".source:visible").get_attribute("dir") == "rtl"
        page.locator("article:visible summary").click()
        assert "75%" in page.locator(".arc:visible").inner_text()
        assert found("nowhere") == []
        assert len(found("")) == 5
        page.get_by_role("button", name="Show more").click()
        assert page.locator("article:visible").count() == 10
        assert page.evaluate("document.activeElement.tagName") == "ARTICLE"
        assert found("title=’ran’") == ["2"] and found("1")[0] in ("1", "4")
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        page.get_by_role("button", name="TER", exact=True).click()
        found("house")
        page.get_by_role("button", name="start").click()
        assert page.locator("article:visible").count() == 1
        assert len(found("")) == 2
        assert page.get_by_role("heading", name="TER ↓ with").is_visible()
        assert (page.title(), requests, errors) == (f"A {SCRIPT} · segkit", [report.as_uri()], [])


@pytest.mark.parametrize("outputs", [[[""]], [["a"], ["a"]], [["a b"], ["a"]]])
@pytest.mark.parametrize("metrics", [["bleu", "ter"], ["length_ratio"]])
def test_the_smallest_comparisons_have_a_page(tmp_path, outputs, metrics):
    segkit.score(outputs, [["a"]], metrics=metrics, report=tmp_path / "page.html")
    assert "1 sentence," in (tmp_path / "page.html").read_text("utf-8")


def test_only_a_report_is_overwritten(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text("a b\n")
    for _ in range(2):
        assert cli("score", "text", "--ref", "text", "--report", "page.html").code == 0
    assert "not a segkit report" in cli("score", "text", "--ref", "text", "--report", "text").err
    assert Path("text").read_text() == "a b\n"


def test_agreement_counts_words():
    words = [["ab", "ab", "c", "."]]
    split = [[["a+", "b"], ["a+", "b"], ["C"], ["."]]]
    found = agreement(words, {"x": [[[word] for word in words[0]]], "y": split, "outside": [[]]})
    assert found.same["x", "y"] == pytest.approx(100 / 3)
    assert found.disputes == [("ab", 2, {("ab",): ["x"], ("a+", "b"): ["y"]})]


def test_unspaced_text_agrees_gap_by_gap():
    splits = {"words": ["我们", "去", "北京"], "pieces": ["我们", "+去北", "+京"]}
    found = agreement([["我们去北京"]], {name: [[split]] for name, split in splits.items()})
    assert found.same["words", "pieces"] == 50
    assert [dispute.word for dispute in found.disputes] == ["去北", "北京"]


def test_ticks_are_round():
    assert Axis(0.95, 1.45).ticks() == {"1": 10, "1.1": 30, "1.2": 50, "1.3": 70, "1.4": 90}
