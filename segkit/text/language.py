"""Language codes, from an option or from a file's ending, and each language's scripts.

All that is known of languages comes from the Unicode CLDR, through Babel.
"""

import functools
import re
from pathlib import Path
from typing import Any

from segkit.errors import SegkitError
from segkit.text.paths import COMPRESSION, STRUCTURED, is_path, split_field

_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]+)*", re.IGNORECASE)
_FILE_TYPES = re.compile(rf"(?:\.(?:\d+|txt|{STRUCTURED}|{COMPRESSION}))*$", re.IGNORECASE)
_ENDING = re.compile(r"\.(([a-z]{2,3})(?:[-_]([a-z]{2,4}))?)$", re.IGNORECASE)
_NO_LANGUAGES = {"in", "md", "lc", "tc", "src", "trg", "tgt", "bak", "run", "ori"}
"""Usual endings and names of sides, which are also the codes of languages."""
_SOURCE_NAME = re.compile(r"(?<![a-z])(?:src|source)", re.IGNORECASE)
_TARGET_NAME = re.compile(r"(?<![a-z])(?:ref|hyp|out|sys|tgt|trg|target)", re.IGNORECASE)


def language_of(path: object, given: str | None = None) -> str | None:
    """The `given` language, or else that of a name such as `test.en.1.gz`, as its plain code."""
    code = written_code(path, given)
    return plain_code(code) if code else None


def written_code(path: object, given: str | None = None) -> str | None:
    """As `language_of`, but with the script or region that the user wrote."""
    if given:
        if not _CODE.fullmatch(given):
            raise SegkitError(f"{given!r} is not a language code. Use one such as ar, en or hr.")
        return given
    if not is_path(path):
        return None
    file, field = split_field(path)
    return _code_in_name(f".{field}" if field else _FILE_TYPES.sub("", Path(file).name))


def plain_code(code: str) -> str:
    """The shortest code of the language, without script or region: `de` for `deu` and `de-AT`."""
    lang = _subtags(code)[0]
    if len(lang) == 2 or lang in _NO_LANGUAGES:
        return lang
    return _subtags(_cldr("language_aliases").get(lang, lang))[0]


def is_same_language(first: str, second: str) -> bool:
    return plain_code(first) == plain_code(second)


def likely_script(code: str) -> str | None:
    """The ISO 15924 code of the script that `code` names or implies, such as Hant for `zh-TW`."""
    if named := _named_script(code):
        return named
    lang, likely = plain_code(code), _cldr("likely_subtags")
    regional = "_".join([lang, *(region.upper() for region in _subtags(code)[1:2])])
    full = likely.get(regional) or likely.get(lang)
    return _named_script(full) if full else None


@functools.cache
def possible_scripts(code: str) -> frozenset[str]:
    """All that the language is written in, as far as that is well known. Empty if it is not."""
    from babel.localedata import locale_identifiers

    if named := _named_script(code):
        return frozenset([named])
    lang, locales = plain_code(code), locale_identifiers()
    if lang not in locales or lang in _NO_LANGUAGES:
        return frozenset()
    usual = {
        _named_script(full)
        for short, full in _cldr("likely_subtags").items()
        if full.startswith(f"{lang}_") and not _named_script(short)
    }
    # Any language can be romanized, but a file that is must say so.
    rare = {_named_script(name) for name in locales if name.startswith(f"{lang}_")} - {"Latn"}
    return frozenset(filter(None, usual | rare))


def _subtags(code: str) -> list[str]:
    return code.lower().replace("_", "-").split("-")


def _named_script(code: str) -> str | None:
    scripts = (tag.title() for tag in _subtags(code)[1:] if len(tag) == 4 and tag.isalpha())
    return next(scripts, None)


def _code_in_name(name: str) -> str | None:
    ending = _ENDING.search(name)
    if not ending:
        return None
    code, first, second = ending.groups()
    if len(plain_code(first)) > 2 or first.lower() in _NO_LANGUAGES:
        return code if _named_script(code) else None
    if not second or len(second) == 4 or _is_region(code):
        return code
    # A pair of languages, as in ref.zh-en. Only the rest of the name can tell the side.
    if _SOURCE_NAME.search(name, 0, ending.start()):
        return first
    return second if _TARGET_NAME.search(name, 0, ending.start()) else None


def _is_region(code: str) -> bool:
    """Whether the second part is a country, as in `zh-CN` and `pt-br`, and not as in `en-de`."""
    lang, region = _subtags(code)
    if code[-1].isupper() and code[0].islower():
        return True
    spoken = _cldr("territory_languages").get(region.upper(), {})
    official = (name for name, facts in spoken.items() if facts["official_status"])
    return any(is_same_language(name, lang) for name in official)


@functools.cache
def _cldr(table: Any) -> Any:
    from babel.core import get_global  # A two-letter code needs no table, and starts sooner.

    return get_global(table)
