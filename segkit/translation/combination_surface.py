"""From folded words back to text, with the inputs' own case, quotation marks and spacing."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from segkit.text.memo import Memo
from segkit.translation.combination_text import SPACED_WORD, Ballot, fold, split
from segkit_decoder.sentences import Doubles

_OPENS, _WORD, _MARK = range(3)
_QUOTE = '"'
_PAIRED = re.compile('"+|”?(?:[“„][”“])*[“„]?|[«»]+')
_CONTEXT = 6
_STYLE_POWERS = (3, 1)  # For words and for marks: how far a better record raises a system's say.

Pair = tuple[str, str]


def _kind_of(word: str) -> int:
    """What a folded word means for the one after it. The empty word starts a line."""
    if SPACED_WORD.match(word):
        return _WORD
    return _OPENS if word in ("", ".", "!", "?") else _MARK


_KIND = Memo(_kind_of)


def _style_of(word: str) -> int:
    """0 for letters and digits, and 1 for what has other marks."""
    return int(not word.isalnum())


def _pairs(pieces: Sequence[str]) -> list[Pair]:
    return list(pairwise(["", *map(fold, pieces)]))


def _forms(ballots: Sequence[Ballot]) -> dict[Pair, set[str]]:
    """The ways in which a word is written after another."""
    forms = defaultdict(set)
    for ballot in ballots:
        for pair, piece in zip(_pairs(ballot.pieces), ballot.pieces, strict=True):
            forms[pair].add(piece)
    return forms


def learn_style(
    ballots: Sequence[Sequence[Ballot]], references: Sequence[Sequence[str]], systems: int
) -> Doubles:
    """[system, word or mark]: how often it writes as the references do, where systems differ."""
    counts = np.ones((systems, 2, 2))
    for cast, lines in zip(ballots, references, strict=True):
        cast = [ballot for ballot in cast if ballot.is_first]
        forms, wanted = _forms(cast), _forms([Ballot(0, split(line), 1, True) for line in lines])
        disputed = {pair for pair, pieces in forms.items() if len(pieces) > 1 and pair in wanted}
        for ballot in cast if disputed else ():
            for pair, piece in zip(_pairs(ballot.pieces), ballot.pieces, strict=True):
                if pair in disputed:
                    counts[ballot.system, _style_of(pair[1]), int(piece in wanted[pair])] += 1
    return np.asarray((counts[..., 1] / counts[..., 0]) ** _STYLE_POWERS)


class Writer:
    """Systems vote on each word's form, if they have it after the same word, or a like one."""

    def __init__(self, ballots: Sequence[Sequence[Ballot]], say: Doubles) -> None:
        self._ballots, self._say = ballots, say.tolist()

    def write(self, sentence: int, words: Sequence[str]) -> str:
        ballots = self._ballots[sentence]
        forms = _forms(ballots)
        pieces = []
        for position, pair in enumerate(pairwise(["", *words])):
            known = forms.get(pair, ())
            if pair[1] == _QUOTE:
                piece = self._vote(self._quoting_alike(ballots), words, position)
            elif len(known) == 1:
                (piece,) = known
            else:
                piece = self._vote(ballots, words, position)
            pieces.append(piece if known else self._adapt(piece, pair, ballots))
        return "".join(pieces).lstrip()

    def select(self, sentence: int, words: Sequence[str]) -> str:
        """The unchanged line of the system with most say, of those that have these words."""
        equal = [b for b in self._ballots[sentence] if list(map(fold, b.pieces)) == words]
        return "".join(max(equal, key=lambda b: math.prod(self._say[b.system])).pieces).lstrip()

    def _quoting_alike(self, ballots: Sequence[Ballot]) -> list[Ballot]:
        """Those who use the winning kind of quotation marks, if possible in proper pairs."""
        camps = defaultdict(list)
        for ballot in ballots:
            if marks := "".join(p.lstrip() for p in ballot.pieces if fold(p) == _QUOTE):
                camps[bool(_PAIRED.fullmatch(marks)), frozenset(marks)].append(ballot)
        says = {key: sum(b.share * self._say[b.system][1] for b in camps[key]) for key in camps}
        return camps[max(camps, key=lambda key: (key[0], says[key]))]

    def _vote(self, ballots: Sequence[Ballot], words: Sequence[str], position: int) -> str:
        previous, word = words[position - 1] if position else "", words[position]
        votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for ballot in ballots:
            own = list(map(fold, ballot.pieces))
            fits = [
                (_fit(own[at - 1] if at else "", previous), _overlap(own, at, words, position), at)
                for at, other in enumerate(own)
                if other == word
            ]
            if fits:
                fit, _, at = max(fits, key=lambda f: (f[0], f[1], -abs(f[2] - position)))
                say = self._say[ballot.system][_style_of(word)]
                votes[fit][ballot.pieces[at]] += ballot.share * say
        return max(votes[max(votes)].items(), key=lambda vote: vote[1])[0]

    def _adapt(self, piece: str, pair: Pair, ballots: Sequence[Ballot]) -> str:
        """Fit the case and spacing of a word that no system has after this one."""
        previous, word = pair
        if _KIND[word] != _WORD:
            return piece
        bare = piece.lstrip()
        after = [
            other
            for ballot in ballots
            for (before, _), other in zip(_pairs(ballot.pieces), ballot.pieces, strict=True)
            if before == previous and _KIND[fold(other)] == _WORD
        ]
        capitals = sum(other.lstrip()[0].isupper() for other in after)
        if _KIND[previous] == _OPENS and 2 * capitals > len(after) and bare.islower():
            bare = bare[0].title() + bare[1:]
        elif _KIND[previous] == _WORD and self._inside[" " + bare] < self._inside[" " + word]:
            bare = bare.lower() if not self._has_inside(ballots, bare) else bare
        spaces = {other[0] == " " for other in after}
        is_spaced = spaces.pop() if len(spaces) == 1 else piece[0] == " "
        return " " + bare if is_spaced or _KIND[previous] == _WORD else bare

    def _has_inside(self, ballots: Sequence[Ballot], bare: str) -> bool:
        return " " + bare in _inside_pieces([ballots])

    @cached_property
    def _inside(self) -> Counter[str]:
        return _inside_pieces(self._ballots)


def _inside_pieces(ballots: Sequence[Sequence[Ballot]]) -> Counter[str]:
    """The pieces that follow a word, and so owe no capital to their place."""
    return Counter(
        piece
        for cast in ballots
        for ballot in cast
        if ballot.is_first
        for before, piece in pairwise(ballot.pieces)
        if before[-1].isalpha()
    )


def _fit(before: str, wanted: str) -> int:
    return (before == wanted) + (_KIND[before] == _KIND[wanted])


def _overlap(own: Sequence[str], at: int, words: Sequence[str], position: int) -> int:
    """How many of the words around the two places are the same."""
    reach = range(-min(at, position, _CONTEXT), min(len(own) - at, len(words) - position, _CONTEXT))
    return sum(own[at + step] == words[position + step] for step in reach)
