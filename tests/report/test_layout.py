"""Pages with forty rows and long names stay readable, in each browser that is installed."""

import random
import re
from pathlib import Path

import pytest

import segkit
from segkit.corpus.statistics import describe
from segkit.evaluation.scoring import compare
from segkit.metrics.built_in import DEFAULT_METRICS
from segkit.report.content import (
    Evaluation,
    Report,
    Search,
    Side,
    System,
    Trial,
    sweep_curves,
)
from segkit.report.page import write_page

LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text("utf-8")
PHONE, TABLET, DESKTOP = 390, 700, 1200
A4_WITHIN_MARGINS = 718
LONG = "morfessor-and-then-bilingual-segmentation-on-both_sides_of_the_corpus"
WORDS = "the old town has many narrow streets which lead down to a busy harbour".split()  # noqa: SIM905
REFERENCE = [" ".join(WORDS[start:] + WORDS[:start]) for start in range(len(WORDS))]


def translation(number):
    """The higher the number, the more words are wrong."""
    generator = random.Random(number)

    def translated(word):
        return word[::-1] if generator.random() < 0.1 + number / 100 else word

    return [" ".join(map(translated, line.split())) for line in REFERENCE]


def side(names):
    """Each system cuts the words in one of twenty ways."""
    words = [line.split() for line in REFERENCE]

    def split(word, number):
        return [word[:1], "+" + word[1:]] if WORDS.index(word) * 7 % 20 < number % 20 else [word]

    segmentations = {
        name: [[split(word, number) for word in line] for line in words]
        for number, name in enumerate(names)
    }
    return Side(
        train=dict.fromkeys(names, describe(words)),
        test=dict.fromkeys(names, describe(words, words[1:])),
        words=words,
        segmentations=segmentations,
    )


def study(names, metrics=("bleu", "chrf"), **parts):
    outputs = {name: translation(number) for number, name in enumerate(names)}
    runs = {name: [lines] for name, lines in outputs.items()}
    comparison = compare(runs, [REFERENCE], "en", metrics=metrics, test="sign")
    comparison.examples = comparison.examples[:1]
    test = Evaluation(
        comparison=comparison,
        references=[REFERENCE],
        outputs=outputs,
        source=REFERENCE,
        sides={"source": side(names), "target": side(names[:2])},
    )
    systems = {name: System(accuracy=90 + number / 50) for number, name in enumerate(names)}
    return Report(title="Forty rows", tests={"test": test}, systems=systems, **parts)


def write_sweeps(path):
    """A long sweep, a grid with many curves, and a sweep whose values are long words."""
    options = {
        "bpe": [{"size": size} for size in range(8000, 120_001, 8000)],
        "grid": [{"seed": seed, "length": length} for seed in range(9) for length in (2, 3)],
        "own": [{"model": f"models_of_the_second_attempt_{letter}"} for letter in "abcdefg"],
    }
    points = {}
    for system, rows in options.items():
        labels = (",".join(f"{key}={value}" for key, value in row.items()) for row in rows)
        points[system] = {f"{system}@{label}": row for label, row in zip(labels, rows, strict=True)}
    names = [name for rows in points.values() for name in rows]
    write_page(study(names, sweeps=sweep_curves(points)), path)


def write_sizes(path):
    names = {size: f"{LONG}@{size}" for size in range(100_000, 4_100_000, 100_000)}
    write_page(study(list(names.values()), curves={"WORDMODEL@6": names}), path)


def write_auto(path):
    outcomes = ["member of the combination", f"failed: {LONG}/{LONG}.model: no such file"]
    trials = [
        Trial(
            description=f"lattice of tok | crf > bpe, size {1000 * number} | {LONG}",
            trial=30 - number / 4,
            tuned=31.5 if number < 8 else None,
            outcome=outcomes[number % 2],
        )
        for number in range(40)
    ]
    summary = [f"The system called best uses {LONG.replace('-', '_')} on the source."]
    search = Search(summary=summary, metric="chrF++", trials=trials)
    names = ["tok", "best", "tok,crf+bpe-size=16000,morfessor to unigram-size=8000", "combined"]
    write_page(study(names, metrics=DEFAULT_METRICS, search=search), path)


def write_scores(path):
    outputs = {f"{LONG}{number}": translation(number) for number in range(4)}
    segkit.score(outputs, [REFERENCE], source=REFERENCE, test="sign", report=path)


def write_view(path):
    address = "example.org/" + "a_long_path_" * 8
    outputs = {f"{LONG}-{number}": [f"{translation(number)[0]} {address}"] for number in range(8)}
    segkit.combine(outputs, view=path)


WRITERS = {
    "sweeps": write_sweeps,
    "sizes": write_sizes,
    "auto": write_auto,
    "scores": write_scores,
    "view": write_view,
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    paths = {kind: folder / f"{kind}.html" for kind in WRITERS}
    for kind, write in WRITERS.items():
        write(paths[kind])
    return paths


def faults(browser, width):
    browser.resize(width)
    assert browser.evaluate("innerWidth") == width
    return browser.evaluate(f"({LAYOUT_FAULTS})()")


@pytest.mark.parametrize("kind", WRITERS)
def test_no_text_is_cut_or_overprinted(browser, pages, kind):
    browser.open(pages[kind])
    browser.evaluate("document.querySelectorAll('.network input').forEach(box => box.click())")
    found = {width: faults(browser, width) for width in (PHONE, TABLET, DESKTOP)}
    assert found == {PHONE: [], TABLET: [], DESKTOP: []}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".rules i { left: 0 !important; }", "overlap"),
        (".label { width: 3px; overflow: hidden; }", "cut"),
        (".intervals .value { width: 1px; overflow-wrap: anywhere; }", "broken number"),
        (".scores th { min-width: 100vw !important; }", "the names hide"),
    ],
)
def test_the_check_sees_a_spoilt_page(browser, pages, style, fault):
    browser.open(pages["auto"])
    browser.evaluate(f"document.head.insertAdjacentHTML('beforeend', '<style>{style}</style>')")
    assert any(one.startswith(fault) for one in faults(browser, PHONE))


def test_a_long_list_in_the_verdict_unfolds(browser, pages):
    browser.open(pages["sweeps"])
    verdict = "document.querySelector('.verdict').innerText"
    assert "34 more" in browser.evaluate(verdict)
    assert "grid@" not in browser.evaluate(verdict)
    browser.click(".unfold")
    assert browser.evaluate(verdict).count("grid@") == 18


def test_a_sweep_names_its_best_row_and_its_long_values(browser, pages):
    browser.open(pages["sweeps"])
    text = browser.evaluate("document.body.innerText")
    assert re.search(r"The best score here is [\d.]+, by bpe@size=8000\.", text)
    assert re.search(r"#7\s+models_of_the_second_attempt_g", text)


def test_headings_stay_above_the_last_of_forty_rows(browser, pages):
    browser.open(pages["auto"])
    table = "document.querySelector('.trials')"
    browser.evaluate(f"{table}.rows[40].scrollIntoView(false)")
    assert browser.evaluate(f"{table}.tHead.getBoundingClientRect().top") >= 0


@pytest.mark.parametrize("kind", WRITERS)
def test_printing_on_a4_loses_nothing(chromium, pages, kind):
    chromium.page.emulate_media(media="print")
    chromium.open(pages[kind])
    assert faults(chromium, A4_WITHIN_MARGINS) == []


@pytest.mark.parametrize("kind", ["scores", "view"])
def test_the_pages_follow_dark_mode(chromium, pages, kind):
    chromium.page.emulate_media(color_scheme="dark")
    chromium.open(pages[kind])
    background = chromium.evaluate("getComputedStyle(document.body).backgroundColor")
    assert background == "rgb(22, 24, 28)"
