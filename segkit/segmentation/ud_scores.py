"""Words and Lemmas F1 from raw text, as the CoNLL 2018 shared task defines them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from segkit.segmentation.analysis import analyze_lines
from segkit.segmentation.contract import GoldPart
from segkit.segmentation.gold import TreebankSentence
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.offsets import word_spans


class _SyntacticWord(NamedTuple):
    start: int
    end: int
    """Those of its token."""
    is_multiword: bool
    form: str
    lemma: str


class UdScores(NamedTuple):
    words: float
    lemmas: float | None
    """None if the segmenter or the gold has no lemmas."""


def ud_scores(
    preprocessor: Preprocessor, gold: Sequence[TreebankSentence], *, tokens_are_lemmas: bool
) -> UdScores:
    wanted: list[_SyntacticWord] = []
    found: list[_SyntacticWord] = []
    before = 0
    for sentence, words in zip(
        gold, analyze_lines(preprocessor, [one.text for one in gold]), strict=True
    ):
        spans = word_spans(sentence.text, [token.form for token in sentence.tokens])
        for (start, end), token in zip(spans, sentence.tokens, strict=True):
            wanted += _syntactic_words(before + start, before + end, token.form, token.parts)
        for form, start, end, parts in words:
            if tokens_are_lemmas:
                parts = tuple(part._replace(lemma=part.lemma or part.form) for part in parts)
            found += _syntactic_words(before + start, before + end, form, parts)
        before += len(sentence.text)
    pairs = list(_aligned(wanted, found))
    lemmas = sum(right.lemma in ("", own.lemma) for right, own in pairs)
    has_lemmas = all(any(word.lemma for word in side) for side in (wanted, found))
    total = len(wanted) + len(found)
    return UdScores(200 * len(pairs) / total, 200 * lemmas / total if has_lemmas else None)


def _syntactic_words(
    start: int, end: int, written: str, parts: Sequence[GoldPart]
) -> list[_SyntacticWord]:
    if len(parts) == 1:
        return [_SyntacticWord(start, end, False, written.lower(), parts[0].lemma)]
    return [_SyntacticWord(start, end, True, part.form.lower(), part.lemma) for part in parts]


_Words = Sequence[_SyntacticWord]
_Pairs = Iterator[tuple[_SyntacticWord, _SyntacticWord]]


def _aligned(wanted: _Words, found: _Words) -> _Pairs:
    """Plain words pair by their places. Around a multi-word token, words pair by their forms."""
    left = right = 0
    while left < len(wanted) and right < len(found):
        own, other = wanted[left], found[right]
        if own.is_multiword or other.is_multiword:
            left += not own.is_multiword and own.start < other.start
            right += not other.is_multiword and other.start < own.start
            ends = _stretch_ends(
                wanted, found, left, right, own.end if own.is_multiword else other.end
            )
            yield from _by_forms(wanted[left : ends[0]], found[right : ends[1]])
            left, right = ends
        elif (own.start, own.end) == (other.start, other.end):
            yield own, other
            left, right = left + 1, right + 1
        elif own.start <= other.start:
            left += 1
        else:
            right += 1


def _stretch_ends(
    wanted: _Words, found: _Words, left: int, right: int, end: int
) -> tuple[int, int]:
    """Where each side leaves the text up to `end`, which overlapping multi-word tokens extend."""

    def is_inside(words: _Words, place: int) -> bool:
        if place == len(words):
            return False
        return words[place].start < end if words[place].is_multiword else words[place].end <= end

    while is_inside(wanted, left) or is_inside(found, right):
        if right == len(found) or (left < len(wanted) and wanted[left].start <= found[right].start):
            word, left = wanted[left], left + 1
        else:
            word, right = found[right], right + 1
        if word.is_multiword:
            end = max(end, word.end)
    return left, right


def _by_forms(wanted: _Words, found: _Words) -> _Pairs:
    """A longest common subsequence. Of several, the one that skips words of the gold first."""
    lengths = [[0] * (len(found) + 1) for _ in range(len(wanted) + 1)]
    for left in reversed(range(len(wanted))):
        for right in reversed(range(len(found))):
            paired = lengths[left + 1][right + 1] + (wanted[left].form == found[right].form)
            lengths[left][right] = max(paired, lengths[left + 1][right], lengths[left][right + 1])
    left = right = 0
    while left < len(wanted) and right < len(found):
        if wanted[left].form == found[right].form:
            yield wanted[left], found[right]
            left, right = left + 1, right + 1
        elif lengths[left][right] == lengths[left + 1][right]:
            left += 1
        else:
            right += 1
