"""Tables on their way to a spreadsheet program and back."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.cells import SEPARATORS, as_text, csv_reader, heading_places
from segkit.text.reader import read_lines

Rows = list[list[str]]
Columns = dict[int, list[str]]
"""Chosen cells of each row that has any, by the row's number."""


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    # Quoting all text also keeps a cell whole where the program splits at semicolons or tabs.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()


def read_columns(path: Path, names: Sequence[str], encoding: str) -> dict[str, Columns]:
    """The named columns of each tab that has them, by the tab's name for messages."""
    is_workbook = path.suffix.lower() == ".xlsx"
    tabs: dict[str, Columns] = {}
    for title, rows in _workbook(path) if is_workbook else _delimited(path, encoding):
        if (columns := _under_headings(rows, names)) is not None:
            tabs.setdefault(title, columns)
    if not tabs:
        raise SegkitError(
            f"{path} has no row with the headings {', '.join(names)}, each once. "
            "Put them back, and save the sheet as CSV or .xlsx."
        )
    if len(tabs) == 1:
        return {str(path): tabs.popitem()[1]}
    return {f"{path} (tab {title})": columns for title, columns in tabs.items()}


def _under_headings(rows: Rows, names: Sequence[str]) -> Columns | None:
    for top, row in enumerate(rows, 1):
        if places := heading_places(row, names):
            picked = ([_cell(below, at) for at in places.values()] for below in rows[top:])
            return {number: cells for number, cells in enumerate(picked, top + 1) if any(cells)}
    return None


def _cell(row: Sequence[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _delimited(path: Path, encoding: str) -> Iterator[tuple[str, Rows]]:
    """The file as read with each of the separators that spreadsheets write."""
    if path.suffix.lower() in (".ods", ".xls", ".numbers"):
        raise SegkitError(f"{path} cannot be read in this format. Save it as CSV or .xlsx.")
    lines = read_lines(path, encoding, raw=True)
    for separator in SEPARATORS:
        try:
            yield "", list(csv_reader(lines, separator))
        except csv.Error as error:
            raise SegkitError(f"{path} is not a table ({error}). Save it again as CSV.") from error


def _workbook(path: Path) -> Iterator[tuple[str, Rows]]:
    import openpyxl

    try:
        sheets = openpyxl.load_workbook(path, data_only=True).worksheets
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise SegkitError(f"{path} cannot be read ({error}). Save it again, or as CSV.") from error
    for sheet in sheets:
        rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        yield sheet.title, rows
