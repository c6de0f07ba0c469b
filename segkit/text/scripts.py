"""What a text's script tells where no language or segmenter is at hand."""

import math
import re
from collections.abc import Collection, Sequence

import regex

UNSPACED_LANGUAGES = frozenset({"zh", "ja", "yue"})
"""They have no space even beside a word of another script."""
_IDEOGRAPHIC = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}"
_SPELLED = (
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Tai_Le}\p{New_Tai_Lue}\p{Tai_Tham}\p{Tai_Viet}\p{Javanese}\p{Balinese}"
)
UNSPACED_SCRIPTS = _IDEOGRAPHIC + _SPELLED
_IDEOGRAPH, _SPELLED_LETTER = (
    regex.compile(f"[{_IDEOGRAPHIC}]"),
    regex.compile(rf"(?V1)[[{_SPELLED}]&&\p{{L}}]"),
)
_IDEOGRAPHS_PER_WORD, _LETTERS_PER_WORD = 2, 4

_LETTER = regex.compile(r"\p{L}")
UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
_FROM_THAI_ON = re.compile("[\u0e00-\u1dff\u2e80-\U0010ffff]")
"""Holds all of UNSPACED, and is much quicker to look for."""
_MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}
"""ISO 15924's codes for what Unicode counts as another script, or as several."""
_OWN_SCRIPTS = {"ar": r"\p{Arabic}", "zh": r"\p{Han}", "ja": _IDEOGRAPHIC}
_LEAST_LETTERS = 100
_STRAY_SHARE = 0.05


def _sample(lines: Sequence[str]) -> str:
    return "".join(lines[:: len(lines) // 200 + 1])


def lacks_scripts(lines: Sequence[str], scripts: Collection[str]) -> bool:
    """Whether no more than a few stray letters are in these scripts, given by ISO 15924 codes."""
    names = [name for script in scripts for name in _MIXED_SCRIPTS.get(script, script).split()]
    try:
        own = regex.compile("|".join(rf"\p{{Script={name}}}" for name in names))
    except regex.error:  # Unicode has no script of that name.
        return False
    letters = "".join(_LETTER.findall(_sample(lines)))
    if not names or len(letters) < _LEAST_LETTERS:
        return False
    return len(own.findall(letters)) < _STRAY_SHARE * len(letters)


def is_mostly(scripts: str, lines: Sequence[str]) -> bool:
    """Whether most letters in a sample of the lines fall in the character class `scripts`."""
    sample = _sample(lines)
    return 2 * len(regex.findall(f"[{scripts}]", sample)) > len(_LETTER.findall(sample))


def language_by_script(lines: Sequence[str]) -> str | None:
    """A guess for a text of which no language is given: Arabic, Chinese, Japanese or none."""
    return next((lang for lang, own in _OWN_SCRIPTS.items() if is_mostly(own, lines)), None)


def direction(lines: Sequence[str]) -> str:
    """The HTML direction. A whole text decides, as a line may start with an untranslated word."""
    return "rtl" if is_mostly(r"\p{Bidi_Class=R}\p{Bidi_Class=AL}", lines) else "ltr"


def has_unspaced(text: str) -> bool:
    return bool(_FROM_THAI_ON.search(text) and UNSPACED.search(text))


def word_count(tokens: Sequence[str]) -> int:
    """The tokens, where one in a script without spaces counts as the words that it may hold."""
    if not _FROM_THAI_ON.search("".join(tokens)):
        return len(tokens)
    return sum(max(1, math.ceil(_words_in(token))) for token in tokens)


def _words_in(token: str) -> float:
    ideographs, letters = len(_IDEOGRAPH.findall(token)), len(_SPELLED_LETTER.findall(token))
    return ideographs / _IDEOGRAPHS_PER_WORD + letters / _LETTERS_PER_WORD
