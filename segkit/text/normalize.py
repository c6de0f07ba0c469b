"""Levels of spelling: `normalize` for all words, and two coarser ones for the engine."""

import functools
import re
import unicodedata
from collections.abc import Callable

from segkit.text.memo import Memo
from segkit.text.protected import is_protected

ZERO_WIDTH_SPACE = "\u200b"
# Thai, Lao, Tibetan, Myanmar and Khmer, in which a zero-width space separates words.
_WORDS_WITHOUT_SPACES = re.compile("[\u0e00-\u109f\u1780-\u17ff]")
# Soft hyphen, word joiner, and the marks that set the direction of writing.
_INVISIBLE = re.compile("[\xad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Shaped letters and ligatures, without the signs that stand for whole phrases.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufb06\ufb50-\ufdf9\ufe70-\ufefc]+")
# Short vowels, shadda, sukun, Quranic signs and tatweel.
_ARABIC_MARKS = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8]")
# Latin, Cyrillic, Arabic and Han letters and their usual punctuation, which never change.
_PLAIN = re.compile(
    "[\0-\xac\xae-\u02ff\u0400-\u0482\u060c\u061f\u0621-\u063f\u0641-\u064a\u2010-\u2027"
    "\u3001-\u3011\u4e00-\u9fff\uff01-\uff5e]*"
)
_NUMERALS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "01234567890123456789.,")
_FOLDED = str.maketrans("أإآىیک", "اااييك") | _NUMERALS
DOTLESS_LANGUAGES = frozenset({"tr", "az", "crh", "gag"})
"""In these, the capital of i is İ, and I is that of ı."""


def without_invisible(text: str) -> str:
    if ZERO_WIDTH_SPACE in text and not _WORDS_WITHOUT_SPACES.search(text):
        text = text.replace(ZERO_WIDTH_SPACE, "")
    return _INVISIBLE.sub("", text)


def normalize(word: str) -> str:
    """The word in plain letters: no Arabic vowel marks, tatweel, shaped forms or direction marks.

    A word that has nothing else stays as it is, so the result is never empty.
    """
    if _PLAIN.fullmatch(word):
        return word
    word = word.replace("ٱ", "ا")  # Wasla is a reading aid, as vowel marks are.
    plain = _PRESENTATION_FORMS.sub(_plain_letters, without_invisible(word))
    return _ARABIC_MARKS.sub("", unicodedata.normalize("NFC", plain)) or word


def _plain_letters(forms: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", forms[0]).replace(" ", "").replace("ٱ", "ا")


def lower(text: str, lang: str | None = None) -> str:
    """The text in lower case, by the rules of the language."""
    if lang in DOTLESS_LANGUAGES:
        text = text.replace("İ", "i").replace("I", "ı")
    return text.lower()


def capitalized(word: str, lang: str | None) -> str:
    """The word with a capital first letter, by the rules of the language."""
    first = "İ" if word[0] == "i" and lang in DOTLESS_LANGUAGES else word[0].title()
    return first + word[1:]


def caseless(token: str) -> str:
    """What is left of a folded token where capitals hide a difference: ß, final sigma, and the
    dot of an i. Zero-width spaces go too."""
    return token.casefold().replace("ı", "i").replace("i\u0307", "i").replace(ZERO_WIDTH_SPACE, "")


def with_ascii_numerals(token: str) -> str:
    return token.translate(_NUMERALS)


@functools.lru_cache(maxsize=8)
def target_folding(lang: str | None) -> Callable[[str], str]:
    """To lower case, with one form of apostrophe. The truecaser undoes it. No length changes."""

    def fold_case(token: str) -> str:
        if is_protected(token):
            return token
        return lower(token.replace("İ", "i"), lang).replace("’", "'")

    return Memo(fold_case).__getitem__


@functools.lru_cache(maxsize=8)
def source_folding(lang: str | None) -> Callable[[str], str]:
    """Also to one form of alef, of final ya and of each digit."""
    fold_case = target_folding(lang)

    def fold_letters(token: str) -> str:
        return token if is_protected(token) else fold_case(token).translate(_FOLDED)

    return Memo(fold_letters).__getitem__


def fold(token: str, lang: str | None = None) -> str:
    """The token as the engine sees it on its source side."""
    return source_folding(lang)(token)
