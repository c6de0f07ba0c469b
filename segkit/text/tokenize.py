"""Lines to words and back, for any language.

Only punctuation that `detokenize` can put back is split off. Other signs, such as + | / < &, count
as letters, so `C++`, paths and markup stay whole.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import regex

from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo
from segkit.text.normalize import fold_case, normalize, without_invisible

UNSPACED_LANGUAGES = frozenset({"zh", "ja", "yue"})
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_FREE_HYPHEN = "\u2010"  # A hyphen between spaces; a plain one is the joint of `well - known`.
_LONGEST_QUOTATION = 200
_ELIDING = frozenset({"fr", "it", "ca"})
_REVERSED_GUILLEMETS = frozenset({"hr", "de", "sl", "da", "sr", "bs", "cs", "sk", "hu"})
_CLOSERS = {
    '"': '"', "'": "'", "„": "“”", "‚": "‘’", "“": "”", "”": "“", "‘": "’", "«": "»", "»": "«"
}  # fmt: skip

_STOPS = r"\p{Terminal_Punctuation}…%٪"
_PUNCTUATION = _STOPS + r"""\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Sc}"'¿¡"""
_LETTER = rf"[^\s{_PUNCTUATION}]"
_ASCII = r"[!#$%&*+/0-9<=>@A-Z\\^_a-z|~]"
_CLITIC = r"['’](?i:s|t|m|re|ve|ll|d)\b"
_INSIDE_WORD = rf"(?<=\d)[.,:–](?=\d)|(?<={_ASCII})[.:?%$]+(?={_ASCII})"

_UNSPACED = regex.compile(rf"[{UNSPACED_SCRIPTS}ー\u3001-\u303f！-｠]")
_CLOSING = regex.compile(rf"(?:[{_STOPS}\p{{Pe}}]\p{{M}}*)+|{_CLITIC}")
_OPENING = regex.compile(r"[\p{Ps}¿¡]")
_CURRENCY = regex.compile(r"\p{Sc}")


def tokenize(line: str, lang: str | None = None) -> list[str]:
    """The normalized words and punctuation of a line, in their own case."""
    return list(chain.from_iterable(map(_splitter(lang), line.split())))


@collecting_seldom()
def plain_tokens(lines: Iterable[str], lang: str | None, tokenized: bool) -> list[list[str]]:
    """What the `tok` segmenter gives a target side, for the commands that take no segmenter."""
    if tokenized:
        return [line.split() for line in lines]
    return [list(map(fold_case, tokenize(line, lang))) for line in lines]


@functools.lru_cache(maxsize=8)
def _splitter(lang: str | None) -> Callable[[str], Sequence[str]]:
    """Splits the text between two spaces."""
    apostrophe = rf"(?!{_CLITIC})['’]" if lang in ("en", None) else "['’]"
    word = rf"{_LETTER}+(?:(?:{_INSIDE_WORD}|{apostrophe}(?=\p{{L}})){_LETTER}+)*"
    patterns = [
        rf"(?<=\w){_CLITIC}",
        *([r"\p{L}+['’](?=\p{L})"] if lang in _ELIDING else []),
        rf"(?:(?<!{_LETTER}|[-\p{{Pe}}.])-+|^\.+/?)?{word}(?:-$)?",
        r"\.{2,}|-{2,}|—+|\S\p{M}*",
    ]
    find_tokens = regex.compile("|".join(patterns)).findall

    def split(chunk: str) -> Sequence[str]:
        if chunk.isalnum():
            return (normalize(chunk),)
        if chunk == "-":
            return (_FREE_HYPHEN,)
        return tuple(find_tokens(normalize(without_invisible(chunk)).replace(_FREE_HYPHEN, "-")))

    return Memo(split).__getitem__


def detokenize(words: Sequence[str], lang: str | None = None) -> str:
    """The line, with punctuation attached, and no spaces inside text of an unspaced script."""
    pieces: list[str] = []
    open_quotes: list[str] = []
    sides_of = _sides(lang)
    previous, previous_attaches, previous_unspaced = "", True, False
    for position, word in enumerate(words):
        left, right, starts_unspaced, ends_unspaced = sides_of(word)
        if word in "\"'„‚“”‘’«»":
            right = _opens_quote(words, position, open_quotes, lang)
            left = not right
        elif word[:1].isdigit():
            left = bool(_CURRENCY.fullmatch(previous)) and lang in ("en", None)
        if lang in UNSPACED_LANGUAGES:
            left = left or previous_unspaced or starts_unspaced
        if not (left or previous_attaches or (previous_unspaced and starts_unspaced)):
            pieces.append(" ")
        pieces.append(word)
        previous, previous_attaches, previous_unspaced = word, right, ends_unspaced
    return "".join(pieces).replace(_FREE_HYPHEN, "-")


@functools.lru_cache(maxsize=8)
def _sides(lang: str | None) -> Callable[[str], tuple[bool, bool, bool, bool]]:
    """Whether a word attaches to the left and right, and starts and ends in an unspaced script."""

    def sides(word: str) -> tuple[bool, bool, bool, bool]:
        joint = word == "-" or (word.startswith("—") and lang in ("en", None, *UNSPACED_LANGUAGES))
        closing = bool(_CLOSING.fullmatch(word)) and not (lang == "fr" and word in "?!:;%")
        opening = bool(_OPENING.fullmatch(word)) or (lang in _ELIDING and word[-1:] in "'’")
        starts, ends = _UNSPACED.match(word), _UNSPACED.match(word[-1:])
        return joint or closing, joint or opening, bool(starts), bool(ends)

    return Memo(sides).__getitem__


def _opens_quote(
    words: Sequence[str], position: int, open_quotes: list[str], lang: str | None
) -> bool:
    """Whether the quotation mark at `position` opens; keeps the stack `open_quotes` up to date."""
    mark, rest = words[position], words[position + 1 : position + _LONGEST_QUOTATION]
    straight = mark in "\"'"
    if not (straight and words[position - 1] == ":"):
        for depth in reversed(range(len(open_quotes))):
            if mark in _CLOSERS[open_quotes[depth]]:
                del open_quotes[depth:]
                return False
    if straight:
        opens = position == 0 or _straight_quote_opens(words[position - 1], mark, rest)
    elif mark == "”":
        opens = lang == "ar" and "“" in rest
    else:
        opens = mark in ("„‚“‘»" if lang in _REVERSED_GUILLEMETS else "„‚“‘«")
    if opens:
        open_quotes.append(mark)
    return opens


def _straight_quote_opens(before: str, mark: str, rest: Sequence[str]) -> bool:
    """It may also end a quotation from an earlier line or, if single, be an apostrophe."""
    if not rest or _CLOSING.fullmatch(rest[0]) or rest[0] == _FREE_HYPHEN:
        return False
    has_partner, capital_follows = rest.count(mark) % 2 == 1, rest[0][0].isupper()
    if before in ".!?":
        return has_partner and capital_follows
    if before == ",":
        return capital_follows or has_partner
    return before == ":" or mark == '"' or has_partner
