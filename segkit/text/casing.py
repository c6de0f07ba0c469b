"""Gives words from `target_folding` their case and their form of apostrophe back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import pydantic

from segkit.errors import SegkitError
from segkit.storage.files import read_json, write_json
from segkit.text.normalize import capitalized, source_folding, with_ascii_numerals
from segkit.text.protected import is_protected

LINE_START = "\n"
_NUMBER_STOP = "0 ."
_LEAST_VOTES = 2
_LEAST_PART = 3
"""The letters of a word's part that is taken for a copy."""
_INNER_SIGMA, _FINAL_SIGMA = re.compile(r"ς(?=\w)"), re.compile(r"(?<=\w)σ$")

_Context = tuple[str, str, str, str]
"""The token before a word, the last two marks before it, the word before those if they are one
stop, and the word itself."""


class Copies(NamedTuple):
    """A source line, from which a translation may have copied words in their folded spelling."""

    words: Sequence[str]
    lang: str | None

    def spelling(self, copy: str) -> str | None:
        """That of the source's word, or else of its part, with Arabic numerals converted."""
        fold = source_folding(self.lang)
        for word in reversed(self.words):
            if fold(word) == copy:
                return word if is_protected(word) else with_ascii_numerals(word)
        for word in self.words if len(copy) >= _LEAST_PART else ():
            if (start := fold(word).find(copy)) >= 0 and not is_protected(word):
                return with_ascii_numerals(word[start : start + len(copy)])
        return None


@dataclass(frozen=True)
class Truecaser:
    """Each word's usual spelling, its exceptions after certain words, and where capitals come."""

    spellings: dict[str, str]
    after_word: dict[str, str]
    """Keyed by the folded word before, a space, and the folded word."""
    capital_after: dict[str, bool]
    """Keyed by the last one or two punctuation marks before a word.

    Where a stop ends an ordinal or an abbreviation, the key also has the word before it, and after
    a number perhaps the word after it too.
    """

    def learn_stops(self, votes_by_words: Iterable[tuple[str, str, int]]) -> None:
        """Note the words, and then the words after numbers, whose stop is unlike the usual one.

        Given are the folded words around a stop, with the votes for a capital after it.
        """
        after_stop = [(_stop_keys(before, word), vote) for before, word, vote in votes_by_words]
        for depth in (0, 1):
            votes: Counter[tuple[str, ...]] = Counter()
            for keys, vote in after_stop:
                if depth < len(keys):
                    votes[keys[: depth + 1]] += vote
            for keys, vote in votes.items():
                least = 1 if keys[0] == _NUMBER_STOP else _LEAST_VOTES
                if abs(vote) >= least and (vote > 0) != self._capital_after_stop(keys):
                    self.capital_after[keys[-1]] = vote > 0

    def apply(
        self, words: Sequence[str], lang: str | None = None, copies: Copies | None = None
    ) -> list[str]:
        """Spell folded `words`. An unknown one that is among the `copies` keeps its spelling."""
        spelled = []
        for before, marks, stopped, word in _in_context(words):
            usual = (
                self.spellings.get(word) or (copies and copies.spelling(word)) or self._mended(word)
            )
            spelling = self.after_word.get(f"{before} {word}", usual)
            if marks and spelling.islower() and not is_protected(word):
                if stopped:
                    wants_capital = self._capital_after_stop(_stop_keys(stopped, word))
                else:
                    wants_capital = self._wants_capital(marks)
                spelling = capitalized(spelling, lang) if wants_capital else spelling
            spelled.append(spelling)
        return spelled

    def _mended(self, word: str) -> str:
        """Pieces of a word in capitals were folded one by one, which may misplace a final sigma."""
        word = _FINAL_SIGMA.sub("ς", _INNER_SIGMA.sub("σ", word))
        return self.spellings.get(word, word)

    def _capital_after_stop(self, keys: Sequence[str]) -> bool:
        known = (self.capital_after[key] for key in reversed(keys) if key in self.capital_after)
        return next(known, self._wants_capital("."))

    def _wants_capital(self, marks: str) -> bool:
        fallback = marks[0] if marks[0] == LINE_START else marks[-1]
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


def _stop_keys(before: str, word: str) -> tuple[str, ...]:
    """The keys of `capital_after` for a stop between these words, the more general one first."""
    return (_NUMBER_STOP, f"{_NUMBER_STOP} {word}") if before[-1:].isdigit() else (f"{before} .",)


def is_mark(word: str) -> bool:
    return len(word) == 1 and not word.isalnum()


def _in_context(words: Sequence[str]) -> Iterator[_Context]:
    earlier, before, marks = "", "", LINE_START
    for word in words:
        if is_mark(word):
            yield before, "", "", word
            marks = marks[-1:] + word
        else:
            yield before, marks, earlier if marks == "." else "", word
            marks = ""
        earlier, before = before, word
