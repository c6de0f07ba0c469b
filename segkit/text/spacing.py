"""From words back to a line: where spaces stand by default, and the exceptions of one line."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat

import regex

from segkit.text.memo import Memo
from segkit.text.protected import unescape
from segkit.text.scripts import UNSPACED_LANGUAGES, UNSPACED_SCRIPTS

Exceptions = Mapping[int, bool]
"""For the words before which the default is wrong, whether a space stands there."""

FREE_HYPHEN = "\u2010"
"""A hyphen between spaces. A plain one is the joint of `well - known`."""
ELIDING = frozenset({"fr", "it", "ca"})
STOPS = r"\p{Terminal_Punctuation}…%٪"
CLITIC = r"['’](?i:s|t|m|re|ve|ll|d)\b"
UNSPACED_SIGN = regex.compile(rf"[{UNSPACED_SCRIPTS}ー\u3001-\u303f！-｠]")

_LONGEST_QUOTATION = 200
_REVERSED_GUILLEMETS = frozenset({"hr", "de", "sl", "da", "sr", "bs", "cs", "sk", "hu"})
_CLOSERS = {
    '"': '"', "'": "'", "„": "“”", "‚": "‘’", "“": "”", "”": "“", "‘": "’", "«": "»", "»": "«"
}  # fmt: skip
_QUOTES = frozenset(_CLOSERS) | {"’"}
_JOINTS = frozenset("-/\u05be")  # The last is Hebrew's hyphen.
_CLOSING = regex.compile(rf"(?:[{STOPS}\p{{Pe}}]\p{{M}}*)+|{CLITIC}|</[a-z][\w:.-]*>")
_OPENING = regex.compile(r"[\p{Ps}¿¡#]|<(?!s>|unk>|br>)[a-z][^<>]*(?<!/)>")
_CURRENCY = regex.compile(r"\p{Sc}")


@dataclass(frozen=True, eq=False)
class _Kind:
    """How a word meets its neighbours. Words of one kind share one object, from `_kind`."""

    attaches_left: bool = False
    attaches_right: bool = False
    starts_unspaced: bool = False
    ends_unspaced: bool = False
    is_number: bool = False
    precedes_number: bool = False


_kind = functools.cache(_Kind)
_WORD, _NUMBER = _kind(), _kind(is_number=True)
_OPENING_QUOTE, _CLOSING_QUOTE = _kind(attaches_right=True), _kind(attaches_left=True)


def detokenize(
    words: Sequence[str], lang: str | None = None, exceptions: Exceptions | None = None
) -> str:
    spaces = default_spaces(words, lang)
    for position, has_space in (exceptions or {}).items():
        spaces[position] = has_space
    pieces = [
        " " + word if has_space else word for word, has_space in zip(words, spaces, strict=True)
    ]
    return unescape("".join(pieces).replace(FREE_HYPHEN, "-"))


def default_spaces(words: Sequence[str], lang: str | None) -> list[bool]:
    """Whether a space comes before each word, if punctuation is attached as usual and no space
    stands inside text of an unspaced script."""
    kinds = list(map(_kinds(lang), words))
    open_quotes: list[str] = []
    for position in compress(count(), map(_QUOTES.__contains__, words)):
        opens = _opens_quote(words, position, open_quotes, lang)
        kinds[position] = _OPENING_QUOTE if opens else _CLOSING_QUOTE
    before = [_OPENING_QUOTE, *kinds]  # Nothing stands before the first word.
    return list(map(_has_space, before, kinds, repeat(lang in UNSPACED_LANGUAGES)))


@functools.cache
def _has_space(left: _Kind, right: _Kind, in_unspaced_language: bool) -> bool:
    if left.attaches_right or right.attaches_left or (left.precedes_number and right.is_number):
        return False
    if in_unspaced_language:
        return not (left.ends_unspaced or right.starts_unspaced)
    return not (left.ends_unspaced and right.starts_unspaced)


def is_spaced_by_default(words: Sequence[str], lang: str | None) -> bool:
    """Whether the words of one chunk get no space inside and one on each side, in any line."""
    if not _QUOTES.isdisjoint(words) or _CURRENCY.fullmatch(words[-1]):
        return False
    if UNSPACED_SIGN.search("".join(words)):
        return False
    wanted = [False, True, *[False] * (len(words) - 1), True]
    return default_spaces(["a", *words, "a"], lang) == wanted


@functools.lru_cache(maxsize=8)
def _kinds(lang: str | None) -> Callable[[str], _Kind]:
    is_english = lang in ("en", None)

    def kind_of(word: str) -> _Kind:
        if is_spaced_word(word):
            return _NUMBER if word[0].isdigit() else _WORD
        is_dash = word.startswith("—") and (is_english or lang in UNSPACED_LANGUAGES)
        joint = word in _JOINTS or is_dash
        closing = bool(_CLOSING.fullmatch(word)) and not (lang == "fr" and word in "?!:;%")
        opening = bool(_OPENING.fullmatch(word)) or (lang in ELIDING and word[-1:] in "'’")
        return _kind(
            attaches_left=joint or closing,
            attaches_right=joint or opening,
            starts_unspaced=bool(UNSPACED_SIGN.match(word)),
            ends_unspaced=bool(UNSPACED_SIGN.match(word[-1:])),
            is_number=word[:1].isdigit(),
            precedes_number=is_english and bool(_CURRENCY.fullmatch(word)),
        )

    return Memo(kind_of).__getitem__


def is_spaced_word(text: str) -> bool:
    """A quick test for letters and digits of the scripts before Thai, which all use spaces."""
    return text.isalnum() and max(text) < "\u0e00"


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
    if not rest or _CLOSING.fullmatch(rest[0]) or rest[0] == FREE_HYPHEN:
        return False
    has_partner, capital_follows = rest.count(mark) % 2 == 1, rest[0][0].isupper()
    if before in ".!?":
        return has_partner and capital_follows
    if before == ",":
        return capital_follows or has_partner
    return before == ":" or mark == '"' or has_partner
