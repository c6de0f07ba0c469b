"""Levels of spelling: `normalize` for all words, and two coarser ones for the engine."""

import re
import unicodedata

from segkit.text.memo import Memo

# Soft hyphen, zero-width space, word joiner, and the marks that set the direction of writing.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Shaped letters and ligatures, without the signs that stand for whole phrases.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufb06\ufb50-\ufdf9\ufe70-\ufefc]+")
# Short vowels, shadda, sukun, Quranic signs and tatweel.
_ARABIC_MARKS = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8]")
# Latin, Cyrillic, Arabic and Han letters and their usual punctuation, which never change.
_PLAIN = re.compile(
    "[\0-\xac\xae-\u02ff\u0400-\u0482\u060c\u061f\u0621-\u063f\u0641-\u064a\u2010-\u2027"
    "\u3001-\u3011\u4e00-\u9fff\uff01-\uff5e]*"
)
_FOLDED = str.maketrans("أإآىیک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "اااييك01234567890123456789")


def without_invisible(text: str) -> str:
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


fold_case = Memo(lambda token: token.lower().replace("’", "'")).__getitem__
"""A target token: in lower case, with one form of apostrophe. The truecaser undoes it."""

fold = Memo(lambda token: fold_case(token).translate(_FOLDED)).__getitem__
"""A source token: also with one form of alef, of final ya and of each digit."""
