"""The tables that candidates come from, and the columns that describe a candidate."""

from typing import NamedTuple

from segkit.toolkit import HashTable
from segkit_lemma.hashing import Array, Strings

# Kinds of key. In the treebank's table, a form, an ending (of lower-case lemmas, or of names), a
# rule or a word class leads to analyses, and a lemma to its word classes. A word of raw text is
# just listed there. In the lexicon's table, a form leads to rules.
BY_FORM, BY_ENDING, BY_NAME_ENDING, BY_RULE, BY_LEMMA, BY_CLASS, IN_TEXT = range(7)
LISTED = 0
"""The word class of the lexicon's lemmas, which are in the treebank's table."""
LONGEST_ENDING = 9

# Columns of a candidate. Those up to LEXICON_RULE are all that is needed in context.
(
    NOTHING, RULE, TAG, CLASS, CASING, LEMMA, WORD, END2, SHAPE,
    LEXICON_RULE, SEEN, END1, END3, END4, START1, START2, START, LENGTH,
    LEMMA_END2, LEMMA_END3, LEMMA_END5, FORM_NOTE, ENDING_NOTE, LEMMA_NOTE, LEMMA_SHARE, IN_LEXICON,
    START_EDIT, ADDED, REMOVED, REMOVED_START, STEM_END1, STEM_END2, LEMMA_LENGTH, AS_WORD,
    COLUMNS,
) = range(35)  # fmt: skip
"""REMOVED is the ending that the rule takes away, and AS_WORD says where the lemma is a form."""
IN_CONTEXT = LEXICON_RULE

# Small numbers are packed into one, which is a feature's value or a cell of a saved table.
CASING_BITS = 2
"""A word's shape, and a lemma's word class, have the casing in their lowest bits."""
CASING_MASK = (1 << CASING_BITS) - 1
SHARE_BITS = 4
"""A table's note has the value's share in its lowest bits, and the key's frequency above them."""
NOTE_BITS = 8
"""ENDING_NOTE has the table's note in its lowest bits, and the ending's length above them."""
FROM_LEXICON, FROM_LEMMA, FROM_STACKING, FROM_PREFIX = range(1, 5)
"""The ENDING_NOTE of a candidate that no ending suggests."""

# The flags of IN_LEXICON: whether it has the candidate's lemma, the form, and the two as a pair.
LEMMA_IN_OTHER_CASING, LEMMA_LISTED, FORM_LISTED, PAIR_LISTED = 1, 2, 4, 8


class Knowledge(NamedTuple):
    """An analysis is `rule * len(classes) + tag`."""

    treebank: HashTable
    lexicon: HashTable
    prefixes: Strings
    new_prefixes: Strings
    endings: Strings
    edits: Array
    """Equal for rules that differ only in casing."""
    cuts: Array
    casings: Array
    common_endings: Array
    """Where each rule's ending is among the common ones, or -1."""
    common_rules: Array
    """[casing, start, cut, ending]: the rules of common parts. Models of format 1 have none."""
    classes: Array
