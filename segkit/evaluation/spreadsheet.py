"""Tables on their way to a spreadsheet program and back."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.cells import SEPARATORS, csv_reader, heading_places
from segkit.text.reader import read_lines

Rows = list[list[str]]


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe goes before any text that a spreadsheet would take for a formula."""

    def guarded(cell: object) -> object:
        is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    # Quoting all text also keeps a cell whole where the program splits at semicolons or tabs.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(guarded, row) for row in rows)
    return text.getvalue()


def read_columns(path: Path, names: Sequence[str], encoding: str) -> dict[int, list[str]]:
    """The named columns by row number, wherever their headings stand. Blank rows are left out."""
    for rows in _workbook(path) if path.suffix.lower() == ".xlsx" else _delimited(path, encoding):
        for top, row in enumerate(rows, 1):
            if places := heading_places(row, names):
                picked = ([_cell(below, at) for at in places.values()] for below in rows[top:])
                return {number: own for number, own in enumerate(picked, top + 1) if any(own)}
    raise SegkitError(
        f"{path} has no row with the headings {', '.join(names)}, each once. "
        "Put them back, and save the sheet as CSV or .xlsx."
    )


def _cell(row: Sequence[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _delimited(path: Path, encoding: str) -> Iterator[Rows]:
    """The file as read with each of the separators that spreadsheets write."""
    if path.suffix.lower() in (".ods", ".xls", ".numbers"):
        raise SegkitError(f"{path} cannot be read in this format. Save it as CSV or .xlsx.")
    lines = read_lines(path, encoding, raw=True)
    for separator in SEPARATORS:
        try:
            yield list(csv_reader(lines, separator))
        except csv.Error as error:
            raise SegkitError(f"{path} is not a table ({error}). Save it again as CSV.") from error


def _workbook(path: Path) -> Iterator[Rows]:
    import openpyxl

    try:
        sheets = openpyxl.load_workbook(path, data_only=True).worksheets
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise SegkitError(f"{path} cannot be read ({error}). Save it again, or as CSV.") from error
    for sheet in sheets:
        yield [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
