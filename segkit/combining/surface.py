"""From folded words back to text, with the inputs' own case, quotation marks and spacing."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from segkit.combining.pieces import plain_form
from segkit.combining.text import SplitLine, Vote
from segkit.text.memo import Memo
from segkit.text.pieces import SPACED_LETTER
from segkit_decoder.sentences import Doubles

_OPENS, _WORD, _MARK = range(3)
_QUOTE = '"'
_PAIRED = re.compile('"+|”?(?:[“„][”“])*[“„]?|[«»]+')
_CONTEXT = 6
_STYLE_POWERS = (3, 1)
"""For words and for marks: how far a better record raises a system's influence."""

Bigram = tuple[str, str]
"""A folded word, after the one before it. The empty word stands before a line."""


def _kind_of(word: str) -> int:
    if SPACED_LETTER.match(word):
        return _WORD
    return _OPENS if word in ("", ".", "!", "?") else _MARK


_KIND = Memo(_kind_of)


def _style_of(word: str) -> int:
    """0 for letters and digits, and 1 for what has other marks."""
    return int(not word.isalnum())


def _written(text: SplitLine) -> Iterator[tuple[Bigram, str]]:
    return zip(pairwise(("", *text.words)), text.pieces, strict=True)


def _forms(texts: Iterable[SplitLine]) -> dict[Bigram, list[str]]:
    """The ways in which a word is written after another."""
    forms = defaultdict(list)
    for pair, piece in set(chain.from_iterable(map(_written, texts))):
        forms[pair].append(piece)
    return forms


def _firsts(votes: Iterable[Vote]) -> list[Vote]:
    return [vote for vote in votes if vote.is_first]


def learn_style(
    votes: Sequence[Sequence[Vote]], references: Sequence[Sequence[SplitLine]], systems: int
) -> Doubles:
    """[system, word or mark]: how often it writes as the references do, where systems differ."""
    counts = np.ones((systems, 2, 2))
    for line_votes, lines in zip(map(_firsts, votes), references, strict=True):
        forms, wanted = _forms(vote.text for vote in line_votes), _forms(lines)
        disputed = {pair for pair, pieces in forms.items() if len(pieces) > 1 and pair in wanted}
        for vote in line_votes if disputed else ():
            for pair, piece in _written(vote.text):
                if pair in disputed:
                    counts[vote.system, _style_of(pair[1]), int(piece in wanted[pair])] += 1
    return np.asarray((counts[..., 1] / counts[..., 0]) ** _STYLE_POWERS)


class Writer:
    """Systems vote on each word's form, if they have it after the same word, or a like one."""

    def __init__(self, votes: Sequence[Sequence[Vote]], influence: Doubles) -> None:
        self._ballots, self._influence = votes, influence.tolist()

    def select(self, sentence: int, words: Sequence[str]) -> str:
        """The unchanged line of the system with most influence, of those that have these words."""
        equal = [vote for vote in self._ballots[sentence] if vote.text.words == tuple(words)]
        chosen = max(equal, key=lambda vote: math.prod(self._influence[vote.system]))
        return "".join(chosen.text.pieces).lstrip()

    def write(self, sentence: int, words: Sequence[str]) -> str:
        votes = self._ballots[sentence]
        forms = _forms(vote.text for vote in _firsts(votes))
        pieces = []
        for position, pair in enumerate(pairwise(["", *words])):
            known = forms.get(pair, ())
            if pair[1] == _QUOTE:
                spaced = self._vote(votes, words, position)[0]
                mark = self._vote(self._quoting_alike(votes), words, position)[0]
                pieces.append(spaced[:-1] + mark[-1])
            elif len(known) == 1:
                pieces.append(known[0])
            else:
                piece, is_attested = self._vote(votes, words, position)
                pieces.append(piece if is_attested else self._adapt(piece, pair, votes))
        return "".join(pieces).lstrip()

    def _quoting_alike(self, votes: Sequence[Vote]) -> list[Vote]:
        """Those who use the winning kind of quotation marks, if possible in proper pairs."""
        camps = defaultdict(list)
        for vote in votes:
            if marks := "".join(p.lstrip() for p in vote.text.pieces if plain_form(p) == _QUOTE):
                camps[bool(_PAIRED.fullmatch(marks)), frozenset(marks)].append(vote)
        strengths = {
            key: sum(b.share * self._influence[b.system][1] for b in camps[key]) for key in camps
        }
        return camps[max(camps, key=lambda key: (key[0], strengths[key]))]

    def _vote(self, votes: Sequence[Vote], words: Sequence[str], position: int) -> tuple[str, bool]:
        """The winning piece, and whether its voters have it after the same word."""
        previous, word = words[position - 1] if position else "", words[position]
        tally: dict[tuple[bool, bool], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for system, (pieces, own), share, _ in votes:
            if word in own:
                at = _likest_place(own, words, position)
                before = own[at - 1] if at else ""
                fit = before == previous, _KIND[before] == _KIND[previous]
                tally[fit][pieces[at]] += share * self._influence[system][_style_of(word)]
        fit = max(tally)
        return max(tally[fit], key=tally[fit].__getitem__), fit[0]

    def _adapt(self, piece: str, pair: Bigram, votes: Sequence[Vote]) -> str:
        """Fit the case and spacing of a word that no system has after this one."""
        previous, word = pair
        if _KIND[word] != _WORD:
            return piece
        bare = piece.lstrip()
        if _KIND[previous] == _WORD:
            return " " + (bare.lower() if self._owes_case_to_place(bare, votes) else bare)
        after = [
            other
            for vote in _firsts(votes)
            for (before, folded), other in _written(vote.text)
            if before == previous and _KIND[folded] == _WORD
        ]
        capitals = sum(other.lstrip()[0].isupper() for other in after)
        if _KIND[previous] == _OPENS and 2 * capitals > len(after) and bare.islower():
            bare = bare[0].title() + bare[1:]
        elif previous == "," and self._owes_case_to_place(bare, votes):
            bare = bare.lower()
        spaces = {other[0].isspace() for other in after}
        is_spaced = spaces.pop() if len(spaces) == 1 else piece[0].isspace()
        return " " + bare if is_spaced else bare

    def _owes_case_to_place(self, word: str, votes: Sequence[Vote]) -> bool:
        return (
            word != word.lower()
            and " " + word not in _inside_pieces(votes)
            and self._inside[" " + word] < self._inside[" " + word.lower()]
        )

    @cached_property
    def _inside(self) -> Counter[str]:
        return Counter(_inside_pieces(chain.from_iterable(self._ballots)))


def _inside_pieces(votes: Iterable[Vote]) -> list[str]:
    """The pieces that follow a word, and so owe no capital to their place."""
    pairs = chain.from_iterable(pairwise(vote.text.pieces) for vote in _firsts(votes))
    return [piece for before, piece in pairs if before[-1].isalpha()]


def _likest_place(own: Sequence[str], words: Sequence[str], position: int) -> int:
    """Where `own` has the word at `position`, with most of the same words around it."""
    places = [at for at, word in enumerate(own) if word == words[position]]

    def likeness(at: int) -> tuple[bool, int, int]:
        back = min(at, position, _CONTEXT)
        reach = range(-back, min(len(own) - at, len(words) - position, _CONTEXT))
        same_before = own[at - 1] == words[position - 1] if back else at == position
        overlap = sum(own[at + step] == words[position + step] for step in reach)
        return same_before, overlap, -abs(at - position)

    return max(places, key=likeness) if len(places) > 1 else places[0]
