"""Edit rules, which turn a form into its lemma and carry over to words never seen."""

from os.path import commonprefix
from typing import NamedTuple

LOWER, TITLE, OTHER = range(3)
"""The casings of a word. A rule with OTHER keeps the form's own."""

_SHARED_STEM = 3  # Letters that form and lemma must share for a prefix to count as one.
_LONGEST_PREFIX = 4


class Rule(NamedTuple):
    """Take `prefix` and `cut` final letters away, add `ending`, and set the casing."""

    prefix: str
    cut: int
    ending: str
    casing: int

    def apply(self, form: str) -> str:
        prefix, cut, ending, casing = self
        lemma = (form[len(prefix) : -cut or None] + ending).strip() or form
        return (
            lemma.lower() if casing == LOWER else lemma.capitalize() if casing == TITLE else lemma
        )


KEEP = Rule("", 0, "", OTHER)


def casing_of(word: str) -> int:
    return LOWER if word == word.lower() else TITLE if word == word.capitalize() else OTHER


def rule_between(form: str, lemma: str) -> Rule:
    casing = casing_of(lemma)
    if casing != OTHER:
        form, lemma = form.lower(), lemma.lower()
    if form == lemma:
        return Rule("", 0, "", casing)
    start = max(0, form.find(lemma[:_SHARED_STEM], 0, _LONGEST_PREFIX + _SHARED_STEM))
    if len(lemma) < _SHARED_STEM:
        start = 0
    shared = len(commonprefix([form[start:], lemma]))  # noqa: RUF071
    return Rule(form[:start].lower(), len(form) - start - shared, lemma[shared:], casing)
