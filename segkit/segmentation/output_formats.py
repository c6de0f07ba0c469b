"""Analyzed lines as JSON Lines or as CoNLL-U."""

import functools
import json
from collections.abc import Iterator, Sequence

from segkit.segmentation.analysis import Word
from segkit.segmentation.contract import GoldPart

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_LINE_BREAKS = {ord(one): f"\\u{ord(one):04x}" for one in "\x85\u2028\u2029"}


def json_line(words: Sequence[Word]) -> str:
    objects = (
        f'{{"start": {word.start}, "end": {word.end}, "segments": {_json_segments(word.segments)}}}'
        for word in words
    )
    return f"[{', '.join(objects)}]"


@functools.lru_cache(maxsize=1 << 16)
def _json_segments(segments: tuple[GoldPart, ...]) -> str:
    described = (
        {"form": part.form, "lemma": part.lemma, "pos": part.upos or part.xpos, "feats": part.feats}
        for part in segments
    )
    known = [{key: value for key, value in own.items() if value} for own in described]
    return _encode(known).translate(_LINE_BREAKS)


def conllu_sentence(number: int, line: str, words: Sequence[Word]) -> Iterator[str]:
    """Its rows and the blank line after them. CoNLL-U has no place for a line without words."""
    if not words:
        return
    yield f"# sent_id = {number}"
    yield f"# text = {line}"
    first = 1
    for word in words:
        misc = "SpaceAfter=No" if line[word.end : word.end + 1].strip() else "_"
        if len(word.segments) == 1:
            yield _row(str(first), word.segments[0]._replace(form=word.form), misc)
        else:
            yield _row(f"{first}-{first + len(word.segments) - 1}", GoldPart(word.form), misc)
            for place, segment in enumerate(word.segments, first):
                yield _row(str(place), segment, "_")
        first += len(word.segments)
    yield ""


def _row(identifier: str, part: GoldPart, misc: str) -> str:
    return "\t".join([identifier, *(column or "_" for column in part), "_", "_", "_", misc])
