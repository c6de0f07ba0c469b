"""Tells a structured file by its ending or its first lines, and reads its fields."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.decoding import size_limit
from segkit.text.paths import STRUCTURED, format_ending, source_name
from segkit.text.structured.fields import Field

_ROOT = re.compile(r"(?>\s*<!--.*?-->|\s*<[?!][^>]*>)*+\s*<(\w+)[\s>]", re.DOTALL)
_LONGEST_PROLOG = 10_000
_SGML_ROOTS = ("srcset", "refset", "tstset", "mteval")
_MARKUP_ENDINGS = (".sgm", ".sgml", ".xml", ".tmx")


def has_structured_ending(file: str) -> bool:
    return format_ending(file)[1:] in STRUCTURED.split("|")


def read_structured(file: str, blocks: Iterator[str]) -> tuple[list[Field] | None, Iterator[str]]:
    """The file's fields; or None and its blocks, if it is plain text."""
    name, ending = source_name(file), format_ending(file)
    if ending == ".parquet":
        from segkit.text.structured.records import parquet_fields

        return parquet_fields(file), blocks
    first = next(blocks, "")
    while len(first) < _LONGEST_PROLOG and _needs_more(first, file) and (more := next(blocks, "")):
        first += more
    blocks = chain([first], blocks) if first else blocks
    root = opening[1].lower() if (opening := _ROOT.match(first)) else None
    if root in (*_SGML_ROOTS, "dataset", "tmx") or (root and ending in _MARKUP_ENDINGS):
        return _markup_fields(_whole(blocks, name), root, name), blocks
    if ending in (".jsonl", ".ndjson") or _starts_as_json_lines(first):
        from segkit.text.structured.records import json_fields

        return json_fields(_whole(blocks, name), name), blocks
    return None, blocks


def _needs_more(start: str, file: str) -> bool:
    """Whether the start may be that of a structured file, but does not show it yet."""
    if start.startswith(("<?xml", "<!DOCTYPE")):
        return not _ROOT.match(start)
    return start.startswith("{") and start.count("\n") < 2 and Path(file).is_file()


def _whole(blocks: Iterator[str], name: str) -> str:
    kept, size, limit = [], 0, size_limit()
    for block in blocks:
        kept.append(block)
        size += len(block)
        if size > limit:
            raise SegkitError(
                f"{name} holds more than {limit / 1e9:g} GB of text, the limit for a structured "
                "file. Split it, or set SEGKIT_MAX_GB if memory allows."
            )
    return "".join(kept)


def _markup_fields(text: str, root: str | None, name: str) -> list[Field]:
    from segkit.text.structured import tmx, wmt

    if root == "tmx":
        return tmx.memory_fields(text, name)
    if root == "dataset":
        return wmt.xml_fields(text, name)
    return wmt.sgml_fields(text, name)


def _starts_as_json_lines(block: str) -> bool:
    """One line in braces may be a sentence, but several in a row are not."""
    if not block.startswith("{"):
        return False
    lines = list(filter(str.strip, block.split("\n")[:20]))
    try:
        return len(lines) > 1 and all(isinstance(json.loads(line), dict) for line in lines)
    except (ValueError, RecursionError):
        return False
