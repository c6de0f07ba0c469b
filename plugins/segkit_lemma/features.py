"""The lemmatizer's features: of a candidate alone, in its context, and of two tags in a row."""

from collections.abc import Sequence

import numpy as np

from segkit_lemma import columns as of
from segkit_lemma.crf import make_templates
from segkit_lemma.hashing import Array
from segkit_lemma.tags import parse_tag

CANDIDATE = make_templates(
    0,
    (of.TAG, of.END1), (of.TAG, of.END2), (of.TAG, of.END3),
    (of.RULE, of.TAG), (of.RULE, of.END3), (of.RULE, of.END4),
    (of.CLASS, of.START), (of.CLASS, of.CASING, of.SHAPE),
    (of.RULE, of.LENGTH), (of.RULE, of.SHAPE),
    (of.CLASS, of.LEMMA_END2), (of.CLASS, of.LEMMA_END3), (of.CLASS, of.LEMMA_END5),
    (of.FORM_NOTE, of.SEEN), (of.LEMMA_SHARE, of.SEEN), (of.ENDING_NOTE,),
    (of.LEMMA_NOTE, of.SEEN, of.SHAPE), (of.LEMMA_NOTE, of.CLASS), (of.LEMMA_NOTE, of.LENGTH),
    (of.IN_LEXICON, of.SEEN, of.SHAPE), (of.IN_LEXICON, of.CLASS),
    (of.LEXICON_RULE, of.RULE, of.CLASS),
    (of.REMOVED, of.ADDED), (of.REMOVED, of.ADDED, of.CLASS), (of.REMOVED, of.TAG),
    (of.REMOVED_START, of.STEM_END1, of.ADDED), (of.REMOVED_START, of.CLASS, of.ADDED),
    (of.STEM_END2, of.ADDED, of.CLASS), (of.STEM_END2, of.REMOVED, of.ADDED),
    (of.LEMMA_LENGTH, of.CLASS, of.LEMMA_NOTE), (of.LEMMA_LENGTH, of.AS_WORD),
    (of.AS_WORD, of.LEMMA_NOTE, of.SEEN), (of.AS_WORD, of.CLASS, of.SEEN),
    (of.START_EDIT, of.TAG), (of.START_EDIT, of.START1, of.CLASS), (of.START_EDIT, of.START),
    (of.START_EDIT, of.START2, of.LENGTH), (of.START1, of.TAG),
    (of.ENDING_NOTE, of.LEMMA_NOTE), (of.CASING, of.SHAPE, of.LENGTH), (of.LEMMA, of.SEEN),
)  # fmt: skip
FIRST_FORMATS_CANDIDATE = CANDIDATE[:22]

# Columns of a node, which is a candidate in its place in a sentence.
(
    _, TAG, CLASS, LEMMA, CASING, POS_CASE, WORD, SHAPE, BEFORE, AFTER, END_BEFORE, END_AFTER,
    SHAPE_BEFORE, SHAPE_AFTER, TWO_BEFORE, NODE_COLUMNS,
) = range(16)  # fmt: skip
CONTEXT = make_templates(
    1,
    (WORD, TAG), (WORD, LEMMA, SHAPE),
    (POS_CASE, BEFORE), (CLASS, AFTER), (TAG, END_BEFORE), (TAG, END_AFTER),
    (CASING, SHAPE, SHAPE_BEFORE), (CASING, SHAPE, SHAPE_AFTER), (CLASS, SHAPE, SHAPE_BEFORE),
    (LEMMA, END_AFTER), (LEMMA, END_BEFORE), (POS_CASE, TWO_BEFORE),
)  # fmt: skip

_AGREEING = ("Case", "Gender", "Number")
_, _TAG, _NEXT_TAG, _POS, _NEXT_POS, _POS_CASE, _NEXT_POS_CASE, _AGREEMENT = range(8)
TRANSITION = make_templates(
    2, (_TAG, _NEXT_TAG), (_POS_CASE, _NEXT_POS_CASE), (_POS, _NEXT_POS, _AGREEMENT)
)

_MOST_GENDERS = 64


def tag_view(tags: Sequence[str], *features: str) -> Array:
    """Numbers that are equal for the tags that agree in these features; 0 where all are absent."""
    numbers = {("",) * len(features): 0}
    values = (tuple(parse_tag(tag).get(name, "") for name in features) for tag in tags)
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def word_classes(tags: Sequence[str]) -> Array:
    """What all forms of a lemma share: the part of speech, and a noun's gender."""
    is_noun = np.array([parse_tag(tag)["POS"] in ("NOUN", "PROPN") for tag in tags])
    gender = np.where(is_noun, tag_view(tags, "Gender"), 0)
    return np.asarray(tag_view(tags, "POS") * _MOST_GENDERS + gender)


def transition_rows(tags: Sequence[str], states: int) -> Array:
    """A row for each pair of the first `states` tags."""
    first, second = np.divmod(np.arange(states * states), states)
    agreement = np.zeros_like(first)
    for values in (tag_view(tags, feature) for feature in _AGREEING):
        both = (values[first] > 0) & (values[second] > 0)
        agreement = agreement * 3 + both * (1 + (values[first] == values[second]))
    pos, pos_case = tag_view(tags, "POS"), tag_view(tags, "POS", "Case")
    views = (view[side] for view in (pos, pos_case) for side in (first, second))
    return np.column_stack([np.zeros_like(first), first, second, *views, agreement])
