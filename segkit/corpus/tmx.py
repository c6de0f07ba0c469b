"""Translation memories in TMX."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

from segkit.errors import SegkitError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}


def memory_pairs(lines: Sequence[str], langs: Sequence[str], file: Path) -> list[list[str]]:
    pairs, units, found = [], 0, set[str]()
    for unit in _units(lines, file):
        texts = {}
        for version in unit.iterfind("{*}tuv"):
            code = _code(version.get(_XML_LANG) or version.get("lang", ""))
            texts[code] = "".join(map(_plain_text, version.iterfind("{*}seg")))
        found.update(texts)
        general = {code.partition("-")[0]: text for code, text in reversed(texts.items())} | texts
        units += 1
        if all(_code(lang) in general for lang in langs):
            pairs.append([general[_code(lang)] for lang in langs])
    if not pairs:
        raise SegkitError(
            f"{file} has no unit in both {' and '.join(langs)}. Its languages are: "
            f"{', '.join(sorted(found)) or 'none'}."
        )
    if len(pairs) < units:
        logging.getLogger("segkit").info(f"{file}: {units - len(pairs):,} units lack a language.")
    return pairs


def _code(lang: str) -> str:
    return lang.lower().replace("_", "-")


def _units(lines: Sequence[str], file: Path) -> Iterator[ElementTree.Element]:
    texts = iter(f"{line}\n" for line in lines)
    try:
        for _, element in ElementTree.iterparse(SimpleNamespace(read=lambda _: next(texts, ""))):
            if element.tag.rpartition("}")[2] == "tu":
                yield element
                element.clear()
    except ElementTree.ParseError as error:
        raise SegkitError(f"{file} is not valid XML: {error}. Export it again.") from error


def _plain_text(element: ElementTree.Element) -> str:
    """A segment without the markup of the document that it came from."""
    if element.tag.rpartition("}")[2] in _NATIVE_CODES:
        return ""
    inner = (_plain_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
