"""Gold annotation as a table: on each line a word or a sentence, and beside it its morphs."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from segkit.errors import SegkitError
from segkit.segmentation.contract import GoldPart, GoldWord
from segkit.text.reader import clean_line

_CONTINUES = " @@"
"""SIGMORPHON's sign before each morph but the first of a word."""
_SEPARATORS = ("|", "+", "-", "/", "·", "=", "_", "~", ":", ",", ".", " ")
_LABELLED = re.compile(r"(?:\\:|[^\s:])+:\S+(?:,? (?:\\:|[^\s:])+:\S+)*")
"""Morpho Challenge's `morph:label morph:label, another analysis`."""
_WORD_HEADINGS = {"word", "form", "token", "surface"}
_MORPH_HEADINGS = {"segmentation", "segments", "segmented", "morphs", "morphemes", "analysis"}
_LEAST_SHARE = 0.2
"""Of the analyses that differ from their word, so many must be the word with separators."""
_MOST_DISTINCT = 0.7
_STOPS, _LONGEST_SENTENCE = frozenset(".!?؟।。"), 100


class AmbiguousWord(GoldWord):
    """Its `parts` are the first of several right analyses."""

    analyses: list[tuple[GoldPart, ...]]


class _Row(NamedTuple):
    written: str
    analysis: str


def column_separator(lines: Sequence[str]) -> str | None:
    """What stands after the word, if a heading or most lines show a word and then its morphs."""
    for separator in ("\t", ",", ";", " "):
        rows = [line.strip().partition(separator) for line in lines]
        spelled = sum(bool(rest) and _letters(word) == _letters(rest) for word, _, rest in rows)
        if 2 * spelled > len(rows) or (
            lines and separator != " " and _headed_columns(lines[0].split(separator))
        ):
            return separator
    return None


def _headed_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    """Those of the words and of their morphs."""
    headings = [cell.strip().lower() for cell in cells]
    words = [column for column, heading in enumerate(headings) if heading in _WORD_HEADINGS]
    morphs = [column for column, heading in enumerate(headings) if heading in _MORPH_HEADINGS]
    return (words[0], morphs[0]) if words and morphs else None


def table_sentences(lines: Sequence[str], name: str, separator: str) -> list[list[GoldWord]]:
    """`separator` stands between the columns. In a list, each word is a sentence."""
    rows = _rows(lines, name, separator)
    if any(_CONTINUES in row.analysis for row in rows):
        return list(map(_continued_words, rows))
    if all(_LABELLED.fullmatch(row.analysis) for row in rows):
        return [[_labelled_word(row)] for row in rows]
    split = _splitter(rows, name)
    return _in_sentences([_word(row.written, split(row)) for row in rows])


def _in_sentences(words: list[GoldWord]) -> list[list[GoldWord]]:
    """A table in which many words come again is running text, and its stops end sentences."""
    if len({word.form for word in words}) > _MOST_DISTINCT * len(words):
        return [[word] for word in words]
    sentences: list[list[GoldWord]] = [[]]
    for word in words:
        sentences[-1].append(word)
        if word.form in _STOPS or len(sentences[-1]) == _LONGEST_SENTENCE:
            sentences.append([])
    return list(filter(None, sentences))


def _rows(lines: Sequence[str], name: str, separator: str) -> list[_Row]:
    numbered = [
        (number, _cells(line, separator))
        for number, line in enumerate(lines, 1)
        if line.strip() and not (line.startswith("#") and "\t" not in line)
    ]
    headed = _headed_columns(numbered[0][1])
    written, analysis = headed or (0, 1)
    if headed:
        del numbered[0]
    for number, cells in numbered:
        if len(cells) <= max(written, analysis) or not (cells[written] and cells[analysis]):
            raise SegkitError(
                f"{name}, line {number}: this row lacks a word or its morphs. Write the word, a "
                "tab and the morphs, also where the word is a single morph."
            )
    return [_Row(cells[written], cells[analysis]) for _, cells in numbered]


def _cells(line: str, separator: str) -> list[str]:
    """Where a space ends the word, further spaces belong to its morphs."""
    cells = line.split(None, 1) if separator == " " else line.split(separator)
    return list(map(clean_line, cells))


def _word(written: str, morphs: Sequence[str]) -> GoldWord:
    form = written.replace(" ", "")
    parts = [part for morph in morphs for part in morph.split()]
    return GoldWord(form, tuple(map(GoldPart, parts or [form])))


def _continued_words(row: _Row) -> list[GoldWord]:
    words = row.written.split()
    analyses = [group.split("\t") for group in row.analysis.replace(_CONTINUES, "\t").split(" ")]
    if len(words) == len(analyses):
        return list(map(_word, words, analyses))
    return [_word(row.written, [morph for morphs in analyses for morph in morphs])]


def _labelled_word(row: _Row) -> GoldWord:
    analyses = []
    for analysis in row.analysis.split(", "):
        morphs = (re.split(r"(?<!\\):", pair)[0].replace("\\:", ":") for pair in analysis.split())
        analyses.append(_word(row.written, [morph for morph in morphs if morph != "~"]))
    word = AmbiguousWord(*analyses[0])
    word.analyses = [one.parts for one in analyses]
    return word


def _splitter(rows: Sequence[_Row], name: str) -> Callable[[_Row], list[str]]:
    """The separator is the one whose removal most often leaves the word."""
    cut = [row for row in rows if row.analysis != row.written]

    def fitting(separator: str) -> int:
        spelled = (row.analysis.replace(separator, "").replace(" ", "") for row in cut)
        own = (separator in row.analysis for row in cut)
        return sum(
            has and word == row.written for has, word, row in zip(own, spelled, cut, strict=True)
        )

    separator = max(_SEPARATORS, key=fitting)
    if fitting(separator) < _LEAST_SHARE * len(cut):
        raise SegkitError(
            f"In {name}, {cut[0].analysis!r} does not look like the morphs of {cut[0].written!r}. "
            "Put each word first, then a tab, then its morphs as in: un @@happy @@ness"
        )
    return lambda row: (
        [row.written] if row.analysis == row.written else row.analysis.split(separator)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
