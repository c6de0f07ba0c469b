"""Fills in the columns that describe a word and each of its candidates."""

from segkit.toolkit import find_rows, inline, step, widen
from segkit_lemma import columns as of
from segkit_lemma.columns import Knowledge
from segkit_lemma.hashing import Array, Strings, extend, span_hash, tail_hash, whole_hash
from segkit_lemma.rules import OTHER

WHOLE = 1 << 30
"""For `lemma_hash`: all letters."""
# LEMMA_NOTE sums these, for the treebank's lemma that fits best, above that lemma's frequency.
_LEMMA_SEEN, _SAME_CLASS, _SAME_CASING = 16, 16, 32
_HIGHEST_FREQUENCY = 3
_A_FORM, _A_WORD_OF_TEXT, _THE_WORD_ITSELF = 1, 2, 4
"""The flags of AS_WORD."""


@inline
def describe_word(words: Strings, word: int, rows: Array, row: int) -> None:
    start, end = words.offsets[word], words.offsets[word + 1]
    rows[row, of.WORD], rows[row, of.LENGTH] = words.tails[start], min(end - start, 9)
    for column, length in ((of.END1, 1), (of.END2, 2), (of.END3, 3), (of.END4, 4)):
        rows[row, column] = tail_hash(words, word, length)
    rows[row, of.START1] = words.letters[start]
    rows[row, of.START2] = span_hash(words, start, min(end, start + 2), widen(0))
    for position in range(start, min(end, start + 3)):
        rows[row, of.START] = extend(rows[row, of.START], words.letters[position])


@inline
def lemma_hash(known: Knowledge, words: Strings, word: int, rule: int, most: int) -> int:
    """Of the last `most` letters of the lemma in lower case, read from its end."""
    stem = words.offsets[word] + known.prefixes.offsets[rule + 1] - known.prefixes.offsets[rule]
    endings, starts = known.endings, known.new_prefixes
    state, most = _read_back(endings, endings.offsets[rule], endings.offsets[rule + 1], 0, most)
    state, most = _read_back(words, stem, words.offsets[word + 1] - known.cuts[rule], state, most)
    return _read_back(starts, starts.offsets[rule], starts.offsets[rule + 1], state, most)[0]


@inline
def _read_back(strings: Strings, start: int, end: int, state: int, most: int) -> tuple[int, int]:
    """The hash with up to `most` more letters, and how many may still follow."""
    count = max(0, min(end - start, most))
    return span_hash(strings, end - count, end, widen(state)), most - count


@inline
def _describe_edit(known: Knowledge, words: Strings, word: int, rows: Array, row: int) -> None:
    rule, start, end = rows[row, of.RULE], words.offsets[word], words.offsets[word + 1]
    stem_end = max(start, end - known.cuts[rule])
    for column, length in ((of.LEMMA_END2, 2), (of.LEMMA_END3, 3), (of.LEMMA_END5, 5)):
        rows[row, column] = lemma_hash(known, words, word, rule, widen(length))
    rows[row, of.REMOVED] = tail_hash(words, word, end - stem_end)
    rows[row, of.REMOVED_START] = span_hash(words, stem_end, min(end, stem_end + 3), widen(0))
    rows[row, of.STEM_END1] = span_hash(words, max(start, stem_end - 1), stem_end, widen(0))
    rows[row, of.STEM_END2] = span_hash(words, max(start, stem_end - 2), stem_end, widen(0))
    rows[row, of.ADDED] = whole_hash(known.endings, rule)
    old, new = whole_hash(known.prefixes, rule), whole_hash(known.new_prefixes, rule)
    rows[row, of.START_EDIT] = extend(old, new)
    rows[row, of.LEMMA_LENGTH] = min(stem_end - start, 7)


@inline
def _as_word(known: Knowledge, lemma: int, form: int) -> int:
    if lemma == form:
        return _THE_WORD_ITSELF
    low, high = find_rows(known.treebank, extend(lemma, widen(of.BY_FORM)))
    first, end = find_rows(known.treebank, extend(lemma, widen(of.IN_TEXT)))
    return (_A_FORM if high > low else 0) | (_A_WORD_OF_TEXT if end > first else 0)


@step
def describe(known: Knowledge, words: Strings, word: int, rows: Array, row: int) -> None:
    """What treebank and lexicon say of the candidate's lemma."""
    lemma = lemma_hash(known, words, word, rows[row, of.RULE], widen(WHOLE))
    _describe_edit(known, words, word, rows, row)
    rows[row, of.AS_WORD] = _as_word(known, lemma, rows[row, of.WORD])
    casing = known.casings[rows[row, of.RULE]]
    casing = rows[row, of.SHAPE] & of.CASING_MASK if casing == OTHER else casing
    rows[row, of.CASING], rows[row, of.LEMMA] = casing, extend(lemma, casing)
    rows[row, of.CLASS] = known.classes[rows[row, of.TAG]]
    low, high = find_rows(known.treebank, extend(lemma, widen(of.BY_LEMMA)))
    for entry in range(low, high):
        word_class = known.treebank.values[entry] >> of.CASING_BITS
        same_casing = known.treebank.values[entry] & of.CASING_MASK == casing
        if word_class == of.LISTED:
            rows[row, of.IN_LEXICON] |= of.LEMMA_LISTED if same_casing else of.LEMMA_IN_OTHER_CASING
        else:
            note = _LEMMA_SEEN + min(
                known.treebank.notes[entry] >> of.SHARE_BITS, _HIGHEST_FREQUENCY
            )
            note += _SAME_CLASS if word_class == rows[row, of.CLASS] else 0
            note += _SAME_CASING if same_casing else 0
            rows[row, of.LEMMA_NOTE] = max(rows[row, of.LEMMA_NOTE], note)


@inline
def share_notes(rows: Array, first: int, end: int) -> None:
    """Give each candidate the note of the form's most frequent analysis with the same lemma."""
    for seen in range(first, end):
        if not rows[seen, of.FORM_NOTE]:
            break
        for row in range(first, end):
            if rows[row, of.LEMMA] == rows[seen, of.LEMMA] and not rows[row, of.LEMMA_SHARE]:
                rows[row, of.LEMMA_SHARE] = rows[seen, of.FORM_NOTE]
