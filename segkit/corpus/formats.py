"""Files that hold both languages of a corpus: TSV, CSV and TMX."""

import csv
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

from segkit.errors import SegkitError
from segkit.text.cells import SEPARATORS, csv_reader, heading_places
from segkit.text.reader import clean_line, read_lines

Columns = Mapping[str, int | str]
"""For each language, its column's heading or its number from 1."""
_Rows = dict[int, list[str]]
"""The cells of each row that has text, by the number of its line."""

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read_pairs(
    file: Path, langs: Sequence[str], columns: Columns | None = None, encoding: str = "utf-8"
) -> list[list[str]]:
    """The lines of each language. Without `columns`, a table's headings are the language codes."""
    lines, endings = read_lines(file, encoding, raw=True), Path(file.name.lower()).suffixes
    if ".tmx" in endings:
        pairs = _memory_pairs(lines, langs, file)
    else:
        tables = _comma_tables(lines, file) if ".csv" in endings else [_tab_table(lines)]
        pairs = _table_pairs(tables, [(columns or {}).get(lang, lang) for lang in langs], file)
    return [[clean_line(pair[side]) for pair in pairs] for side in range(len(langs))]


def _tab_table(lines: Sequence[str]) -> _Rows:
    """Quotes are text, unless every cell that has one is quoted as a spreadsheet does it."""
    rows = {number: line.split("\t") for number, line in enumerate(lines, 1) if line.strip()}
    quoted = [cell for row in rows.values() for cell in row if '"' in cell]
    if not (all(map(_QUOTED.fullmatch, quoted)) and any('""' in cell for cell in quoted)):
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


def _memory_pairs(lines: Sequence[str], langs: Sequence[str], file: Path) -> list[list[str]]:
    pairs, units, found = [], 0, set[str]()
    for unit in _units(lines, file):
        texts = {}
        for version in unit.iterfind("{*}tuv"):
            code = _code(version.get(_XML_LANG) or version.get("lang", ""))
            texts[code] = "".join(map(_plain_text, version.iterfind("{*}seg")))
        found.update(texts)
        general = {code.partition("-")[0]: text for code, text in reversed(texts.items())} | texts
        units += 1
        if all(_code(lang) in general for lang in langs):
            pairs.append([general[_code(lang)] for lang in langs])
    if not pairs:
        raise SegkitError(
            f"{file} has no unit in both {' and '.join(langs)}. Its languages are: "
            f"{', '.join(sorted(found)) or 'none'}."
        )
    if len(pairs) < units:
        logging.getLogger("segkit").info(f"{file}: {units - len(pairs):,} units lack a language.")
    return pairs


def _code(lang: str) -> str:
    return lang.lower().replace("_", "-")


def _units(lines: Sequence[str], file: Path) -> Iterator[ElementTree.Element]:
    texts = iter(f"{line}\n" for line in lines)
    try:
        for _, element in ElementTree.iterparse(SimpleNamespace(read=lambda _: next(texts, ""))):
            if element.tag.rpartition("}")[2] == "tu":
                yield element
                element.clear()
    except ElementTree.ParseError as error:
        raise SegkitError(f"{file} is not valid XML: {error}. Export it again.") from error


def _plain_text(element: ElementTree.Element) -> str:
    """A segment without the markup of the document that it came from."""
    if element.tag.rpartition("}")[2] in _NATIVE_CODES:
        return ""
    inner = (_plain_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
