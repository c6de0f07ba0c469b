"""Learns a `Truecaser` from counts of each word after the one or two tokens before it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from segkit.text.casing import LINE_START, Truecaser, is_mark
from segkit.text.normalize import target_folding
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.numbering import Numbering, Tally, number, pair_keys, pairs_of
from segkit_decoder.phrases.ranking import best_rows
from segkit_decoder.sentences import (
    RESERVED,
    START,
    UNKNOWN,
    Doubles,
    Flags,
    Ints,
    Longs,
    Sentences,
)

_SENTENCE_ENDS = frozenset('.!?:"“‘„«»¿¡' + LINE_START)


class _Contexts(NamedTuple):
    """A row for each word after each history."""

    earlier: Ints
    """The token before `before` if that is a mark, and otherwise UNKNOWN."""
    before: Ints
    word: Ints
    counts: Doubles

    def select(self, rows: Flags) -> "_Contexts":
        return _Contexts._make(column[rows] for column in self)


class _Words:
    """What is known of each word id. START stands for the start of a line, and counts as a mark."""

    def __init__(self, vocabulary: Vocabulary, lang: str | None) -> None:
        self.spelled = vocabulary.tokens.copy()
        self.spelled[START] = LINE_START
        self.keys = Vocabulary()
        folded = self.keys.encode([list(map(target_folding(lang), vocabulary.tokens))], grow=True)
        self.key = folded.tokens
        """Its id among the folded `keys`."""
        self.is_mark = self.where(is_mark)

    def where(self, holds: Callable[[str], bool]) -> Flags:
        return np.fromiter(map(holds, self.spelled), np.bool_, len(self.spelled))

    def folded(self, word: int) -> str:
        return self.keys.tokens[int(self.key[word])]


def learn_casing(text: Sentences, vocabulary: Vocabulary, lang: str | None = None) -> Truecaser:
    """`text` holds tokenized sentences in their own case."""
    words = _Words(vocabulary, lang)
    contexts = _count_contexts(text, words)
    after_marks = words.is_mark[contexts.before] & ~words.is_mark[contexts.word]
    # A capital at the start of a sentence says little about the word.
    ends = words.where(_SENTENCE_ENDS.__contains__)
    inner = contexts.select(~(after_marks & (ends[contexts.before] | ends[contexts.earlier])))
    seen = np.bincount(inner.word, inner.counts, len(vocabulary))
    usual = best_rows(words.key, seen, 1)
    usual_of = usual[words.key - RESERVED]
    spellings = {words.folded(word): words.spelled[word] for word in usual if word >= RESERVED}

    is_lower = words.where(str.islower)[usual_of]
    telling = contexts.select(after_marks & is_lower[contexts.word])
    has_capital = words.where(lambda word: word[:1].isupper())[telling.word]
    telling = telling._replace(counts=np.where(has_capital, telling.counts, -telling.counts))
    votes = _votes_by_marks(telling, words)
    votes.setdefault(LINE_START, int(words.where(str.istitle).any()))
    truecaser = Truecaser(
        spellings,
        _exceptions(inner, usual_of, words),
        {marks: vote > 0 for marks, vote in votes.items()},
    )
    truecaser.learn_stops(_votes_by_stops(telling, words))
    return truecaser


def _count_contexts(text: Sentences, words: _Words) -> _Contexts:
    histories, tally = Numbering(), Tally()
    for part in text.parts():
        firsts = part.offsets[:-1][part.lengths > 0]
        before = np.roll(part.tokens, 1)
        before[firsts] = START
        earlier = np.where(words.is_mark[before], np.roll(before, 1), UNKNOWN)
        earlier[firsts] = UNKNOWN
        tally.count(pair_keys(histories.add(pair_keys(earlier, before))[0], part.tokens))
    history, word = pairs_of(tally.keys)
    earlier, before = pairs_of(histories.keys)
    return _Contexts(earlier[history], before[history], word, tally.sums)


def _exceptions(inner: _Contexts, usual_of: Longs, words: _Words) -> dict[str, str]:
    """The spellings that, after some word, clearly beat the usual one."""
    has_rivals = np.bincount(words.key)[words.key] > 1
    rivals = inner.select(has_rivals[inner.word])
    pair, _ = number(pair_keys(words.key[rivals.before], words.key[rivals.word]))
    form, firsts = number(pair_keys(pair, rivals.word))
    counts, totals = np.bincount(form, rivals.counts), np.bincount(pair, rivals.counts)
    as_usual = np.bincount(pair, np.where(rivals.word == usual_of[rivals.word], rivals.counts, 0))
    wins = (counts > as_usual[pair[firsts]] + 1) & (2 * counts > totals[pair[firsts]])
    return {
        f"{words.folded(before)} {words.folded(word)}": words.spelled[word]
        for before, word in zip(rivals.before[firsts[wins]], rivals.word[firsts[wins]], strict=True)
    }


def _votes_by_marks(telling: _Contexts, words: _Words) -> Counter[str]:
    """For a capital after the last mark, and after the last two."""
    by_marks, votes = Tally(), Counter[str]()
    earlier = np.where(words.is_mark[telling.earlier], telling.earlier, UNKNOWN)
    by_marks.count(pair_keys(earlier, telling.before), telling.counts)
    for first, last, vote in zip(*pairs_of(by_marks.keys), by_marks.sums, strict=True):
        for marks in dict.fromkeys(
            [words.spelled[first] + words.spelled[last], words.spelled[last]]
        ):
            votes[marks] += int(vote)
    return votes


def _votes_by_stops(telling: _Contexts, words: _Words) -> Iterator[tuple[str, str, int]]:
    is_stopped = words.where(".".__eq__)[telling.before] & ~words.is_mark[telling.earlier]
    stopped = telling.select(is_stopped)
    for earlier, word, vote in zip(stopped.earlier, stopped.word, stopped.counts, strict=True):
        if words.spelled[word][0].isalpha():
            yield words.folded(earlier), words.folded(word), int(vote)
