"""Arabic for the character taggers: the paper's six tags, their features, and the speller."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np

import segkit
from segkit.toolkit import Longs, cut_rows, spread
from segkit_arabic.candidates import split_codes
from segkit_arabic.grammar import NORMALIZED
from segkit_arabic.speller import spelled, train_speller
from segkit_arabic.stems import GRADES, Stems, evidence
from segkit_arabic.transducers import translated
from segkit_arabic.treebank import read_treebank
from segkit_arabic.words import Words, plain
from segkit_tagging.language import Lesson, Settings
from segkit_tagging.linear import DECISION, OWN_COLUMNS, Linear, Rows, make_rows
from segkit_tagging.text import SpanKeys, batch_of, lay_out_sentences, union


class Tag(IntEnum):
    B_PRE1, B_PRE2, B_WRD, I_WRD, B_SUFF, I_SUFF = range(6)


FOLLOWS = np.array(
    [
        sum(1 << tag for tag in following)
        for following in (
            (Tag.B_PRE2, Tag.B_WRD),
            (Tag.B_WRD,),
            (Tag.I_WRD, Tag.B_SUFF),
            (Tag.I_WRD, Tag.B_SUFF),
            (Tag.I_SUFF,),
            (Tag.I_SUFF,),
            (Tag.B_PRE1, Tag.B_WRD),
        )
    ]
)

# BEFORE and REST are the word's letters before the position and from it on. The columns that
# start with CUT describe the best candidates that cut before the position; with JOINED, the others.
LETTER, BEFORE, REST, LENGTHS = range(OWN_COLUMNS, OWN_COLUMNS + 4)
CUT_SEEN, JOINED_SEEN, CUT_ANALYZED, JOINED_ANALYZED = range(LENGTHS + 1, LENGTHS + 5)
CUT_BOTH, JOINED_BOTH, CUT_POS, JOINED_POS = range(LENGTHS + 5, LENGTHS + 9)

_EVIDENCE = [[(cut, 0), (cut + 1, 0)] for cut in (CUT_SEEN, CUT_ANALYZED, CUT_BOTH, CUT_POS)]
TEMPLATES = [
    *([(LETTER, at)] for at in range(-2, 3)),
    *([(LETTER, at), (LETTER, at + 1)] for at in range(-3, 3)),
    *([(LETTER, at), (LETTER, at + 1), (LETTER, at + 2)] for at in range(-3, 2)),
    *([(LETTER, at + step) for step in range(4)] for at in range(-3, 1)),
    [(BEFORE, 0)],
    [(REST, 0)],
    [(BEFORE, 0), (REST, 0)],
    [(LENGTHS, 0)],
    [(LENGTHS, 0), (LETTER, -1)],
    [(LENGTHS, 0), (LETTER, 0)],
    *_EVIDENCE,
    *([*pair, (LETTER, at)] for pair in _EVIDENCE[:3] for at in (-1, 0)),
    [*_EVIDENCE[2], (LENGTHS, 0)],
    [(CUT_POS, 0), (LETTER, -1)],
    [(CUT_POS, 0), (LETTER, 0)],
    [(JOINED_POS, 0)],
]
CELLS = [
    *((LETTER, at) for at in range(-3, 4)),
    (DECISION, -1),
    *((column, 0) for column in (BEFORE, REST, LENGTHS)),
    *((column, at) for column in (CUT_BOTH, JOINED_BOTH) for at in (0, 1)),
    *((column, at) for column in (CUT_POS, JOINED_POS) for at in (0, 1)),
]


class ArabicLabelling:
    """With the best features each word is tagged alone; the paper's reach into its neighbours."""

    _stems: Stems
    _speller: Linear

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.ignores_context = settings.features == "best"

    def fit(self, gold: Sequence[Sequence[segkit.GoldWord]], seed: int) -> Lesson:
        treebank = read_treebank(gold, seed, self._settings.lexicon)
        words, batch, (chosen, counts) = treebank.words, treebank.batch, treebank.commonest()
        self._stems = Stems.of(treebank)
        support = evidence(words, self._stems, chosen)
        self._speller = train_speller(words, support, chosen, seed)
        repeats = np.digitize(counts, (1, 2, 8, 32))
        if not self.ignores_context:
            tokens = np.where(treebank.chosen < 0, chosen[batch.tokens], treebank.chosen)
            codes = words.candidates.code[tokens]
            words = self._in_context([batch.types[type_] for type_ in batch.tokens], batch.offsets)
            chosen, repeats = words.candidates.find(np.arange(len(codes)), codes), np.array(1)
        rows = self._rows(words, support)
        rows = rows._replace(starts=rows.starts.repeat(repeats), ends=rows.ends.repeat(repeats))
        labels = np.full(len(rows.allowed), -1)
        _, positions, tags = _tags(words, chosen)
        labels[positions] = tags
        return Lesson(rows, labels, FOLLOWS, TEMPLATES, (0.05, 0.3), CELLS)

    def segment(
        self, sentences: Sequence[Sequence[str]], predict: Callable[[Rows], Longs]
    ) -> list[list[list[str]]]:
        types, tokens, offsets = batch_of(sentences)
        if not self.ignores_context:
            words = self._in_context([types[type_] for type_ in tokens], offsets)
            tokens = np.arange(len(tokens))
        else:
            words = Words.of(types, self._settings.lexicon)
        support = evidence(words, self._stems)
        cuts = _candidates(words, predict(self._rows(words, support)))
        chosen = spelled(self._speller, words, support, cuts)[tokens]
        scheme, normalize = self._settings.scheme, self._settings.normalize
        return cut_rows(words.tokens(chosen, scheme, normalize), offsets)

    def _in_context(self, tokens: list[str], offsets: Longs) -> Words:
        text = lay_out_sentences(cut_rows(plain(tokens), offsets), " ")
        return Words(text, self._settings.lexicon)

    def _rows(self, words: Words, support: tuple[Longs, Longs]) -> Rows:
        text = words.text
        _, positions, tags = _tags(words, np.flatnonzero(words.candidates.spelling == 0))
        allowed = union(positions, 1 << tags, len(text.letters))
        columns = [text.letters]
        if self.ignores_context:
            columns += _string_columns(words) + _evidence_columns(words, *support)
        return make_rows(columns, allowed, text.starts, text.ends)

    def save(self, folder: Path) -> None:
        self._stems.save(folder)
        self._speller.save(folder / "speller")

    def load(self, folder: Path) -> None:
        self._stems, self._speller = Stems.load(folder), Linear.load(folder / "speller")


def _tags(words: Words, chosen: Longs) -> tuple[Longs, Longs, Longs]:
    """For each letter of each chosen candidate: which of them it is in, its position, its tag."""
    candidates, text = words.candidates, words.text
    word = candidates.word[chosen]
    owner, position = spread(text.starts[word], text.ends[word])
    start, end = candidates.start[chosen][owner], candidates.end[chosen][owner]
    in_stem = Tag.B_WRD + (position > start) + (position >= end) + (position > end)
    return owner, position, np.where(position < start, position - text.starts[word][owner], in_stem)


def _candidates(words: Words, tags: Longs) -> Longs:
    """For each word, the candidate that its tags describe; the whole word if there is none."""
    text, word = words.text, np.arange(len(words.text.starts))
    stem_letters = np.add.reduceat(
        (tags == Tag.B_WRD) | (tags == Tag.I_WRD), text.starts, dtype=int
    )
    start = text.starts + np.add.reduceat((tags >= 0) & (tags < Tag.B_WRD), text.starts, dtype=int)
    tagged = words.candidates.find(word, split_codes(text, word, start, start + stem_letters))
    return np.where(tagged >= 0, tagged, words.candidates.find(word, 0 * word))


def _string_columns(words: Words) -> list[Longs]:
    text = words.text
    word, position = spread(text.starts, text.ends)
    start, end = text.starts[word], text.ends[word]
    keys = SpanKeys(translated(text.letters, NORMALIZED))
    lengths = np.minimum(position - start, 8) * 9 + np.minimum(end - position, 8)
    columns = np.zeros((3, len(text.letters)), np.int64)
    columns[:, position] = keys(start, position), keys(position, end), lengths
    return list(columns)


def _evidence_columns(words: Words, seen: Longs, analyzed: Longs) -> list[Longs]:
    text = words.text
    useful = np.flatnonzero(seen + analyzed)
    owner, position, tags = _tags(words, useful)
    candidate = useful[owner]
    cell = ((tags == Tag.I_WRD) | (tags == Tag.I_SUFF)) * len(text.letters) + position
    columns = np.zeros((4, 2 * len(text.letters)), np.int64)
    # One number that ranks by whether the stem is analyzed at all, and then by the two grades.
    both = np.ravel_multi_index((analyzed > 0, seen, analyzed), (2, GRADES, GRADES))
    for column, values in zip(columns, (seen, analyzed, both), strict=False):
        np.maximum.at(column, cell, values[candidate])
    np.bitwise_or.at(columns[3], cell, words.pos_sets[candidate])
    return list(columns.reshape(8, -1))
