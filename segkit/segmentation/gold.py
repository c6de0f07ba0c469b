"""Gold annotation from CoNLL-U, from a table, or from marked text such as `و+ ب+ بيت +هم`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import regex
from conllu.exceptions import ParseException
from conllu.parser import parse_id_value, parse_line

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldPart, GoldWord
from segkit.segmentation.gold_tables import column_separator, table_sentences
from segkit.segmentation.marks import Join
from segkit.text.paths import source_name
from segkit.text.protected import OWN_PLUS, SPACING_MARKS
from segkit.text.reader import Source, clean_line, read_lines
from segkit.text.scripts import UNSPACED_SCRIPTS, is_mostly

_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){4}|1(-\d+)?( +\S+){9} *$")
_ID = re.compile(r"\d+([-.]\d+)?")
_INSIDE_WORD = regex.compile(r"(?V1)[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}ー]]{2}")
"""Chinese and Japanese are left out, as their whole sentences are given to a segmenter."""
_PRINTED_MARKS = re.compile(rf"[{SPACING_MARKS}]|(?<= \+)\+(?=\w)")
"""What `segkit segment` prints beyond plain plus marks."""
_FIRST_ROWS = 50
_FORMATS = "CoNLL-U, a list of words with their morphs, or text with plus marks"
_COLUMNS = ("id", *GoldPart._fields)
_PREFIX, _SUFFIX = re.compile(r"\+?[^+]+\+"), re.compile(r"\+[^+]+\+?")


class TreebankSentence(NamedTuple):
    tokens: list[GoldWord]
    written: list[str]
    """Each token with any spaces inside it."""
    spaces_after: list[bool]

    @property
    def text(self) -> str:
        pairs = zip(self.written, self.spaces_after, strict=True)
        return clean_line(
            "".join(f"{token} " if has_space else token for token, has_space in pairs)
        )

    def words(self) -> list[GoldWord]:
        """Tokens that touch with their letters are the parts of one written word."""
        words: list[GoldWord] = []
        for token, has_space in zip(self.tokens, [True, *self.spaces_after], strict=False):
            if not has_space and _INSIDE_WORD.fullmatch(words[-1].form[-1] + token.form[0]):
                words[-1] = GoldWord(words[-1].form + token.form, words[-1].parts + token.parts)
            else:
                words.append(token)
        return words


def read_gold(
    source: Source, encoding: str = "utf-8", join: Join | None = None
) -> list[list[GoldWord]]:
    """The sentences of a gold file, whose format is told from its first rows.

    Marked text does not hold the written words: `join` spells each from its tokens, and without
    it the parts are written one after the other.
    """
    return parse_gold(read_lines(source, encoding, raw=True), source_name(source), join)


def parse_gold(lines: Sequence[str], name: str, join: Join | None) -> list[list[GoldWord]]:
    rows = _first_rows(lines)
    if separator := column_separator(rows):
        sentences = table_sentences(lines, name, separator)
    elif treebank := treebank_sentences(lines, name):
        sentences = [sentence.words() for sentence in treebank]
        forms = [word.form for words in sentences for word in words]
        if 2 * forms.count("_") > len(forms):
            raise SegkitError(
                f"{name} has _ in place of its words. Its makers withhold the text: see the "
                "treebank's README for how to add it."
            )
    elif 2 * sum("\t" in row.strip() for row in rows) > len(rows):
        sentences = table_sentences(lines, name, "\t")
    elif any(" @@" in row for row in rows):
        raise SegkitError(
            f"{name} has morphs with @@, but no tab before them. Put one after each word."
        )
    else:
        sentences = _marked_sentences(lines, name, join)
    if not any(sentences):
        raise SegkitError(f"{name} has no words. Give {_FORMATS}.")
    return sentences


def is_conllu(lines: Sequence[str]) -> bool:
    """For cleaned lines, whose tabs have become spaces."""
    rows = [line.split() for line in lines[:_FIRST_ROWS] if line and line[0] != "#"]
    numbered = [row for row in rows if len(row) >= 10 and _ID.fullmatch(row[0]) and "_" in row]
    return len(rows) > 1 and numbered == rows


def _marked_sentences(lines: Sequence[str], name: str, join: Join | None) -> list[list[GoldWord]]:
    word_of = cache(partial(_marked_word, join=join))
    plain = (_PRINTED_MARKS.sub("", clean_line(line)) for line in lines)
    sentences = [list(map(word_of, _marked_groups(line.split()))) for line in plain]
    words = list(chain.from_iterable(sentences))
    is_uncut = all(len(word.parts) == 1 for word in words)
    if words and is_uncut and not is_mostly(UNSPACED_SCRIPTS, lines):
        raise SegkitError(
            f"No word in {name} has parts. Give {_FORMATS}. In a list, write each word, "
            "a tab and its morphs."
        )
    return list(filter(None, sentences))


def treebank_sentences(lines: Sequence[str], name: str) -> list[TreebankSentence]:
    """There are none unless the lines are CoNLL-U."""
    rows = _first_rows(lines)
    if column_separator(rows) or not any(map(_CONLLU_ROW.match, rows[:2])):
        return []
    return list(_conllu_sentences(lines, name))


def _first_rows(lines: Sequence[str]) -> list[str]:
    return list(islice((line for line in lines if line.strip() and line[0] != "#"), _FIRST_ROWS))


def _conllu_sentences(lines: Sequence[str], name: str) -> Iterator[TreebankSentence]:
    for filled, block in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        kept = [row for row in block if filled and not row[1].startswith(("#", "ID\t", "id\t"))]
        rows = [_row(line, name, number) for number, line in kept]
        if numbered := list(_conllu_words(rows, name)):
            cells = {number: line.split("\t") for number, line in kept}
            yield TreebankSentence(
                [word for _, word in numbered],
                [
                    cells[number][1] if len(cells[number]) > 1 else word.form
                    for number, word in numbered
                ],
                ["SpaceAfter=No" not in cells[number][-1] for number, _ in numbered],
            )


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


def _conllu_words(
    rows: Sequence[tuple[int, Any, GoldPart]], name: str
) -> Iterator[tuple[int, GoldWord]]:
    """Gather the parts of each multi-word token (ID 3-4), and drop empty nodes (ID 3.1)."""
    remaining = (row for row in rows if isinstance(row[1], int) or row[1][1] == "-")
    for number, identifier, word in remaining:
        if isinstance(identifier, int):
            yield number, GoldWord(word.form, (word,))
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
        yield number, GoldWord(word.form, tuple(part[2] for part in parts))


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
    parts = (GoldPart(form.replace(OWN_PLUS, "+")) for form in forms)
    return GoldWord("".join(written).replace(OWN_PLUS, "+"), tuple(parts))
