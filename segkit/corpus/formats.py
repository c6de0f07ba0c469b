"""Files that hold both languages of a corpus: TSV, CSV and TMX."""

from collections.abc import Sequence
from pathlib import Path

from segkit.corpus.tables import Columns, table_pairs
from segkit.corpus.tmx import memory_pairs
from segkit.text.reader import clean_line, read_lines


def read_pairs(
    file: Path, langs: Sequence[str], columns: Columns | None = None, encoding: str = "utf-8"
) -> list[list[str]]:
    """The lines of each language. Without `columns`, a table's headings are the language codes."""
    lines, endings = read_lines(file, encoding, raw=True), Path(file.name.lower()).suffixes
    if ".tmx" in endings:
        pairs = memory_pairs(lines, langs, file)
    else:
        chosen = [(columns or {}).get(lang, lang) for lang in langs]
        pairs = table_pairs(lines, chosen, file, commas=".csv" in endings)
    return [[clean_line(pair[side]) for pair in pairs] for side in range(len(langs))]
