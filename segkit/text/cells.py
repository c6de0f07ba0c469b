"""Tables as spreadsheet programs save them."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any

SEPARATORS = ",;\t"


def csv_reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    """Over lines without their ends. A cell may hold line breaks."""
    texts = (line.replace("\r", " ") + "\n" for line in lines)
    return csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=strict)


def heading_places(row: Sequence[str], names: Iterable[str]) -> dict[str, int] | None:
    """Each name's column, if the row has each once. Case and outer spaces do not count."""
    headings = [cell.strip().casefold() for cell in row]
    wanted = {name: name.strip().casefold() for name in names}
    if any(headings.count(heading) != 1 for heading in wanted.values()):
        return None
    return {name: headings.index(heading) for name, heading in wanted.items()}
