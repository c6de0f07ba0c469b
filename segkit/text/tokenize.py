"""Lines to words, for any language, with all that is needed to put the spaces back.

Punctuation is split off. Other signs, such as + | < &, count as letters, so `C++` stays whole.
"""

import functools
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import regex

from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo
from segkit.text.normalize import normalize, target_folding, without_invisible
from segkit.text.protected import MAY_BE_PROTECTED, NEEDS_ESCAPING, PROTECTED, escape
from segkit.text.scripts import UNSPACED_LANGUAGES
from segkit.text.spacing import (
    CLITIC,
    ELIDING,
    FREE_HYPHEN,
    STOPS,
    is_spaced_by_default,
    is_spaced_word,
)

_PUNCTUATION = STOPS + r"""\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Sc}"'¿¡/#"""
_ASCII = r"[!#$%&*+/0-9<=>@A-Z\\^_a-z|~]"
_INSIDE_WORD = (
    r"(?<=\d)[.,:–/](?=\d)",
    rf"(?<={_ASCII})[.:?%$]+(?={_ASCII})",
    r'(?<=\p{Hebrew})"(?=\p{Hebrew}{1,3}(?![\w"]))',  # It marks an acronym.
)
_FOREIGN_RUN = re.compile("[^\u3001-\u303fぁ-ゖァ-ヺー\u4e00-\u9fa5！-｠]{2,}")
_SUFFIX = regex.compile(r"['’]\p{Ll}++(?![\w'’])")
"""After a link or its like, as in `example.org's`."""
_COMMON_STOPS = frozenset(".,،؟")


class _Unusual(tuple[str, ...]):
    """The words of a chunk for which the default spacing may be wrong."""


class Tokenizer:
    """`letters` are signs that belong to a word wherever they touch one."""

    def __init__(self, lang: str | None, letters: str) -> None:
        self.lang, self.letters = lang, letters
        self._find_words = _word_pattern(lang, letters).findall
        self._words_of = Memo(self._split).__getitem__
        self._judged_words_of = Memo(self._split_and_judge).__getitem__

    def words(self, line: str) -> list[str]:
        """The normalized words and punctuation of a line, in their own case."""
        return list(chain.from_iterable(map(self._words_of, chunks_of(line))))

    def words_and_spaces(self, line: str) -> tuple[list[str], list[bool] | None]:
        """Also whether a space stands before each word; None where that is sure to be as usual."""
        if self.lang in UNSPACED_LANGUAGES:
            split = list(map(self._words_of, chunks_of(line)))
            is_usual = _is_plainly_unspaced(line)
        else:
            split = list(map(self._judged_words_of, chunks_of(line)))
            is_usual = _Unusual not in map(type, split)
        words = list(chain.from_iterable(split))
        if is_usual or not words:
            return words, None
        spaces = [False] * len(words)
        for start in accumulate(map(len, list(filter(None, split))[:-1])):
            spaces[start] = True
        return words, spaces

    def _split(self, chunk: str) -> Sequence[str]:
        """A chunk is the text between two spaces."""
        if chunk.isalnum():
            return (normalize(chunk),)
        if self._is_word_and_stop(chunk):
            return normalize(chunk[:-1]), chunk[-1]
        if chunk == "-":
            return (FREE_HYPHEN,)
        chunk = normalize(without_invisible(chunk)).replace(FREE_HYPHEN, "-")
        if not MAY_BE_PROTECTED.search(chunk):
            return tuple(self._find_words(chunk))
        words: list[str] = []
        for place, part in enumerate(PROTECTED.split(chunk)):
            if place % 2:
                words.append(part)
            elif place and (suffix := _SUFFIX.match(part)):
                words += [suffix[0], *self._find_words(part[suffix.end() :])]
            else:
                words += self._find_words(part)
        return tuple(words)

    def _split_and_judge(self, chunk: str) -> Sequence[str]:
        words = self._split(chunk)
        is_usual = (
            not words
            or (is_spaced_word(words[0]) and (len(words) == 1 or self._is_word_and_stop(chunk)))
            or is_spaced_by_default(words, self.lang)
        )
        return words if is_usual else _Unusual(words)

    def _is_word_and_stop(self, chunk: str) -> bool:
        return chunk[-1] in _COMMON_STOPS and chunk[:-1].isalnum() and chunk[-1] not in self.letters


def _is_plainly_unspaced(line: str) -> bool:
    """Whether no token can end between two characters that are foreign to Chinese and Japanese."""
    foreign = _FOREIGN_RUN.findall(line)
    return " " not in line and all(run.isascii() and run.isalnum() for run in foreign)


@functools.lru_cache(maxsize=8)
def tokenizer(lang: str | None, letters: str = "") -> Tokenizer:
    """A shared one, which knows the chunks that it has split before."""
    return Tokenizer(lang, letters)


def chunks_of(line: str) -> list[str]:
    """The line split at its spaces, but for those inside a tag."""
    return (escape(line) if NEEDS_ESCAPING.search(line) else line).split()


@collecting_seldom()
def plain_tokens(
    lines: Iterable[str], lang: str | None, tokenized: bool, letters: str
) -> list[list[str]]:
    """A target side's words without spacing marks, for the commands that take no segmenter."""
    if tokenized:
        return [line.split() for line in lines]
    words_of, fold = tokenizer(lang, letters).words, target_folding(lang)
    return [list(map(fold, words_of(line))) for line in lines]


def _word_pattern(lang: str | None, letters: str) -> regex.Pattern[str]:
    letter = rf"[^\s{_PUNCTUATION}]"
    run = f"{letter}+"
    if letters:
        sign = f"[{regex.escape(letters, special_only=False)}]"
        run = f"{sign}*{letter}(?:{letter}|{sign})*"
    apostrophe = rf"(?!{CLITIC})['’]" if lang in ("en", None) else "['’]"
    inside = "|".join([*_INSIDE_WORD, rf"{apostrophe}(?=\p{{L}})"])
    word = rf"(?:#(?=\d))?{run}(?:(?:{inside}){run})*(?:#(?!\w))?"
    patterns = [
        rf"(?<=\w){CLITIC}",
        *([r"\p{L}+['’](?=\p{L})"] if lang in ELIDING else []),
        rf"(?:(?<!{letter}|[-\p{{Pe}}.])-+|^\.+)?{word}(?:-$)?",
        r"\.{2,}|-{2,}|—+|/{2,}|#{2,}|\S\p{M}*",
    ]
    return regex.compile("|".join(patterns))


def seam_pattern(lang: str | None, letters: str) -> str:
    """Matches the empty places where two words touch, for a library that cannot find the words.

    It follows `_word_pattern` as far as looking one or two characters around can.
    """
    own = f"(?![{regex.escape(letters, special_only=False)}])" if letters else ""
    sign, letter = f"{own}[{_PUNCTUATION}]", rf"[^\s{_PUNCTUATION}]"
    is_english = lang in ("en", None)
    apostrophe = rf"(?!{CLITIC})['’]" if is_english else "['’]"
    inside = [
        (r"\d", "[.,:–/]", r"\d"),
        (_ASCII, "[.:?%$]", _ASCII),
        (r"\p{Hebrew}", '"', r'\p{Hebrew}{1,3}(?![\w"])'),
    ]
    kept = [
        f"(?<={before}){mark}{after}|(?<={before}{mark}){after}" for before, mark, after in inside
    ]
    kept.append(rf"(?<={letter}){apostrophe}\p{{L}}")
    if lang not in ELIDING:
        kept.append(rf"(?<={letter}['’])\p{{L}}")
    kept += [rf"(?<={run}){run}" for run in (r"\.", "-", "—", "/", "#")]
    kept += [rf"(?<=\s[-.]){letter}", rf"(?<={letter})-(?!\S)", r"(?<=#)\d", r"\p{M}"]
    seam = rf"(?<=\S)(?={sign})|(?<=[{_PUNCTUATION}])(?=\S)"
    if letters:
        kept.append(rf"(?<=[{regex.escape(letters, special_only=False)}]){letter}")
    return rf"(?:{seam})(?!{'|'.join(kept)})"
