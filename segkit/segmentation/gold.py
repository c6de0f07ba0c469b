"""Gold annotation from CoNLL-U or from marked text such as `و+ ب+ بيت +هم`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, islice
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value, parse_line

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldPart, GoldWord
from segkit.segmentation.marks import Join
from segkit.text.paths import source_name
from segkit.text.reader import Source, clean_line, read_lines

_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){4}|1(-\d+)?( +\S+){9} *$")
_COLUMNS = ("id", *GoldPart._fields)
_PREFIX, _SUFFIX = re.compile(r"\+?[^+]+\+"), re.compile(r"\+[^+]+\+?")


def read_gold(
    source: Source, encoding: str = "utf-8", join: Join | None = None
) -> list[list[GoldWord]]:
    """The sentences of a gold file, whose format is told from its first rows.

    Marked text does not hold the written words: `join` spells each from its tokens, and without
    it the parts are written one after the other.
    """
    return parse_gold(read_lines(source, encoding, raw=True), source_name(source), join)


def parse_gold(lines: Sequence[str], name: str, join: Join | None) -> list[list[GoldWord]]:
    rows = (line for line in lines if line.strip() and not line.startswith("#"))
    if _CONLLU_ROW.match(next(rows, "")):
        sentences = list(_conllu_sentences(lines, name))
    else:
        token_lines = (clean_line(line).split() for line in lines)
        word_of = cache(partial(_marked_word, join=join))
        sentences = [list(map(word_of, _marked_groups(tokens))) for tokens in token_lines if tokens]
    if not any(sentences):
        raise SegkitError(f"{name} has no words. Give CoNLL-U or marked text.")
    return sentences


def _conllu_sentences(lines: Sequence[str], name: str) -> Iterator[list[GoldWord]]:
    for filled, block in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        rows = [_row(line, name, number) for number, line in block if filled and line[0] != "#"]
        if words := list(_conllu_words(rows, name)):
            yield words


def _row(line: str, name: str, number: int) -> tuple[int, Any, GoldPart]:
    try:
        row = parse_line(line, _COLUMNS, {"id": lambda cells, at: parse_id_value(cells[at])})
    except ParseException:
        row = {}  # type: ignore[assignment]
    if len(row) < len(_COLUMNS) or row["id"] is None or not row["form"].strip():
        raise SegkitError(
            f"{name}, line {number}: this is not a CoNLL-U row. It needs ten columns separated "
            "by tabs, starting with an ID and a form."
        )
    # A word holds no space here, although UD allows one, as in "10 000".
    form, lemma = (clean_line(row[column]).replace(" ", "") for column in ("form", "lemma"))
    tags = ("" if row[column] == "_" else row[column] for column in ("upos", "xpos", "feats"))
    return number, row["id"], GoldPart(form, "" if lemma == "_" != form else lemma, *tags)


def _conllu_words(rows: Sequence[tuple[int, Any, GoldPart]], name: str) -> Iterator[GoldWord]:
    """Gather the parts of each multi-word token (ID 3-4), and drop empty nodes (ID 3.1)."""
    remaining = (row for row in rows if isinstance(row[1], int) or row[1][1] == "-")
    for number, identifier, word in remaining:
        if isinstance(identifier, int):
            yield GoldWord(word.form, (word,))
            continue
        first, _, last = identifier
        parts = list(islice(remaining, min(last - first + 1, len(rows))))
        if len(parts) != last - first + 1 or any(
            part[1] != expected for expected, part in enumerate(parts, first)
        ):
            raise SegkitError(
                f"{name}, line {number}: the rows {first} to {last} must follow this multi-word "
                "token. Look for a missing row or a wrong ID."
            )
        yield GoldWord(word.form, tuple(part[2] for part in parts))


def _marked_groups(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each word's tokens."""
    groups: list[list[str]] = []
    for token in tokens:
        if groups and (_PREFIX.fullmatch(groups[-1][-1]) or _SUFFIX.fullmatch(token)):
            groups[-1].append(token)
        else:
            groups.append([token])
    return map(tuple, groups)


def _marked_word(tokens: Sequence[str], join: Join | None) -> GoldWord:
    forms = [token.strip("+") or token for token in tokens] if len(tokens) > 1 else tokens
    written = join(tokens) if join and len(tokens) > 1 else forms
    return GoldWord("".join(written), tuple(map(GoldPart, forms)))
