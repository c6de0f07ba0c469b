"""The taggers' second classifier: given the cuts, which spelling does the stem get back?

The paper uses one for the feminine marker. This one also restores ى, وا and the article after ل.
"""

import numpy as np

from segkit.toolkit import Longs
from segkit_arabic.grammar import Spelling
from segkit_arabic.words import Words
from segkit_tagging.linear import ALLOWED, OWN_COLUMNS, Linear, Rows, any_order, make_rows
from segkit_tagging.text import SpanKeys, union

STEM, FIRST, LAST_TWO, LENGTH, SEEN, ANALYZED, ATTESTED = range(OWN_COLUMNS, OWN_COLUMNS + 7)
_TEMPLATES = [
    [(ALLOWED, 0), *((column, 0) for column in columns)]
    for columns in (
        *zip((STEM, FIRST, LAST_TWO, LENGTH, SEEN, ANALYZED, ATTESTED)),
        (),
        (FIRST, LENGTH),
        (ATTESTED, ANALYZED),
        (FIRST, ANALYZED),
    )
]


def train_speller(words: Words, support: tuple[Longs, Longs], chosen: Longs, seed: int) -> Linear:
    from segkit_tagging.training import train_svm

    rows, labels = _rows(words, support, chosen), words.candidates.spelling[chosen]
    return train_svm(rows, labels, any_order(len(Spelling)), _TEMPLATES, cost=0.2, seed=seed)


def spelled(speller: Linear, words: Words, support: tuple[Longs, Longs], cuts: Longs) -> Longs:
    """For each word, the candidate with the same cuts as the given one and the best spelling."""
    spelling = speller.predict(_rows(words, support, cuts))
    return words.candidates.find(np.arange(len(cuts)), words.candidates.code[cuts] + spelling)


def _rows(words: Words, support: tuple[Longs, Longs], chosen: Longs) -> Rows:
    """A row for each word. The evidence for all its spellings is packed into one number."""
    candidates, letters, size = words.candidates, words.text.letters, len(chosen)
    cuts = candidates.cuts
    rivals = np.flatnonzero(cuts == cuts[chosen][candidates.word])
    word, spelling = candidates.word[rivals], candidates.spelling[rivals]
    seen, analyzed = (values[rivals] for values in support)
    start, end = candidates.start[chosen], candidates.end[chosen]
    keys = SpanKeys(letters)
    columns = [keys(start, end), letters[start], keys(end - 2, end), np.minimum(end - start, 8)]
    grades = seen, analyzed > 0, seen > 0
    columns += [union(word, values << 2 * spelling, size) for values in grades]
    return make_rows(
        columns, union(word, 1 << spelling, size), np.arange(size), np.arange(size) + 1
    )
