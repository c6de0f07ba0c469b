"""Splits finished text into the pieces that the combiner votes on.

Unlike the tokenizer, the split loses nothing: a piece keeps its case, its kind of quotation mark
and the space before it. The combiner sees folded pieces, so that it meets `“The` in `"the`.
"""

import functools
import re
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import regex

from segkit.segmentation.pipeline import Preprocessor
from segkit.text.memo import Memo
from segkit.text.pieces import JOINED_PIECE, SPACED_LETTER
from segkit.text.protected import MAY_BE_PROTECTED, PROTECTED
from segkit.text.reader import clean_line
from segkit.text.scripts import has_unspaced

_PLAIN_MARKS = str.maketrans("“”„«»‘’‚–—\u00a0\u202f", '"""""\'\'\'--  ')
_KEPT_SPACES = "\u00a0\u202f\u2009\u3000"
_AROUND_KEPT_SPACES = re.compile(rf"\s*([{_KEPT_SPACES}])\s*")
_NUMERALS = "〇零一二两三四五六七八九十百千万亿億兆"
_LETTER = SPACED_LETTER.pattern.removeprefix("(?V1)")
_SPACED_NUMBER = rf"\d{{1,3}}(?:[ \u00a0\u202f]\d{{3}})+(?:[.,]\d+)?(?!{_LETTER})"
_WHOLE = rf"#{_LETTER}+|{_SPACED_NUMBER}|[{_NUMERALS}]{{2,}}"
_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_RUN = rf"(?:(?![{_NUMERALS}]{{2}}){_CJK}\p{{M}}*)+"
_PLAIN = JOINED_PIECE.pattern.removeprefix("(?V1) ?")
_PIECE, _PIECE_OR_PROTECTED = (
    regex.compile(rf"(?V1)\s?(?:{protected}{_WHOLE}|{_RUN}|{_PLAIN})")
    for protected in ("", PROTECTED.pattern.replace("(?V1)(", "(?:", 1) + "|")
)
_SPANS_CHUNKS = re.compile(rf"[<{{{_KEPT_SPACES}]|\d \d")
_IS_RUN, _KANA = regex.compile(rf"\s?{_RUN}"), regex.compile(r"\p{Hiragana}")
_LEAST_KANA = 0.05
"""The share of hiragana from which runs of ideographs are taken for Japanese."""

plain_form = Memo(lambda piece: piece.lstrip().lower().translate(_PLAIN_MARKS)).__getitem__


def tidy(line: str) -> str:
    """The line as the reader cleans it, but with its no-break spaces and their like."""
    if line.isprintable():
        return clean_line(line)
    parts = _AROUND_KEPT_SPACES.split(line.strip())
    parts[::2] = map(clean_line, parts[::2])
    return "".join(parts).strip()


def _find_pieces(text: str) -> list[str]:
    return (_PIECE_OR_PROTECTED if MAY_BE_PROTECTED.search(text) else _PIECE).findall(" " + text)


_split_chunk = Memo(_find_pieces).__getitem__


def split_lines(lines: Sequence[str]) -> list[list[str]]:
    """For each line, pieces that join to it with a space before it."""
    split = [
        _find_pieces(line)
        if _SPANS_CHUNKS.search(line)
        else [piece for chunk in line.split() for piece in _split_chunk(chunk)]
        for line in lines
    ]
    unspaced = [pieces for line, pieces in zip(lines, split, strict=True) if has_unspaced(line)]
    words = _words_of_runs(list(filter(_IS_RUN.fullmatch, dict.fromkeys(chain(*unspaced)))))
    for pieces in unspaced:
        pieces[:] = [word for piece in pieces for word in words.get(piece) or [piece]]
    return split


def _words_of_runs(runs: list[str]) -> dict[str, list[str]]:
    """Chinese and Japanese are cut by the bundled models."""
    if not runs:
        return {}
    text = "".join(runs)
    splitter = _splitter("ja" if len(_KANA.findall(text)) > _LEAST_KANA * len(text) else "zh")
    words = {}
    for run, [tokens] in zip(runs, splitter.segment([[run.lstrip()] for run in runs]), strict=True):
        ends = accumulate(map(len, tokens[:-1]), initial=len(run) - len(run.lstrip()))
        cuts = [0, *list(ends)[1:], len(run)]
        words[run] = [run[start:end] for start, end in pairwise(cuts) if start < end]
    return words


@functools.cache
def _splitter(lang: str) -> Preprocessor:
    return Preprocessor("crf", lang)
