"""For each word type, the pairs of rule and tag that it may have."""

from segkit.toolkit import find_rows, inline, kernel, step, widen
from segkit_lemma import columns as of
from segkit_lemma.columns import Knowledge
from segkit_lemma.evidence import WHOLE, describe, describe_word, lemma_hash, share_notes
from segkit_lemma.hashing import Array, Strings, extend, span_hash, tail_hash
from segkit_lemma.rules import LOWER, OTHER

_COMMON = 3
"""A form whose count has this many binary digits gets no guesses from its ending."""
_GUESSES, _FEW_GUESSES = 12, 4
"""For a word that nothing lists, and for one that treebank or lexicon has."""
_BUILT_ON = 4
"""So many of the first guesses are tried with a further suffix or a prefix taken off."""
_INNER_ENDING, _INNER_RULES = 5, 2
_SHORTEST_STEM = 2
_MOST_CANDIDATES = 96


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
    while row < end and (rows[row, of.RULE] != rule or rows[row, of.TAG] != tag):
        row += 1
    if row == first + _MOST_CANDIDATES:
        return end
    rows[row, of.RULE], rows[row, of.TAG] = rule, tag
    if not rows[row, column]:
        rows[row, column] = note
    return max(end, row + 1)


@inline
def _guess(
    known: Knowledge, words: Strings, word: int, kind: int, rows: Array, first: int, end: int
) -> int:
    """Add the analyses of rare words with the same ending, backing off to shorter endings."""
    table = known.treebank
    limit = end + (
        _FEW_GUESSES if rows[first, of.SEEN] or rows[first, of.LEXICON_RULE] else _GUESSES
    )
    longest = min(of.LONGEST_ENDING, words.offsets[word + 1] - words.offsets[word] - 1)
    for length in range(longest, -1, -1):
        low, high = find_rows(table, extend(tail_hash(words, word, length), kind))
        for entry in range(low, high):
            rule, tag = _analysis(known, entry)
            if _fits(known, words, word, rule):
                note = ((length + 1) << of.NOTE_BITS) + table.notes[entry]
                end = _add(rows, first, end, rule, tag, widen(of.ENDING_NOTE), note)
            if end >= limit:
                return end
        if length == 1 and high > low:
            break
    return end


@inline
def _add_listed(known: Knowledge, rule: int, rows: Array, first: int, end: int) -> int:
    """Mark the candidates that agree with a rule of the lexicon, after adding it if none has it."""
    row = first
    while row < end and rows[row, of.RULE] != rule:
        row += 1
    if row == end:
        low, high = find_rows(known.treebank, extend(rule, widen(of.BY_RULE)))
        for entry in range(low, max(low + 1, high)):
            usual = known.treebank.values[entry] if entry < high else rows[first, of.TAG]
            tag = usual % len(known.classes)
            end = _add(rows, first, end, rule, tag, widen(of.ENDING_NOTE), widen(of.FROM_LEXICON))
    for row in range(first, end):
        rows[row, of.IN_LEXICON] |= of.FORM_LISTED
        if known.edits[rows[row, of.RULE]] == known.edits[rule]:
            rows[row, of.IN_LEXICON] |= of.PAIR_LISTED
    return end


@step
def _add_known_lemmas(
    known: Knowledge, words: Strings, word: int, rows: Array, first: int, end: int
) -> int:
    """Add each lemma of the treebank that some rule of common parts leads to."""
    table, rules = known.treebank, known.common_rules
    longest = words.offsets[word + 1] - words.offsets[word] - _SHORTEST_STEM
    for start in range(rules.shape[1]):
        for cut in range(min(longest + 1, rules.shape[2])):
            if not _fits(known, words, word, rules[LOWER, start, cut, 0]):
                break
            for ending in range(rules.shape[3]):
                lemma = lemma_hash(
                    known, words, word, rules[LOWER, start, cut, ending], widen(WHOLE)
                )
                low, high = find_rows(table, extend(lemma, widen(of.BY_LEMMA)))
                for entry in range(low, high):
                    casing = table.values[entry] & of.CASING_MASK
                    word_class = widen(table.values[entry] >> of.CASING_BITS)
                    if casing < OTHER:
                        rule = rules[casing, start, cut, ending]
                        tag = _tag_of_class(known, word_class, rows, first, end)
                        end = _add(
                            rows, first, end, rule, tag, widen(of.ENDING_NOTE), widen(of.FROM_LEMMA)
                        )
    return end


@inline
def _tag_of_class(known: Knowledge, word_class: int, rows: Array, first: int, end: int) -> int:
    """The first guess's that fits, or else the class's usual one."""
    for row in range(first, end):
        if word_class in (of.LISTED, known.classes[rows[row, of.TAG]]):
            return widen(rows[row, of.TAG])
    low, high = find_rows(known.treebank, extend(word_class, widen(of.BY_CLASS)))
    return _analysis(known, low)[1] if high > low else widen(rows[first, of.TAG])


@step
def _add_stacked(
    known: Knowledge, words: Strings, word: int, rows: Array, first: int, end: int, guess: int
) -> int:
    """Take what a guess leaves of the word as a word itself, and guess by its ending again."""
    outer, start = rows[guess, of.RULE], words.offsets[word]
    stem_end, casing, added = words.offsets[word + 1] - known.cuts[outer], known.casings[outer], 0
    if not known.cuts[outer] or casing == OTHER:
        return end
    for length in range(min(_INNER_ENDING, stem_end - start - _SHORTEST_STEM), 0, -1):
        ending = span_hash(words, stem_end - length, stem_end, widen(0))
        low, high = find_rows(known.treebank, extend(ending, widen(of.BY_ENDING)))
        for entry in range(low, high):
            inner = _analysis(known, entry)[0]
            cut, common = known.cuts[outer] + known.cuts[inner], known.common_endings[inner]
            if (
                0 < known.cuts[inner] <= length
                and common >= 0
                and cut < known.common_rules.shape[2]
            ):
                rule, tag = known.common_rules[casing, 0, cut, common], rows[guess, of.TAG]
                end = _add(
                    rows, first, end, rule, tag, widen(of.ENDING_NOTE), widen(of.FROM_STACKING)
                )
                added += 1
                if added == _INNER_RULES:
                    return end
    return end


@step
def _add_prefixed(
    known: Knowledge, words: Strings, word: int, rows: Array, first: int, end: int, guess: int
) -> int:
    """Add the guess's change of the ending together with each common change of the start."""
    rules, own = known.common_rules, rows[guess, of.RULE]
    casing, cut, ending = known.casings[own], known.cuts[own], known.common_endings[own]
    if casing == OTHER or ending < 0 or cut >= rules.shape[2]:
        return end
    for start in range(rules.shape[1]):
        rule, tag = rules[casing, start, cut, ending], rows[guess, of.TAG]
        if _fits(known, words, word, rule):
            end = _add(rows, first, end, rule, tag, widen(of.ENDING_NOTE), widen(of.FROM_PREFIX))
    return end


@inline
def _propose(known: Knowledge, words: Strings, word: int, rows: Array, first: int) -> int:
    """The form's own analyses come first, then guesses, then what only the lexicon has."""
    table, end = known.treebank, first
    form = extend(words.tails[words.offsets[word]], widen(of.BY_FORM))
    low, high = find_rows(table, form)
    listed, listed_end = find_rows(known.lexicon, form)
    for entry in range(low, high):
        rule, tag = _analysis(known, entry)
        end = _add(rows, first, end, rule, tag, widen(of.FORM_NOTE), widen(table.notes[entry]))
    rows[first, of.SEEN] = table.notes[low] >> of.SHARE_BITS if high > low else 0
    rows[first, of.LEXICON_RULE] = known.lexicon.values[listed] + 1 if listed_end > listed else 0
    if rows[first, of.SEEN] < _COMMON:
        last_kind = (
            of.BY_ENDING if rows[first, of.SHAPE] & of.CASING_MASK == LOWER else of.BY_NAME_ENDING
        )
        for kind in range(of.BY_ENDING, last_kind + 1):
            end = _guess(known, words, word, kind, rows, first, end)
    end = max(end, first + 1)  # A row of zeros keeps the word as it is.
    if not rows[first, of.SEEN] and known.common_rules.size:
        guesses = min(end, first + _BUILT_ON)
        end = _add_known_lemmas(known, words, word, rows, first, end)
        for guess in range(first, guesses):
            end = _add_stacked(known, words, word, rows, first, end, guess)
            end = _add_prefixed(known, words, word, rows, first, end, guess)
    for entry in range(listed, listed_end):
        end = _add_listed(known, widen(known.lexicon.values[entry]), rows, first, end)
    return end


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
        rows[first, of.SHAPE] = shapes[word]
        describe_word(words, word, rows, first)
        end = _propose(known, words, word, rows, first)
        for row in range(first, end):
            for column in range(of.WORD, of.LENGTH + 1):
                rows[row, column] = rows[first, column]
            describe(known, words, word, rows, row)
        share_notes(rows, first, end)
        offsets[word + 1] = offsets[word] + end - first
        first = end
    return len(shapes)
