"""Each word of a line with its place, its segments and whatever is known of those."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from segkit.segmentation.contract import GoldPart
from segkit.segmentation.marks import MARK, split_marks
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.garbage import collecting_seldom
from segkit.text.memo import Memo
from segkit.text.offsets import word_spans
from segkit.text.protected import OWN_PLUS, is_protected, unescape
from segkit.text.reader import clean_line


class Word(NamedTuple):
    """A word with its offsets in the line. Each of its segments is a `GoldPart`."""

    form: str
    """As it is written: `line[start:end]`."""
    start: int
    end: int
    segments: tuple[GoldPart, ...]
    """Their forms have no plus marks. What the segmenter does not know is empty."""


@collecting_seldom()
def analyze_lines(
    preprocessor: Preprocessor, lines: Sequence[str], first_line: int = 1
) -> list[list[Word]]:
    """`lines` need not be cleaned."""
    preprocessor.check(aligned_for="this output")
    words = preprocessor.words(map(clean_line, lines))
    groups: Iterator[list[list[tuple[GoldPart, ...]]]]
    if analyzed := preprocessor.analyze(words):
        groups = ([[_plain(word.form, word.parts)] for word in line] for line in analyzed)
    else:
        groups_of = Memo(_groups).__getitem__
        segmented = preprocessor.segment(words, first_line)
        groups = ([groups_of(" ".join(tokens)) for tokens in line] for line in segmented)
    return list(map(_placed, lines, words, groups))


def _text(token: str) -> str:
    return unescape(token.replace(OWN_PLUS, MARK))


def _plain(word: str, parts: tuple[GoldPart, ...]) -> tuple[GoldPart, ...]:
    if word.isalnum():
        return parts
    if is_protected(word):
        return (GoldPart(_text(word)),)
    return tuple(part._replace(form=_text(part.form), lemma=_text(part.lemma)) for part in parts)


def _groups(tokens: str) -> list[tuple[GoldPart, ...]]:
    """The segments of each word that the tokens make up. Chinese words have no marks between."""
    groups: list[list[GoldPart]] = []
    attaches = False
    for before, text, after in map(split_marks, tokens.split()):
        if not (groups and (attaches or before)):
            groups.append([])
        groups[-1].append(GoldPart(_text(text)))
        attaches = bool(after)
    return list(map(tuple, groups))


def _placed(
    line: str, words: Sequence[str], groups: list[list[tuple[GoldPart, ...]]]
) -> list[Word]:
    forms: list[str] = []
    segments: list[tuple[GoldPart, ...]] = []
    for word, own in zip(words, groups, strict=True):
        texts = ["".join(part.form for part in parts) for parts in own] if len(own) > 1 else []
        if "".join(texts) == word:
            forms += texts
            segments += own
        else:
            forms.append(word)
            segments.append(sum(own, ()))
    spans = word_spans(line, forms)
    return [
        Word(line[start:end], start, end, own)
        for (start, end), own in zip(spans, segments, strict=True)
    ]
