"""Gives words from `fold_case` their case and their form of apostrophe back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import pydantic

from segkit.errors import SegkitError
from segkit.storage.files import read_json, write_json
from segkit.text.normalize import fold_case

_LINE_START = "\n"
_SENTENCE_ENDS = frozenset('.!?:"“‘„«»¿¡' + _LINE_START)


@dataclass(frozen=True)
class Truecaser:
    """Each word's usual spelling, its exceptions after certain words, and where capitals come."""

    spellings: dict[str, str]
    after_word: dict[str, str]
    """Keyed by the folded word before, a space, and the folded word."""
    capital_after: dict[str, bool]
    """Keyed by the last one or two punctuation marks before a word."""

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """Learn from tokenized sentences in their own case."""
        contexts = Counter(chain.from_iterable(map(_in_context, sentences)))
        forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        pairs: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (before, marks, word), count in contexts.items():
            # A capital at the start of a sentence says little about the word.
            initial = not _SENTENCE_ENDS.isdisjoint(marks)
            forms[fold_case(word)][word] += 0 if initial else count
            if not initial:
                pairs[f"{fold_case(before)} {fold_case(word)}"][word] += count
        usual = {key: max(seen, key=seen.__getitem__) for key, seen in forms.items()}
        after_word = {
            key: word
            for key, seen in pairs.items()
            for word, count in seen.items()
            if count > seen[usual[fold_case(word)]] + 1 and 2 * count > seen.total()
        }
        votes: Counter[str] = Counter()
        for (_, marks, word), count in contexts.items():
            if marks and usual[fold_case(word)].islower():
                for ending in dict.fromkeys([marks, marks[-1]]):
                    votes[ending] += count if word[0].isupper() else -count
        votes.setdefault(_LINE_START, sum(n for (_, m, w), n in contexts.items() if w.istitle()))
        return cls(usual, after_word, {marks: vote > 0 for marks, vote in votes.items()})

    def apply(self, words: Sequence[str], source: Iterable[str] = ()) -> list[str]:
        """Spell folded `words`. An unknown one that was copied from `source` keeps its case."""
        copied = {fold_case(word): word for word in source}
        spelled = []
        for before, marks, word in _in_context(words):
            usual = self.spellings.get(word) or copied.get(word, word)
            spelling = self.after_word.get(f"{before} {word}", usual)
            if marks and spelling.islower() and self._wants_capital(marks):
                spelling = spelling[0].title() + spelling[1:]
            spelled.append(spelling)
        return spelled

    def _wants_capital(self, marks: str) -> bool:
        fallback = marks[0] if marks[0] == _LINE_START else marks[-1]
        return self.capital_after.get(marks, self.capital_after.get(fallback, False))

    def save(self, path: Path) -> None:
        """Write one JSON file."""
        write_json(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return pydantic.TypeAdapter(cls).validate_python(read_json(path))
        except pydantic.ValidationError as error:
            raise SegkitError(f"{path} is damaged. Copy or make the folder again.") from error


def _in_context(words: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each word after the word before it and the last two punctuation marks between them."""
    before, marks = "", _LINE_START
    for word in words:
        is_mark = len(word) == 1 and not word.isalnum()
        yield before, "" if is_mark else marks, word
        before, marks = word, marks[-1:] + word if is_mark else ""
