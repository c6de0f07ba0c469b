"""Where words stand in the line that they came from, whatever normalizing has done to them."""

import unicodedata
from collections.abc import Sequence

from segkit.text.memo import Memo
from segkit.text.normalize import normalize
from segkit.text.protected import unescape
from segkit.text.spacing import FREE_HYPHEN

Span = tuple[int, int]

_TATWEEL = "\u0640"


def _base_letters(character: str) -> str:
    """What is left of it in any spelling: nothing of a mark, and two letters of a ligature."""
    decomposed = unicodedata.normalize("NFKD", normalize(character.replace(FREE_HYPHEN, "-")))
    return "".join(
        one for one in decomposed if unicodedata.category(one)[0] not in "MCZ" and one != _TATWEEL
    )


_BASE_LETTERS = Memo(_base_letters)


def word_spans(line: str, words: Sequence[str]) -> list[Span]:
    """For each word, its start and end. The marks that follow its last letter belong to it."""
    written = list(map(unescape, words))
    spans: list[Span] = []
    end = 0
    for word in written:
        start = line.find(word, end)
        if start < 0 or line[end:start].strip():
            return _spans_by_letters(line, written)
        end = start + len(word)
        spans.append((start, end))
    return _spans_by_letters(line, written) if line[end:].strip() else spans


def _spans_by_letters(line: str, words: Sequence[str]) -> list[Span]:
    bases = list(map(_BASE_LETTERS.__getitem__, line))
    spans: list[Span] = []
    end = 0
    for word, following in zip(words, [*words[1:], " "], strict=False):
        letters = "".join(map(_BASE_LETTERS.__getitem__, word))
        start = _start(line, bases, end, word, letters)
        end, missing = start, len(letters)
        while end < len(line) and (missing > 0 or end == start):
            missing -= len(bases[end])
            end += 1
        for place in range(end, len(line)):
            character = line[place]
            starts_next = character == following[0] and not letters[-1:].isalnum()
            if bases[place] or character.isspace() or starts_next:
                break
            if _is_mark(character) or character in word:
                end = place + 1
        spans.append((start, end))
    return spans


def _start(line: str, bases: list[str], start: int, word: str, letters: str) -> int:
    """The next place with the word's first character, its first letter, or a mark before that."""
    while start < len(line) and line[start] != word[0]:
        if bases[start] and (not letters or bases[start][0] == letters[0] or line[start].isalnum()):
            break
        if not bases[start] and _is_mark(line[start]):
            break
        start += 1
    return start


def _is_mark(character: str) -> bool:
    return character == _TATWEEL or unicodedata.category(character)[0] == "M"
