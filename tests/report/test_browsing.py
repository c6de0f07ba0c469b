"""What a reader does with the report, in each browser that is installed."""

import pytest

from segkit.corpus.statistics import describe
from segkit.evaluation.scoring import compare
from segkit.report.content import Evaluation, Report, Side, System
from segkit.report.page import write_page

OPEN_TEST = "main > .panel:not([hidden])"
SEARCH = f"{OPEN_TEST} [type=search]"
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


def shown(browser, selector, value="one.innerText"):
    """A value for each visible element that matches."""
    elements = f"[...document.querySelectorAll({selector!r})]"
    return browser.evaluate(f"{elements}.filter(one => one.checkVisibility()).map(one => {value})")


def lines(browser):
    return shown(browser, "article", "one.dataset.line")


def found(browser, query):
    browser.fill(SEARCH, query)
    return lines(browser)


@pytest.fixture
def reader(browser, report):
    browser.resize(390)
    browser.open(report)
    return browser


def test_the_search_finds_words_segments_and_line_numbers(reader):
    for query in ("WROTE lesson", "وكتب الدَّرس"):
        assert found(reader, query) == ["1"]
    for query in ("房子", "<script>", "#2", "+هم", "title=’ran’"):
        assert found(reader, query) == ["2"]
    assert "10" in found(reader, "10")
    assert found(reader, "nowhere") == []
    assert len(found(reader, "")) == 5


def test_matches_are_marked(reader):
    found(reader, "HOUSE")
    texts = "one => one.startContainer.data.slice(one.startOffset, one.endOffset)"
    assert reader.evaluate(f"[...CSS.highlights.get('found')].map({texts})")[0] == "house"


def test_after_back_the_list_follows_the_box(reader, tmp_path):
    found(reader, "house")
    (tmp_path / "other.html").write_text("<p>Another page")
    reader.open(tmp_path / "other.html")
    reader.back()
    reader.evaluate("new Promise(resolve => setTimeout(resolve, 100))")
    assert shown(reader, SEARCH, "one.value") == ["house"]
    assert lines(reader) == ["2"]


def test_show_more_takes_the_focus_along(reader):
    reader.click(f"{OPEN_TEST} .more")
    assert len(lines(reader)) == 10
    assert reader.evaluate("document.activeElement.dataset.line") == lines(reader)[5]


def test_a_network_shows_its_votes_and_voters(reader):
    found(reader, "#2")
    assert shown(reader, ".source", "one.dir") == ["rtl"]
    reader.click(f"{OPEN_TEST} article summary")
    assert "75%" in shown(reader, ".arc")[0]
    assert shown(reader, ".voters") == []
    reader.click(f"{OPEN_TEST} .network input")
    assert shown(reader, ".voters") == ["tok"]


def test_another_test_set_keeps_the_metric_and_the_search(reader):
    reader.click("[aria-label=Metric] button:nth-of-type(3)")
    found(reader, "house")
    reader.click("[aria-label='Test set'] button:nth-of-type(2)")
    assert shown(reader, "[aria-pressed=true]") == ["start", "TER"]
    assert "TER ↓ with 95% intervals" in shown(reader, "h3")
    assert lines(reader) == ["2"]
    assert len(found(reader, "")) == 2
    assert shown(reader, "[download]", "one.download") == ["start.md", "start.csv", "start.tex"]


def test_the_page_loads_nothing_and_runs_only_its_own_script(chromium, report):
    requests, errors = [], []
    chromium.page.on("request", lambda request: requests.append(request.url))
    chromium.page.on("pageerror", lambda error: errors.append(error))
    chromium.open(report)
    assert found(chromium, "<script>") == ["2"]
    assert chromium.page.title() == f"A {SCRIPT} · segkit"
    assert requests == [report.as_uri()]
    assert errors == []
