"""Files that hold both languages of a corpus: tables, and structured files."""

import logging
from collections.abc import Sequence
from pathlib import Path

from segkit.corpus.tables import Columns, table_pairs
from segkit.errors import SegkitError
from segkit.text.decoding import read_blocks, size_limit
from segkit.text.paths import format_ending
from segkit.text.reader import clean_line, read_lines
from segkit.text.structured.fields import Field, FileInRole, Role, choose_field
from segkit.text.structured.formats import has_structured_ending, read_structured


def read_pairs(
    file: Path, langs: Sequence[str], columns: Columns | None = None, encoding: str = "utf-8"
) -> list[list[str]]:
    """The lines of each language. Without `columns`, a table's headings are the language codes."""
    if has_structured_ending(str(file)):
        pairs = _structured_pairs(file, langs, columns or {}, encoding)
    else:
        chosen = [(columns or {}).get(lang, lang) for lang in langs]
        lines = read_lines(file, encoding, raw=True)
        pairs = table_pairs(lines, chosen, file, commas=".csv" in Path(file.name.lower()).suffixes)
    return [[clean_line(pair[side]) for pair in pairs] for side in range(len(langs))]


def _structured_pairs(
    file: Path, langs: Sequence[str], columns: Columns, encoding: str
) -> list[list[str]]:
    fields, _ = read_structured(str(file), read_blocks(file, encoding, size_limit()))
    if fields is None:
        raise SegkitError(f"{file} is plain text, not {format_ending(file)[1:].upper()}. Check it.")
    source, target = (
        _side(fields, FileInRole(str(file), role, lang), columns.get(lang))
        for role, lang in zip((Role.SOURCE, Role.REFERENCE), langs, strict=True)
    )
    if source.name == target.name:
        raise SegkitError(f"{file} has one text, {source.name}, where two languages are needed.")
    rows = zip(source.lines, target.lines, strict=True)
    pairs = [[left, right] for left, right in rows if left is not None and right is not None]
    if lacking := len(source.lines) - len(pairs):
        logging.getLogger("segkit").info(f"{file}: {lacking:,} units lack a language.")
    return pairs


def _side(fields: list[Field], wanted: FileInRole, column: int | str | None) -> Field:
    if column is not None:
        return choose_field(fields, f"{wanted.path}#{column}")
    for field in fields:
        if field.name.lower() == str(wanted.lang).lower().replace("_", "-"):
            return field
    try:
        return choose_field(fields, wanted)
    except SegkitError as error:
        names = ", ".join(field.name for field in fields) or "none"
        raise SegkitError(
            f"{wanted.path} does not show which of its texts is {wanted.lang}. Its fields are "
            f'{names:.300}. Name one for each language, as in {{ file = "{Path(wanted).name}", '
            f'columns = {{ {wanted.lang} = "FIELD", ... }} }}.'
        ) from error
