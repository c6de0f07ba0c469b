import csv
import json
from pathlib import Path

import openpyxl
import pytest
from scipy.stats import pearsonr

import segkit

LINES = range(12)
SOURCE = [" ".join(["كلمة"] * (line + 1)) for line in LINES]
OUTPUTS = {
    "strong": [f'=1+1; "good", {line}' for line in LINES[:-1]] + ["same 11"],
    "weak": [f"bad {line}" for line in LINES[:-1]] + ["same 11"],
}


def grades(translation):
    line = int(translation.split()[-1])
    return (4 if "good" in translation else 2) + line % 2, 5 - line // 3


def read(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def filled(sheet):
    headings, *rows = read(sheet)
    return [headings, *([*row[:3], *grades(row[1]), "two\nlines"] for row in rows)]


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


@pytest.fixture
def sheets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return segkit.judge_sheets(OUTPUTS, "study", source=SOURCE)


def test_sheets_are_blind_shuffled_and_inert(sheets):
    first, second = map(read, sheets)
    assert first != second
    assert sorted(first) == sorted(second)
    assert len(first) == 1 + 23
    assert not any(cell.startswith("=") for row in first for cell in row)
    for path in sheets[0].parent.iterdir():
        assert "strong" not in path.read_text("utf-8")


def test_results(cli, sheets):
    save(sheets[0], filled(sheets[0]))
    harsher = [[*row[:3], row[3] - 1, row[4]] for row in filled(sheets[1])[1:]]
    save(sheets[1], [read(sheets[1])[0], *harsher])
    found = json.loads(cli("judge", "results", "study", "--json").out)
    fluency, adequacy = zip(*map(grades, OUTPUTS["strong"]), strict=True)
    strong = found["systems"]["strong"]
    assert strong["fluency"] == pytest.approx(sum(fluency) / 12 - 0.5)
    assert strong["correlations"]["fluency_adequacy"] == pytest.approx(
        pearsonr(fluency, adequacy)[0]
    )
    assert strong["correlations"]["adequacy_length"] == pytest.approx(pearsonr(adequacy, LINES)[0])
    duels = [(duel["wins"], duel["losses"], duel["ties"], duel["p"]) for duel in found["duels"]]
    assert duels == [(11, 0, 1, pytest.approx(2**-10)), (0, 0, 12, 1)]
    assert found["agreement"]["adequacy"] == {"same": 100, "kappa": 1, "weighted_kappa": 1}
    near_misses = found["agreement"]["fluency"]
    assert near_misses["kappa"] < near_misses["same"] == 0 < near_misses["weighted_kappa"]
    assert "not told apart" in cli("judge", "results", "study").out


def workbook(rows):
    book = openpyxl.Workbook()
    page = book.create_sheet()
    for row in rows:
        page.append(row)
    book.save("saved.xlsx")
    return "saved.xlsx"


def decimals(rows):
    return [[f"{cell},00" if isinstance(cell, int) else cell for cell in row] for row in rows]


@pytest.mark.parametrize(
    "resave",
    [
        lambda rows: save(Path("saved.csv"), decimals(rows), "cp1252", delimiter=";"),
        lambda rows: save(Path("saved.txt"), rows, "utf-16", delimiter="\t"),
        lambda rows: save(Path("saved.csv"), [["My ratings"], [], *rows[:5], [""] * 6, *rows[5:]]),
        lambda rows: save(
            Path("saved.csv"), [[f" {c} ".upper() for c in row[::-1]] for row in rows]
        ),
        workbook,
    ],
)
def test_sheets_as_spreadsheets_save_them(sheets, resave):
    rows = filled(sheets[0])
    clean, saved = (
        segkit.judge_results("study", [path]) for path in (save(sheets[0], rows), resave(rows))
    )
    assert (saved.systems, saved.duels) == (clean.systems, clean.duels)


@pytest.mark.parametrize(
    ("row", "column", "cell", "message"),
    [
        (2, 3, "6", "row 3: fluency is '6'"),
        (2, 4, "3.5", "row 3: adequacy is '3.5'"),
        (2, 0, "other", "row 3: the key has no id"),
        (0, 3, "grade", "no row with the headings"),
    ],
)
def test_a_wrong_cell_is_named(cli, sheets, row, column, cell, message):
    rows = filled(sheets[0])
    rows[row][column] = cell
    save(sheets[0], rows)
    assert message in cli("judge", "results", "study").err


def test_gaps_are_counted_and_left_out(cli, sheets):
    assert "No sheet" in cli("judge", "results", "study").err
    save(sheets[0], [row for row in filled(sheets[0]) if "bad" not in row[1]])
    _, out, error = cli("judge", "results", "study", "--json")
    assert "11 of 23 rows lack a grade" in error
    assert json.loads(out)["systems"]["weak"]["sentences"] == 1


def test_a_study_is_never_overwritten(cli, sheets):
    before = save(sheets[0], filled(sheets[0])).read_bytes()
    Path("text").write_text("a\n")
    assert "already" in cli("judge", "sheets", "text", "--ref", "text", "-o", "study").err
    assert sheets[0].read_bytes() == before


def test_each_tab_is_a_rater_and_a_saved_byte_order_mark_is_ignored(tmp_path):
    [sheet] = segkit.judge_sheets([["a", "b"]], tmp_path / "study", source=["x", "y"], raters=1)
    codes = [line.split('"')[1] for line in segkit.read_lines(sheet)[1:]]
    workbook = openpyxl.Workbook()
    for grade in (1, 4):
        tab = workbook.create_sheet()
        for row in [("id", "fluency", "adequacy"), *((code, grade, grade) for code in codes)]:
            tab.append(row)
    workbook.save(sheet.with_name("two.xlsx"))
    rows = ['"\ufeff""id""",fluency,adequacy', *(f"{code},4,4" for code in codes)]
    sheet.write_text("\n".join(rows), "utf-8")
    judgement = segkit.judge_results(tmp_path / "study")
    assert len(judgement.sheets) == 3 and judgement.systems["system 1"].fluency == 3
