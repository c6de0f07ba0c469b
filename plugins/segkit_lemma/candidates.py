"""For each word type, the pairs of rule and tag that it may have, and the evidence for each."""

from typing import NamedTuple

from segkit.toolkit import HashTable, find_rows, inline, kernel, widen
from segkit_lemma.hashing import Array, Strings, extend
from segkit_lemma.rules import LOWER, OTHER

# Kinds of key. In the treebank's table, a form, an ending (of lower-case lemmas, or of names) or a
# rule leads to analyses, and a lemma to its word classes. In the lexicon's, a form leads to rules.
BY_FORM, BY_ENDING, BY_NAME_ENDING, BY_RULE, BY_LEMMA = range(5)
LISTED = 0
"""The word class of the lexicon's lemmas, which are in the treebank's table."""
LONGEST_ENDING = 6
_COMMON = 3
"""A form whose count has this many binary digits gets no guesses from its ending."""
_GUESSES, _FEW_GUESSES = 12, 4
"""For a word that nothing lists, and for one that treebank or lexicon has."""
_MOST_CANDIDATES = 96

# Columns of a candidate. Those up to LEXICON_RULE are all that is needed in context.
(
    NOTHING, RULE, TAG, CLASS, CASING, LEMMA, WORD, END2, SHAPE,
    LEXICON_RULE, SEEN, END1, END3, END4, START, LENGTH,
    LEMMA_END2, LEMMA_END3, LEMMA_END5, FORM_NOTE, ENDING_NOTE, LEMMA_NOTE, LEMMA_SHARE, IN_LEXICON,
    COLUMNS,
) = range(25)  # fmt: skip
IN_CONTEXT = LEXICON_RULE

# Small numbers are packed into one, which is a feature's value or a cell of a saved table.
CASING_BITS = 2
"""A word's shape, and a lemma's word class, have the casing in their lowest bits."""
_CASING_MASK = (1 << CASING_BITS) - 1
SHARE_BITS = 4
"""A table's note has the value's share in its lowest bits, and the key's frequency above them."""
_NOTE_BITS = 8
"""ENDING_NOTE has the table's note in its lowest bits, and the ending's length above them."""
_FROM_LEXICON = 1
"""The ENDING_NOTE of a candidate that no ending suggests."""

# The flags of IN_LEXICON: whether it has the candidate's lemma, the form, and the two as a pair.
_LEMMA_IN_OTHER_CASING, _LEMMA_LISTED, _FORM_LISTED, _PAIR_LISTED = 1, 2, 4, 8
# LEMMA_NOTE sums these, for the treebank's lemma that fits best, above that lemma's frequency.
_LEMMA_SEEN, _SAME_CLASS, _SAME_CASING = 16, 16, 32
_HIGHEST_FREQUENCY = 3


class Knowledge(NamedTuple):
    """An analysis is `rule * len(classes) + tag`."""

    treebank: HashTable
    lexicon: HashTable
    prefixes: Strings
    endings: Strings
    edits: Array
    """Equal for rules that differ only in casing."""
    cuts: Array
    casings: Array
    classes: Array


@inline
def _tail(words: Strings, word: int, length: int) -> int:
    start = max(words.offsets[word], words.offsets[word + 1] - length)
    return words.tails[start] if length else 0


@inline
def _analysis(known: Knowledge, entry: int) -> tuple[int, int]:
    """Keys are hashes, so opening a model cannot tell which of its values must name a rule."""
    rule, tag = divmod(known.treebank.values[entry], len(known.classes))
    return min(rule, len(known.cuts) - 1), tag


@inline
def _fits(known: Knowledge, words: Strings, word: int, rule: int) -> bool:
    start, first = words.offsets[word], known.prefixes.offsets[rule]
    length = known.prefixes.offsets[rule + 1] - first
    fits = length + known.cuts[rule] <= words.offsets[word + 1] - start
    for at in range(length):
        fits = fits and words.letters[start + at] == known.prefixes.letters[first + at]
    return fits  # type: ignore[no-any-return]


@inline
def _add(rows: Array, first: int, end: int, rule: int, tag: int, column: int, note: int) -> int:
    """Add the candidate unless it is there, set its note unless it has one; return the new end."""
    row = first
    while row < end and (rows[row, RULE] != rule or rows[row, TAG] != tag):
        row += 1
    if row == first + _MOST_CANDIDATES:
        return end
    rows[row, RULE], rows[row, TAG] = rule, tag
    if not rows[row, column]:
        rows[row, column] = note
    return max(end, row + 1)


@inline
def _guess(
    known: Knowledge, words: Strings, word: int, kind: int, rows: Array, first: int, end: int
) -> int:
    """Add the analyses of rare words with the same ending, backing off to shorter endings."""
    table = known.treebank
    limit = end + (_FEW_GUESSES if rows[first, SEEN] or rows[first, LEXICON_RULE] else _GUESSES)
    longest = min(LONGEST_ENDING, words.offsets[word + 1] - words.offsets[word] - 1)
    for length in range(longest, -1, -1):
        low, high = find_rows(table, extend(_tail(words, word, length), kind))
        for entry in range(low, high):
            rule, tag = _analysis(known, entry)
            if _fits(known, words, word, rule):
                note = ((length + 1) << _NOTE_BITS) + table.notes[entry]
                end = _add(rows, first, end, rule, tag, widen(ENDING_NOTE), note)
            if end >= limit:
                return end
        if length == 1 and high > low:
            break
    return end


@inline
def _add_listed(known: Knowledge, rule: int, rows: Array, first: int, end: int) -> int:
    """Mark the candidates that agree with a rule of the lexicon, after adding it if none has it."""
    row = first
    while row < end and rows[row, RULE] != rule:
        row += 1
    if row == end:
        low, high = find_rows(known.treebank, extend(rule, widen(BY_RULE)))
        for entry in range(low, max(low + 1, high)):
            usual = known.treebank.values[entry] if entry < high else rows[first, TAG]
            tag = usual % len(known.classes)
            end = _add(rows, first, end, rule, tag, widen(ENDING_NOTE), widen(_FROM_LEXICON))
    for row in range(first, end):
        rows[row, IN_LEXICON] |= _FORM_LISTED
        if known.edits[rows[row, RULE]] == known.edits[rule]:
            rows[row, IN_LEXICON] |= _PAIR_LISTED
    return end


@inline
def _propose(known: Knowledge, words: Strings, word: int, rows: Array, first: int) -> int:
    """The form's own analyses come first, then guesses, then what only the lexicon has."""
    table, end = known.treebank, first
    form = extend(words.tails[words.offsets[word]], widen(BY_FORM))
    low, high = find_rows(table, form)
    listed, listed_end = find_rows(known.lexicon, form)
    for entry in range(low, high):
        rule, tag = _analysis(known, entry)
        end = _add(rows, first, end, rule, tag, widen(FORM_NOTE), widen(table.notes[entry]))
    rows[first, SEEN] = table.notes[low] >> SHARE_BITS if high > low else 0
    rows[first, LEXICON_RULE] = known.lexicon.values[listed] + 1 if listed_end > listed else 0
    if rows[first, SEEN] < _COMMON:
        last_kind = BY_ENDING if rows[first, SHAPE] & _CASING_MASK == LOWER else BY_NAME_ENDING
        for kind in range(BY_ENDING, last_kind + 1):
            end = _guess(known, words, word, kind, rows, first, end)
    end = max(end, first + 1)  # A row of zeros keeps the word as it is.
    for entry in range(listed, listed_end):
        end = _add_listed(known, widen(known.lexicon.values[entry]), rows, first, end)
    return end


@inline
def _describe_word(words: Strings, word: int, rows: Array, row: int) -> None:
    start, end = words.offsets[word], words.offsets[word + 1]
    rows[row, WORD], rows[row, LENGTH] = words.tails[start], min(end - start, 9)
    for column, length in ((END1, 1), (END2, 2), (END3, 3), (END4, 4)):
        rows[row, column] = _tail(words, word, length)
    for position in range(start, min(end, start + 3)):
        rows[row, START] = extend(rows[row, START], words.letters[position])


@inline
def _spell_lemma(known: Knowledge, words: Strings, word: int, rows: Array, row: int) -> int:
    """Hash the candidate's lemma in lower case from its end, noting the endings on the way."""
    rule = rows[row, RULE]
    added = known.endings.offsets[rule + 1] - known.endings.offsets[rule]
    stem_end = words.offsets[word + 1] - known.cuts[rule]
    prefix = known.prefixes.offsets[rule + 1] - known.prefixes.offsets[rule]
    state = 0
    for back in range(1, added + stem_end - words.offsets[word] - prefix + 1):
        if back <= added:
            state = extend(state, known.endings.letters[known.endings.offsets[rule + 1] - back])
        else:
            state = extend(state, words.letters[stem_end + added - back])
        if back <= 5:
            rows[row, LEMMA_END2 if back <= 2 else LEMMA_END3 if back == 3 else LEMMA_END5] = state
    return state


@inline
def _describe(known: Knowledge, words: Strings, word: int, rows: Array, row: int) -> None:
    """What treebank and lexicon say of the candidate's lemma."""
    lemma, casing = _spell_lemma(known, words, word, rows, row), known.casings[rows[row, RULE]]
    casing = rows[row, SHAPE] & _CASING_MASK if casing == OTHER else casing
    rows[row, CASING], rows[row, LEMMA] = casing, extend(lemma, casing)
    rows[row, CLASS] = known.classes[rows[row, TAG]]
    low, high = find_rows(known.treebank, extend(lemma, widen(BY_LEMMA)))
    for entry in range(low, high):
        word_class = known.treebank.values[entry] >> CASING_BITS
        same_casing = known.treebank.values[entry] & _CASING_MASK == casing
        if word_class == LISTED:
            rows[row, IN_LEXICON] |= _LEMMA_LISTED if same_casing else _LEMMA_IN_OTHER_CASING
        else:
            note = _LEMMA_SEEN + min(known.treebank.notes[entry] >> SHARE_BITS, _HIGHEST_FREQUENCY)
            note += _SAME_CLASS if word_class == rows[row, CLASS] else 0
            note += _SAME_CASING if same_casing else 0
            rows[row, LEMMA_NOTE] = max(rows[row, LEMMA_NOTE], note)


@inline
def _share_notes(rows: Array, first: int, end: int) -> None:
    """Give each candidate the note of the form's most frequent analysis with the same lemma."""
    for seen in range(first, end):
        if not rows[seen, FORM_NOTE]:
            break
        for row in range(first, end):
            if rows[row, LEMMA] == rows[seen, LEMMA] and not rows[row, LEMMA_SHARE]:
                rows[row, LEMMA_SHARE] = rows[seen, FORM_NOTE]


@kernel
def fill_candidates(
    known: Knowledge, words: Strings, shapes: Array, done: int, rows: Array, offsets: Array
) -> int:
    """Fill the zeroed `rows` for the words from `done` on, while they fit; return the next word.

    `offsets[word + 1]` becomes the end of the word's rows.
    """
    first = 0
    for word in range(done, len(shapes)):
        if first + _MOST_CANDIDATES > len(rows):
            return word
        rows[first, SHAPE] = shapes[word]
        _describe_word(words, word, rows, first)
        end = _propose(known, words, word, rows, first)
        for row in range(first, end):
            for column in range(WORD, LENGTH + 1):
                rows[row, column] = rows[first, column]
            _describe(known, words, word, rows, row)
        _share_notes(rows, first, end)
        offsets[word + 1] = offsets[word] + end - first
        first = end
    return len(shapes)
