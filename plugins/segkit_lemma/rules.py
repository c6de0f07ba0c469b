"""Edit rules, which turn a form into its lemma and carry over to words never seen."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import segkit
from segkit_tagging.surface import shared_length

LOWER, TITLE, OTHER = range(3)
"""The casings of a word. A rule with OTHER keeps the form's own."""

LONGEST_CUT = 16
_SHARED_STEM = 3  # Letters that form and lemma must share for a prefix to count as one.
_LONGEST_PREFIX, _LONGEST_NEW_PREFIX = 8, 3
_COMMON_STARTS, _COMMON_ENDINGS, _LEAST_WORDS = 24, 12, 5


class Rule(NamedTuple):
    """Take `prefix` and `cut` final letters away, add `new_prefix` and `ending`, set the casing."""

    prefix: str
    cut: int
    ending: str
    casing: int
    new_prefix: str = ""

    def apply(self, form: str, lang: str | None = None) -> str:
        stem = form[len(self.prefix) : -self.cut or None]
        lemma = (self.new_prefix + stem + self.ending).strip() or form
        if self.casing == OTHER:
            return lemma
        lowered = segkit.lower(lemma, lang)
        return lowered if self.casing == LOWER else segkit.capitalized(lowered, lang)


KEEP = Rule("", 0, "", OTHER)


def casing_of(word: str) -> int:
    return LOWER if word == word.lower() else TITLE if word == word.capitalize() else OTHER


def rule_between(form: str, lemma: str, lang: str | None = None) -> Rule:
    casing = casing_of(lemma)
    if casing != OTHER:
        form, lemma = segkit.lower(form, lang), segkit.lower(lemma, lang)
    shared, start, new_start = shared_length(form, lemma), 0, 0
    if shared < min(len(lemma), _SHARED_STEM + 1):
        for new in range(min(_LONGEST_NEW_PREFIX, len(lemma) - _SHARED_STEM) + 1):
            old = form.find(lemma[new : new + _SHARED_STEM], 0, _LONGEST_PREFIX + _SHARED_STEM)
            if old >= 0 and (length := shared_length(form[old:], lemma[new:])) > shared:
                shared, start, new_start = length, old, new
    cut, ending = len(form) - start - shared, lemma[new_start + shared :]
    return Rule(segkit.lower(form[:start], lang), cut, ending, casing, lemma[:new_start])


class CommonParts(NamedTuple):
    """The commonest parts of rules. With any cut, they make rules that the treebank never shows."""

    starts: list[tuple[str, str]]
    """Each is a prefix and a new prefix. The first leaves the word's start alone."""
    endings: list[str]

    @classmethod
    def of(cls, rules: Sequence[Rule]) -> Self:
        """From the rule of each distinct word."""
        plain = [rule for rule in rules if rule.casing != OTHER]
        starts = Counter(
            (one.prefix, one.new_prefix) for one in plain if one.prefix or one.new_prefix
        )
        endings = Counter(rule.ending for rule in plain if rule.ending)
        return cls(
            [
                ("", ""),
                *(
                    one
                    for one, words in starts.most_common(_COMMON_STARTS)
                    if words >= _LEAST_WORDS
                ),
            ],
            [
                "",
                *(
                    one
                    for one, words in endings.most_common(_COMMON_ENDINGS)
                    if words >= _LEAST_WORDS
                ),
            ],
        )

    def rules(self) -> list[Rule]:
        """In the order [casing, start, cut, ending]."""
        return [
            Rule(prefix, cut, ending, casing, new_prefix)
            for casing in (LOWER, TITLE)
            for prefix, new_prefix in self.starts
            for cut in range(LONGEST_CUT + 1)
            for ending in self.endings
        ]
