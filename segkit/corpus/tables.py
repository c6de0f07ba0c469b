"""Corpora as tables: TSV and CSV."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.cells import SEPARATORS, csv_reader, heading_places

Columns = Mapping[str, int | str]
"""For each language, its column's heading or its number from 1."""
_Rows = dict[int, list[str]]
"""The cells of each row that has text, by the number of its line."""

_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def table_pairs(
    lines: Sequence[str], columns: list[int | str], file: Path, *, commas: bool
) -> list[list[str]]:
    """Each row's cells in `columns`. Without `commas`, only tabs separate."""
    if not commas and any(lines) and not any("\t" in line for line in lines):
        raise SegkitError(f"{file} has no tabs. If commas or semicolons separate, name it .csv.")
    tables = _comma_tables(lines, file) if commas else [_tab_table(lines)]
    return _table_pairs(tables, columns, file)


def _tab_table(lines: Sequence[str]) -> _Rows:
    """Quotes are text, unless they stand as a spreadsheet puts them: around every cell with a
    letter, or around just the cells that hold quotes of their own."""
    rows = {number: line.split("\t") for number, line in enumerate(lines, 1) if line.strip()}
    cells = [cell for row in rows.values() for cell in row]
    quoted = [cell for cell in cells if '"' in cell]
    deliberate = any('""' in cell for cell in quoted) or not any(
        '"' not in cell and any(map(str.isalpha, cell)) for cell in cells
    )
    if not (deliberate and all(map(_QUOTED.fullmatch, quoted))):
        return rows
    return {
        number: [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in row]
        for number, row in rows.items()
    }


def _comma_tables(lines: Sequence[str], file: Path) -> list[_Rows]:
    """The file as read with each separator under which its quotes are in order."""
    tables, faults = [], {}
    for separator in SEPARATORS:
        reader = csv_reader(lines, separator, strict=True)
        try:
            rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error as error:
            faults[reader.line_num] = error
        else:
            tables += [dict(rows)] if any(len(row) > 1 for _, row in rows) else []
    if faults and not tables:
        line = max(faults)
        raise SegkitError(f"{file}, line {line}: {faults[line]}. Look for a stray quote above.")
    return tables


def _table_pairs(tables: list[_Rows], columns: list[int | str], file: Path) -> list[list[str]]:
    """From the first reading that has the columns, and as many cells in every row."""
    ragged = None
    for places, width, rows in filter(None, (_locate(table, columns) for table in tables)):
        wrong = next((number for number, row in rows.items() if len(row) != width), None)
        if wrong is None:
            return [[row[place] for place in places] for row in rows.values()]
        ragged = ragged or f"line {wrong} has {len(rows[wrong])} cells, but the first row {width}"
    if ragged:
        raise SegkitError(f"{file}, {ragged}. Look for a missing or extra separator.")
    raise SegkitError(
        f"{file} has no columns {' and '.join(map(str, columns))}. Name them by heading or by "
        'number, as in { file = "pairs.tsv", columns = { ar = 1, en = 2 } }.'
    )


def _locate(table: _Rows, columns: list[int | str]) -> tuple[list[int], int, _Rows] | None:
    """The columns' places, the table's width, and the rows under any headings."""
    names = [column for column in columns if isinstance(column, str)]
    for number, row in table.items():
        if (named := heading_places(row, names)) is not None:
            places = [own - 1 if isinstance(own, int) else named[own] for own in columns]
            below = {line: cells for line, cells in table.items() if line > number or not names}
            return (places, len(row), below) if max(places) < len(row) else None
    return None
