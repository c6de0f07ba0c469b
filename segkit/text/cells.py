"""Tables as spreadsheet programs save them."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any

from segkit.text.decoding import MAX_RAW_LINE

SEPARATORS = ",;\t"


def csv_reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    """Over lines without their ends. A cell may hold line breaks."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RAW_LINE))
    texts = (line.replace("\r", " ") + "\n" for line in lines)
    return csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=strict)


def as_text(cell: str) -> str:
    """An apostrophe goes before any text that a spreadsheet would take for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def heading_places(row: Sequence[str], names: Iterable[str]) -> dict[str, int] | None:
    """Each name's column, if the row has each once. Case and outer spaces do not count."""
    # A program that took a file's byte order mark for text saves it, and the quotes after it.
    headings = [cell.strip().lstrip("\ufeff").strip('"').casefold() for cell in row]
    wanted = {name: name.strip().casefold() for name in names}
    if any(headings.count(heading) != 1 for heading in wanted.values()):
        return None
    return {name: headings.index(heading) for name, heading in wanted.items()}
