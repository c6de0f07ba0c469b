"""WMT's test sets: SGML until 2020, as NIST's mteval reads it, and XML since."""

import html
import re
from xml.etree.ElementTree import Element

from segkit.errors import SegkitError
from segkit.text.structured.fields import Field
from segkit.text.structured.xml_tree import elements

_SGML_PART = re.compile(
    r"<(?P<tag>srcset|refset|tstset|doc)\b(?P<attributes>[^>]*)>"
    r"|<seg\b[^>]*/>"
    r"|<seg\b[^>]*>(?P<segment>.*?)(?P<end></seg\s*>|(?=<seg\b)|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_SYSTEM = re.compile(r"""\b(?:sysid|refid)\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_SGML_SETS = {"srcset": "src", "refset": "ref", "tstset": "hyp"}
_XML_TEXTS = {"src": "", "ref": "translator", "hyp": "system"}
"""Each kind of text in a document, and the attribute that tells several of the kind apart."""


def sgml_fields(text: str, name: str) -> list[Field]:
    """Each system or reference is a field. It is no XML: a segment may hold a bare & or <."""
    texts: dict[str, list[str | None]] = {}
    kind, system = "text", ""
    for part in _SGML_PART.finditer(text):
        if part["tag"]:
            if part["tag"].lower() in _SGML_SETS:
                kind, system = _SGML_SETS[part["tag"].lower()], ""
            if kind != "src" and (named := _SYSTEM.search(part["attributes"])):
                system = named[1]
            continue
        if part["end"] == "":
            line = text.count("\n", 0, part.start()) + 1
            raise SegkitError(f"{name}, line {line}: this <seg> has no </seg>. Add it.")
        segment = _ENTITY.sub(lambda entity: html.unescape(entity[0]), part["segment"] or "")
        texts.setdefault(f"{kind}.{system}" if system else kind, []).append(segment)
    if not texts:
        raise SegkitError(f"{name} has no <seg>. Give WMT's SGML or XML, TMX, or plain text.")
    return [Field(field, lines) for field, lines in texts.items()]


def xml_fields(text: str, name: str) -> list[Field]:
    """As in sacrebleu, test suites are left out, and so are segments that no reference has."""
    rows: list[dict[str, str]] = []
    langs: dict[str, str | None] = {}
    for document in elements(text, "doc", name):
        if "testsuite" not in document.attrib:
            rows += _document_rows(document, langs, name)
    references = [field for field in langs if field.startswith("ref")]
    if references:
        rows = [row for row in rows if any(map(row.get, references))]
    return [Field(field, [row.get(field) for row in rows], lang) for field, lang in langs.items()]


def _document_rows(
    document: Element, langs: dict[str, str | None], name: str
) -> list[dict[str, str]]:
    """Each segment's texts by field. The fields' languages are added to `langs`."""
    rows: dict[object, dict[str, str]] = {}
    for kind, attribute in _XML_TEXTS.items():
        for version in document.iter(kind):
            field = ".".join(filter(None, [kind, version.get(attribute)]))
            lang = version.get("lang") or version.get("language")
            if langs.setdefault(field, lang) != lang:
                raise SegkitError(
                    f"{name} has {field} in both {langs[field]} and {lang}. "
                    "Give the file of one language pair."
                )
            for number, segment in enumerate(version.iter("seg"), 1):
                rows.setdefault(segment.get("id", number), {})[field] = "".join(segment.itertext())
    return list(rows.values())
