"""Languages without spaces, for the taggers: where each character stands in its word."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
import regex

import segkit
from segkit.toolkit import Flags, Longs, cut_rows, offsets_of
from segkit_tagging.language import Lesson, Settings
from segkit_tagging.linear import DECISION, OWN_COLUMNS, Rows, make_rows
from segkit_tagging.text import LaidOutWords, lay_out_sentences
from segkit_tagging.word_list import LENGTHS, WordList, listed_words, treebank_words


class Tag(IntEnum):
    BEGIN, MIDDLE, END, SINGLE = range(4)


_OPENING = 1 << Tag.BEGIN | 1 << Tag.SINGLE
_CLOSING = 1 << Tag.END | 1 << Tag.SINGLE
_ANY = (1 << len(Tag)) - 1
FOLLOWS = np.array([_ANY - _OPENING, _ANY - _OPENING, _OPENING, _OPENING, _OPENING])

_KINDS = (
    r"[\p{Latin}]",
    r"\d",
    r"\p{M}",
    "[〇一二三四五六七八九十百千万亿两零]",
    r"[\p{P}\p{S}]",
    " ",
    r"\p{Hiragana}",
    r"[\p{Katakana}ー]",
)
_LATIN, _DIGIT, _MARK = 1, 2, 3
_GENERAL_PUNCTUATION = 0x2000
_SOUTH_EAST_ASIAN = ((0x0E00, 0x109F), (0x1780, 0x17FF))
"""Thai, Lao, Tibetan and Myanmar; Khmer."""

LETTER, KIND = OWN_COLUMNS, OWN_COLUMNS + 1
SEEN = range(KIND + 1, KIND + 1 + len(LENGTHS))
LISTED = range(SEEN.stop, SEEN.stop + len(LENGTHS))
"""For each length, the grade in the treebank and in the lexicon of the string that starts here."""
CLASS = range(LISTED.stop, LISTED.stop + 3)
"""The class that the lexicon gives to that string, for the first three lengths."""


def _word_templates(columns: range) -> list[list[tuple[int, int]]]:
    one, two, three, four = columns
    return [
        *([(two, at)] for at in (-2, -1, 0, 1)),
        [(three, -2), (three, -1), (three, 0)],
        [(four, -3), (four, -2), (four, -1), (four, 0)],
        [(one, -1), (one, 0), (one, 1)],
        [(two, -2), (two, -1), (two, 0)],
        [(two, -1), (two, 0), (two, 1)],
        [(two, -2), (three, -2)],
        [(two, 0), (three, 0)],
    ]


TEMPLATES = [
    *([(LETTER, at)] for at in range(-2, 3)),
    *([(LETTER, at), (LETTER, at + 1)] for at in range(-2, 2)),
    [(KIND, -1), (KIND, 0), (KIND, 1)],
    [(KIND, -1), (LETTER, 0)],
    *_word_templates(SEEN),
    *_word_templates(LISTED),
    *([(SEEN[1], at), (LISTED[1], at)] for at in (-1, 0)),
    *([(CLASS[1], at)] for at in (-2, -1, 0, 1)),
    *([(CLASS[2], at)] for at in (-2, -1, 0)),
    *([(CLASS[0], at), (CLASS[0], at + 1)] for at in (-1, 0)),
    [(CLASS[1], -2), (LETTER, 0)],
    [(CLASS[1], 1), (LETTER, 0)],
    *([(CLASS[1], at), (LETTER, 0)] for at in (-1, 0)),
]
CELLS = [
    *((LETTER, at) for at in range(-2, 3)),
    (DECISION, -1),
    (KIND, 0),
    *((columns[1], at) for columns in (SEEN, LISTED) for at in (-1, 0, 1)),
]


class ChineseLabelling:
    """A "word" of the input is a run of characters, and its tokens are the words within it."""

    ignores_context = False
    _seen: WordList

    def __init__(self, settings: Settings) -> None:
        self._lexicon = settings.lexicon
        self._listed = listed_words([])

    def fit(self, gold: Sequence[Sequence[segkit.GoldWord]], seed: int) -> Lesson:
        sentences = [[part.form for word in words for part in word.parts] for words in gold]
        words = lay_out_sentences(sentences, "")
        text = lay_out_sentences([["".join(sentence)] for sentence in sentences if sentence], "")
        if self._lexicon:  # Otherwise the list of the bundled model stays.
            self._listed = listed_words(segkit.read_lines(self._lexicon))
        self._seen, held_out = treebank_words(words, text)
        labels = gold_tags(text, words.starts, words.ends)
        rows = self._rows(text, held_out)
        rows.allowed[:] |= 1 << labels  # The gold may cut inside a run of Latin letters.
        return Lesson(rows, labels, FOLLOWS, TEMPLATES, (0.15, 0.4), CELLS)

    def segment(
        self, sentences: Sequence[Sequence[str]], predict: Callable[[Rows], Longs]
    ) -> list[list[list[str]]]:
        text = lay_out_sentences(sentences, "")
        positions = text.positions()
        labels = predict(self._rows(text, self._seen.look_up(text)[0]))[positions]
        cuts = np.flatnonzero((labels == Tag.BEGIN) | (labels == Tag.SINGLE))
        spaced = np.insert(text.letters[positions].astype("<u4"), cuts, ord(" "))
        tokens = spaced.tobytes().decode("utf-32-le").split(" ")[1:]
        runs = cut_rows(tokens, np.searchsorted(cuts, offsets_of([*map(len, text.words)])))
        return cut_rows(runs, offsets_of([*map(len, sentences)]))

    def _rows(self, text: LaidOutWords, seen: Longs) -> Rows:
        kinds = _kinds().take(text.letters, mode="clip")
        letters = np.where((kinds == _LATIN) | (kinds == _DIGIT), kinds, text.letters)
        listed, classes = self._listed.look_up(text)
        columns = [letters, kinds, *seen, *listed, *classes[: len(CLASS)]]
        return make_rows(columns, allowed_tags(text, _glued(text)), text.starts, text.ends)

    def save(self, folder: Path) -> None:
        self._seen.save(folder / "treebank")
        self._listed.save(folder / "lexicon")

    def load(self, folder: Path) -> None:
        self._seen = WordList.load(folder / "treebank")
        self._listed = WordList.load(folder / "lexicon")


@cache
def _kinds() -> Longs:
    """For each code point of the basic plane, its place in _KINDS from 1, or 0."""
    plane = "".join(map(chr, range(0x10000)))
    kinds = np.zeros(len(plane), np.int64)
    for kind, pattern in enumerate(_KINDS, 1):
        for run in regex.finditer(f"{pattern}+", plane):
            kinds[run.start() : run.end()] = kind
    return kinds


def gold_tags(text: LaidOutWords, starts: Longs, ends: Longs) -> Longs:
    """The tag of each position, if the segments are `starts[i] .. ends[i]`."""
    tags = np.full(len(text.letters), Tag.MIDDLE.value)
    tags[starts], tags[ends - 1] = Tag.BEGIN, Tag.END
    tags[starts[ends - starts == 1]] = Tag.SINGLE
    return tags


def combining_marks(text: LaidOutWords) -> Flags:
    return np.asarray(_kinds().take(text.letters, mode="clip") == _MARK)


def _glued(text: LaidOutWords) -> Flags:
    """No cut is before a mark, or inside text of a spaced script."""
    spaced = (text.letters < _GENERAL_PUNCTUATION) | (text.letters == ord("\ufe62"))  # A plus.
    for first, last in _SOUTH_EAST_ASIAN:
        spaced &= (text.letters < first) | (text.letters > last)
    return np.asarray(combining_marks(text) | (spaced & np.roll(spaced, 1)))


def allowed_tags(text: LaidOutWords, glued: Flags) -> Longs:
    """A word's edges are those of a segment, and no segment begins at a `glued` letter."""
    glued[text.starts] = glued[text.ends] = False
    allowed = np.where(glued, _ANY - _OPENING, _ANY)
    allowed[np.flatnonzero(glued) - 1] &= ~_CLOSING
    allowed[text.starts] &= _OPENING
    allowed[text.ends - 1] &= _CLOSING
    return allowed
