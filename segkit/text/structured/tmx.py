"""Translation memories in TMX."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from segkit.text.language import likely_script, plain_code
from segkit.text.structured.fields import Field
from segkit.text.structured.xml_tree import elements, local_name

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
_BREAK_TYPES = {"lb", "cb", "pb"}
"""TMX's names for line, column and page breaks."""
_NATIVE_BREAK = re.compile(
    r"</?(?:\w+:)?(?:br|hr|p|div|li|t[dhr]|h\d|tab|line-break)\b|\\(?:[nrt]|line|par|tab)\b"
    r"|&nbsp;|^\s+$",
    re.IGNORECASE,
)


def memory_fields(text: str, name: str) -> list[Field]:
    """A field for each language, and for each of its variants if they cannot be taken as one."""
    units = []
    for unit in elements(text, "tu", name):
        texts = {}
        for version in unit.iterfind("{*}tuv"):
            code = (version.get(_XML_LANG) or version.get("lang", "")).lower().replace("_", "-")
            texts[code] = "".join(map(_plain_text, version.iterfind("{*}seg")))
        units.append(texts)
    variants = defaultdict(list)
    for code in sorted(set[str]().union(*units)):
        variants[plain_code(code)].append(code)
    return [field for codes in variants.values() for field in _language_fields(codes, units)]


def _language_fields(codes: list[str], units: list[dict[str, str]]) -> list[Field]:
    """`en` stands for `en-us` and `en-gb`, unless a unit has both or their scripts differ."""
    fields = {code: Field(code, [unit.get(code) for unit in units]) for code in codes}
    general = codes[0].partition("-")[0]
    choices = [
        [unit[general]] if general in unit else [unit[code] for code in codes if code in unit]
        for unit in units
    ]
    if len(set(map(likely_script, codes))) == 1 and max(map(len, choices)) == 1:
        lines = [texts[0] if texts else None for texts in choices]
        # A variant is then taken only where it is named.
        fields = {code: field._replace(lang="-") for code, field in fields.items()}
        fields[general] = Field(general, lines)
    return list(fields.values())


def _plain_text(element: Element) -> str:
    """A segment without the markup of the document that it came from. A break is a space."""
    if local_name(element) in _NATIVE_CODES:
        is_break = element.get("type") in _BREAK_TYPES or _NATIVE_BREAK.search(element.text or "")
        return " " if is_break else ""
    inner = (_plain_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
