"""Short strings with a grade each, as evidence for words in unspaced text."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import segkit
from segkit.toolkit import Flags, Longs, load_checked
from segkit_tagging.kernels import hash_table, scrambled, slots_of
from segkit_tagging.text import MARGIN, LaidOutWords, SpanKeys, find, word_keys

LENGTHS = (1, 2, 3, 4)
_FOLDS = 10


class WordList:
    def __init__(self, keys: Longs, marks: NDArray[np.uint8]) -> None:
        """`marks` has a row for each key: a grade and a class."""
        self._arrays: dict[str, NDArray[Any]] = {"keys": keys, "marks": marks}
        self._slots, self._marks = hash_table(scrambled(keys), marks)

    def look_up(self, text: LaidOutWords) -> tuple[Longs, Longs]:
        """[length, position]: the grades and classes of the strings that start there, or 0."""
        marks = self._marks.take(slots_of(scrambled(_string_keys(text)), self._slots), axis=0)
        return marks[..., 0], marks[..., 1]

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, self._arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*load_checked(folder, keys="int64 key", marks="uint8 key mark"))


def _string_keys(text: LaidOutWords) -> Longs:
    keys, starts = SpanKeys(np.pad(text.letters, (0, MARGIN))), np.arange(len(text.letters))
    return np.stack([keys(starts, starts + length) for length in LENGTHS])


def listed_words(lines: Sequence[str]) -> WordList:
    """From lines that each have a word and, if they like, its frequency and its class."""
    entries = [
        [*fields, "", ""]
        for fields in map(str.split, lines)
        if fields and len(fields[0]) in LENGTHS
    ]
    keys, firsts = np.unique(word_keys([entry[0] for entry in entries]), return_index=True)
    counts = [int(entry[1]) if entry[1].isdecimal() else 0 for entry in entries]
    grades = np.digitize(counts, (0, 5, 30, 300, 3000, 30000)).astype(np.uint8)
    classes = np.array([1 + zlib.crc32(entry[2].encode()) % 255 for entry in entries], np.uint8)
    return WordList(keys, np.column_stack([grades, classes])[firsts])


def treebank_words(words: LaidOutWords, sentences: LaidOutWords) -> tuple[WordList, Longs]:
    """The treebank's strings, graded by how often they are a word where they occur.

    Also the grades that each tenth of the treebank gets from the others. Training on those keeps
    the tagger from believing that every word is in the list.
    """
    strings = _string_keys(sentences)
    is_word = np.zeros(strings.shape, bool)
    short = words.ends - words.starts <= len(LENGTHS)
    is_word[(words.ends - words.starts)[short] - 1, words.starts[short]] = True
    keys = np.unique(strings[is_word])
    found = find(keys, strings) % (len(keys) + 1)
    fold = np.searchsorted(sentences.starts, np.arange(strings.shape[1]), "right") % _FOLDS

    def grades(positions: Flags) -> Longs:
        as_word = np.bincount(found[:, positions][is_word[:, positions]], minlength=len(keys) + 1)
        share = as_word / np.bincount(found[:, positions].ravel(), minlength=len(keys) + 1).clip(1)
        return np.where(as_word, 1 + np.digitize(share, (0.1, 0.4, 0.8)) + 4 * (as_word > 2), 0)

    held_out = np.zeros(strings.shape, np.int64)
    for part in range(_FOLDS):
        held_out[:, fold == part] = grades(fold != part)[found[:, fold == part]]
    all_grades = grades(fold >= 0)[:-1].astype(np.uint8)
    return WordList(keys, np.column_stack([all_grades, 0 * all_grades])), held_out
