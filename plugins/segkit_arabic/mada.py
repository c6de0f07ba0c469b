"""MADA (Habash and Rambow, 2005): an SVM for each attribute, and the analysis that fits best."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from segkit.toolkit import Longs, best_in_groups
from segkit_arabic.attributes import (
    ATTRIBUTES,
    FEATURES,
    POS,
    UPOS_OF_POS,
    Readings,
    gold_options,
    options_of,
)
from segkit_arabic.emissions import UPOS
from segkit_arabic.stems import Evidence, Stems, evidence
from segkit_arabic.tables import Pos
from segkit_arabic.treebank import Treebank
from segkit_arabic.words import Words
from segkit_tagging.linear import ALLOWED, DECISION, OWN_COLUMNS, Linear, Rows, any_order, make_rows
from segkit_tagging.text import NumberedWords, SpanKeys, union

_WINDOW = range(-2, 3)
# A word's first or last one, two and three letters; all its parts of speech; its length.
WORD, POS_SET, LENGTH = range(OWN_COLUMNS, OWN_COLUMNS + 3)
HEADS, TAILS = range(LENGTH + 1, LENGTH + 4), range(LENGTH + 4, LENGTH + 7)
# Each holds a field of _BITS_PER_GRADE bits for each value of the attribute: the best grade of
# evidence among the word's readings that have the value.
SEEN, ANALYZED, BOTH = range(TAILS.stop, TAILS.stop + 3)

_TEMPLATES = [
    *([(WORD, at)] for at in _WINDOW),
    *([(POS_SET, at)] for at in _WINDOW),
    [(DECISION, -1)],
    [(DECISION, -2), (DECISION, -1)],
    *([(column, 0)] for column in (ALLOWED, *HEADS, *TAILS, SEEN, ANALYZED, BOTH)),
    *([(end[0], 0), (column, 0)] for end in (HEADS, TAILS) for column in (LENGTH, BOTH)),
    [(HEADS[1], 0), (ANALYZED, 0)],
    [(TAILS[1], 0), (ANALYZED, 0)],
    [(HEADS[1], 1)],
]
_BITS_PER_GRADE = 3
_IS_SEEN, _IS_ANALYZED = 1, 2
"""What the grade in BOTH is the sum of."""
_COST = 0.05
_STEM_WEIGHT = 0.05

_USUAL_UPOS = np.array([UPOS.index(UPOS_OF_POS.get(pos, "X").split()[0]) for pos in Pos])


class MadaModel(NamedTuple):
    stems: Stems
    classifiers: list[Linear]

    @classmethod
    def of(cls, treebank: Treebank, seed: int) -> Self:
        from segkit_tagging.training import train_svm

        stems, words, batch = Stems.of(treebank), treebank.words, treebank.batch
        support = evidence(words, stems, treebank.commonest()[0])
        annotated = (
            np.bincount(treebank.chosen[treebank.chosen >= 0], minlength=len(support.seen)) > 0
        )
        options = options_of(words, (support.seen > 0) | annotated)
        gold, usable = gold_options(options, treebank)
        has_features = np.array([bool(stem.feats) for stem in treebank.stems])
        positions, classifiers = _positions(batch), []
        all_rows = _rows(words, batch, options, support)
        for attribute, values, rows in zip(ATTRIBUTES, options.values, all_rows, strict=True):
            labels = np.zeros_like(rows.allowed)
            labels[positions] = values[gold]
            unlabelled = positions[~(usable & (has_features | (attribute not in FEATURES)))]
            rows.allowed[unlabelled] = 1 << labels[unlabelled]
            follows = any_order(attribute.values)
            classifiers.append(train_svm(rows, labels, follows, _TEMPLATES, cost=_COST, seed=seed))
        return cls(stems, classifiers)

    def choose(self, words: Words, batch: NumberedWords) -> tuple[Longs, Longs]:
        """For each token, the candidate and the part of speech of the best-scoring analysis."""
        support = evidence(words, self.stems)
        options = options_of(words, support.seen > 0)
        token, option = options.of_tokens(batch.tokens)
        positions = _positions(batch)[token]
        agreement = _STEM_WEIGHT * (support.seen + support.analyzed)[options.candidate[option]]
        all_rows = _rows(words, batch, options, support)
        for attribute, values, classifier, rows in zip(
            ATTRIBUTES, options.values, self.classifiers, all_rows, strict=True
        ):
            agreement += attribute.weight * classifier.scores(rows)[positions, values[option]]
        best = option[best_in_groups(token, agreement)]
        upos = _USUAL_UPOS[options.values[ATTRIBUTES.index(POS), best]]
        signs = np.array([_upos_by_signs(word) for word in batch.types], np.int64)[batch.tokens]
        return options.candidate[best], np.where(signs >= 0, signs, upos)

    def save(self, folder: Path) -> None:
        self.stems.save(folder)
        for attribute, classifier in zip(ATTRIBUTES, self.classifiers, strict=True):
            classifier.save(folder / attribute.name)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Stems.load(folder), [Linear.load(folder / name) for name, *_ in ATTRIBUTES])


def _upos_by_signs(word: str) -> int:
    """That of a word without letters, which the analyzer does not know; else -1."""
    if any(map(str.isalpha, word)):
        return -1
    return UPOS.index("NUM" if any(map(str.isdigit, word)) else "PUNCT")


def _positions(batch: NumberedWords) -> Longs:
    """The row of each token, with empty rows around each sentence for the window to see."""
    sentence = np.repeat(np.arange(len(batch.offsets) - 1), np.diff(batch.offsets))
    return np.arange(len(batch.tokens)) + (sentence + 1) * _WINDOW[-1]


def _rows(
    words: Words, batch: NumberedWords, options: Readings, support: Evidence
) -> Iterator[Rows]:
    """The rows for each attribute in turn. They share their cells, so use one before the next."""
    margins = np.arange(1, len(batch.offsets)) * _WINDOW[-1]
    starts, ends = batch.offsets[:-1] + margins, batch.offsets[1:] + margins
    type_at = np.full(len(batch.tokens) + len(batch.offsets) * _WINDOW[-1], -1)
    type_at[_positions(batch)] = batch.tokens

    def by_row(by_type: Longs) -> Longs:
        return np.append(by_type, 0).take(type_at)

    blank = np.zeros_like(type_at)
    cells = make_rows(
        [*map(by_row, _word_columns(words)), blank, blank, blank], blank, starts, ends
    ).cells
    word, size = words.candidates.word[options.candidate], len(batch.types)
    seen, analyzed = (values[options.candidate] for values in support)
    both = np.where(seen > 0, _IS_SEEN, 0) + np.where(analyzed > 1, _IS_ANALYZED, 0)
    for values in options.values:
        allowed = by_row(union(word, 1 << values, size))
        cells[:, ALLOWED] = allowed
        for column, grade in ((SEEN, seen), (ANALYZED, analyzed), (BOTH, both)):
            # Grade 2 is 0b011: with so many low bits set, the union of two grades is the higher.
            in_unary = (1 << grade) - 1
            cells[:, column] = by_row(union(word, in_unary << (_BITS_PER_GRADE * values), size))
        yield Rows(cells, allowed, starts, ends)


def _word_columns(words: Words) -> list[Longs]:
    text = words.text
    keys, starts, ends = SpanKeys(text.letters), text.starts, text.ends
    return [
        keys(starts, ends),
        union(words.candidates.word, words.pos_sets, len(starts)),
        np.minimum(ends - starts, 9),
        *(keys(starts, starts + length) for length in (1, 2, 3)),
        *(keys(ends - length, ends) for length in (1, 2, 3)),
    ]
