"""A compiled analyzer as a source of readings, through the HFST library."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex

import segkit
from segkit_tagging.readings import Reading
from segkit_tagging.surface import Segment, align_morphs, shared_length

_MOST_ANALYSES = 50
_BINARY_MAGIC = b"HFST\0"
_SPECIAL_SYMBOL = re.compile(r"@[PNRDCU]\.[^@]*@|@_EPSILON_SYMBOL_@|@0@")
_TAG = regex.compile(r"<[^<>]+>|\[[^\[\]]+\]|\+\d*\p{Lu}[^+#<>\[\]|^]*|\+\d+(?![^+#])")
_BOUNDARY = re.compile(r"[+#>|^\s]")
_WEIGHT = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")
_SYMBOLS = {"<eps>": "@0@", "<epsilon>": "@0@", " ": "@_SPACE_@"}


class Transducer:
    """Its input is a written word. Its output is morphs and tags, as in `ev+ler+N+Pl`."""

    has_changes = True

    def __init__(self, path: Path, lang: str | None) -> None:
        try:
            import hfst
        except ImportError as error:
            raise segkit.SegkitError(
                "A transducer needs a further package: pip install hfst"
            ) from error
        self._lang = lang
        try:
            self.content = path.read_bytes()
        except OSError as error:
            raise segkit.SegkitError(f"{path} cannot be read: {error.strerror}.") from error
        is_binary = self.content.startswith(_BINARY_MAGIC)
        self._parts = _read_binary(hfst, path) if is_binary else _read_att(hfst, path)
        for part in self._parts:
            part.lookup_optimize()

    def readings(self, word: str) -> list[Reading]:
        """A word that it does not know, also in lower case, stays whole."""
        for spelled in dict.fromkeys([word, segkit.lower(word, self._lang)]):
            analyses = sorted(
                (weight, _SPECIAL_SYMBOL.sub("", output))
                for part in self._parts
                for output, weight in part.lookup(spelled, max_number=_MOST_ANALYSES)
            )
            if analyses and len(spelled) == len(word):
                found = (_reading(spelled, output, weight) for weight, output in analyses)
                return list(dict.fromkeys(reading.spelled_as(word) for reading in found))
        return [Reading.whole(word)]

    def join(self, tokens: Sequence[str]) -> list[str]:
        return segkit.join_marked(tokens)


def _reading(word: str, output: str, weight: float) -> Reading:
    """Where the output ends in tags, the letters that its morphs leave over are one suffix."""
    tags = _TAG.findall(output)
    morphs = list(filter(None, _BOUNDARY.split(_TAG.sub("+", output)))) or [word]
    segments = align_morphs(word, morphs)
    written, last = segments[-1]
    shared = shared_length(written, last)
    if tags and " " not in last and len(last) - 2 <= shared < len(written) and shared > 1:
        segments[-1:] = [Segment(written[:shared], last), Segment(*[written[shared:]] * 2)]
    tag = "|".join(tag.strip("+<>[]") for tag in tags)
    # The stem is the longest morph before the first tag.
    before_tags = list(filter(None, _BOUNDARY.split(_TAG.split(output)[0])))
    stem = None
    if tags and before_tags and not any(" " in one.morphs for one in segments):
        stem = before_tags.index(max(before_tags, key=len))
    return Reading(tuple(segments), stem, tag, weight)


def _read_binary(hfst: Any, path: Path) -> list[Any]:
    try:
        stream = hfst.HfstInputStream(str(path))
        parts = list(stream.read_all())
    except Exception as error:  # The library's exceptions share no narrower base.
        raise segkit.SegkitError(f"{path} is a damaged HFST file. Compile it again.") from error
    stream.close()
    return parts


def _read_att(hfst: Any, path: Path) -> list[Any]:
    """Lines of two hyphens separate several transducers, whose analyses all count."""
    blocks: list[list[str]] = [[]]
    for number, line in enumerate(segkit.read_lines(path, raw=True), 1):
        fields = line.rstrip("\t").split("\t") if "\t" in line else line.split()
        if fields == ["--"]:
            blocks.append([])
        elif _is_att_row(fields):
            blocks[-1].append("\t".join(_SYMBOLS.get(field, field) for field in fields))
        elif fields:
            raise segkit.SegkitError(
                f"{path}, line {number}: this is neither AT&T text nor an HFST file. A row has two "
                "states, an input and an output, or a final state. Write one with hfst-fst2txt."
            )
    if not any(blocks):
        raise segkit.SegkitError(f"{path} is empty. Give AT&T text or an HFST file.")
    return [hfst.read_att_string("\n".join(block)) for block in blocks if block]


def _is_att_row(fields: Sequence[str]) -> bool:
    if len(fields) not in (1, 2, 4, 5):
        return False
    states, weights = (fields[:2], fields[4:]) if len(fields) > 2 else (fields[:1], fields[1:])
    return all(map(str.isdecimal, states)) and all(map(_WEIGHT.fullmatch, weights))
