"""XML elements, one at a time."""

import io
from collections.abc import Iterator
from xml.etree import ElementTree

from segkit.errors import SegkitError


def local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def elements(text: str, tag: str, name: str) -> Iterator[ElementTree.Element]:
    """Each element of this tag. It is emptied when the next is asked for, to save memory."""
    try:
        for _, element in ElementTree.iterparse(io.StringIO(text.lstrip())):
            if local_name(element) == tag:
                yield element
                element.clear()
    except ElementTree.ParseError as error:
        raise SegkitError(f"{name} is not valid XML: {error}. Export it again.") from error
