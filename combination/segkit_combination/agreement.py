"""The n-grams of each sentence's hypotheses, and the systems that have each of them.

Words are numbered anew for each sentence, so that one n-gram automaton serves all sentences. An
item is an n-gram of two to four words, or the k-th occurrence of a word: as in BLEU, a word that
is said once more than any system says it earns nothing.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import Hypotheses
from segkit_decoder.kernel import kernel, widen
from segkit_decoder.lm.automaton import compile_index, longest_ngram, start_state
from segkit_decoder.lm.estimate import estimate
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.numbering import pair_keys
from segkit_decoder.sentences import (
    END,
    RESERVED,
    START,
    UNKNOWN,
    Doubles,
    Flags,
    Floats,
    Ints,
    Longs,
    Sentences,
    offsets_of,
)

ORDER = 4


class Agreement:
    """Items are numbered: first the automaton's rows, then each local word's occurrences.

    Each word has one more occurrence than any hypothesis has, which stands for all further ones.
    """

    def __init__(self, hypotheses: Hypotheses) -> None:
        words, sentence = hypotheses.words, hypotheses.sentence
        keys = np.unique(pair_keys(np.repeat(sentence, words.lengths), words.tokens))
        self._keys = np.concatenate((np.arange(-RESERVED, 0), keys))
        self.vocabulary_word: Ints = self._keys.astype(np.int32)
        self.vocabulary_word[:RESERVED] = range(RESERVED)
        self.local = local = self.localize(words, sentence)
        ngrams = estimate(local, ORDER)
        self.automaton = compile_index(ngrams)
        limits = np.zeros(len(self._keys), np.int64)
        np.maximum.at(limits, local.tokens, self._earlier_occurrences(local) + 1)
        self.occurrences: Longs = len(ngrams.word) + offsets_of(limits + 1)
        """Local word `w` has the items `occurrences[w]:occurrences[w + 1]`."""
        orders, self.suffixes = _orders_and_suffixes(ngrams, self.occurrences[-1])
        """[item, item]: marks the items that end where the first one does, itself included."""
        self.order = np.concatenate(
            (np.where(orders > 1, orders, 0), np.ones(limits.sum() + len(limits), int))
        )
        """For each item; 0 for the automaton's unigrams, which never count."""
        self.last_word: Ints = np.concatenate(
            (ngrams.word, np.repeat(np.arange(len(limits), dtype=np.int32), limits + 1))
        )
        self._context = ngrams.context
        last = self.last_word.copy()
        ends = np.flatnonzero((ngrams.word == END) & (orders > 1))
        last[ends] = ngrams.word[ngrams.context[ends]]
        self.sentence: Longs = np.maximum(self._keys >> 32, 0)[last]
        self.votes: Floats = self.items(local).sign().T @ hypotheses.votes
        """[item, system]"""

    def words_of(self, items: Longs) -> Ints:
        """[item, position]: the vocabulary's words in items of one order."""
        columns = [self.last_word[items]]
        for _ in range(self.order[items].max(initial=1) - 1):
            items = self._context[items].astype(np.int64)
            columns.insert(0, self.last_word[items])
        return self.vocabulary_word[np.column_stack(columns)]

    def opens_sentence(self) -> Flags:
        """For each of the automaton's rows, whether its n-gram stands at a sentence's start."""
        first = np.arange(len(self._context))
        for _ in range(ORDER - 1):
            first = np.where(self._context[first] == NO_CONTEXT, first, self._context[first])
        return np.asarray(self.last_word[first] == START)

    def support(self, trust: Doubles) -> Floats:
        """For each item, the share of the trust that stands behind it."""
        support: Floats = np.einsum("is,s->i", self.votes, trust.astype(np.float32))
        return support

    def found_in(self, references: Sequence[Sentences]) -> Flags:
        sentence = np.arange(references[0].size, dtype=np.int32)
        counts = [self.items(self.localize(words, sentence)).sum(0) for words in references]
        return np.asarray(np.any(counts, 0))

    def is_repeat(self, items: Longs) -> Flags:
        return np.asarray(items > self.occurrences[self.last_word[items]])

    def localize(self, words: Sentences, sentence: Ints) -> Sentences:
        """Row `i` in the local words of `sentence[i]`; UNKNOWN where no hypothesis has a word."""
        keys = pair_keys(np.repeat(sentence, words.lengths), words.tokens)
        local = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        tokens = np.where(self._keys[local] == keys, local, UNKNOWN)
        return Sentences(tokens.astype(np.int32), words.offsets)

    def longest_items(self, local: Sentences) -> sparse.csr_array:
        """[row, item]: counts each word's occurrence, and the longest n-gram that ends in it."""
        ngrams = np.empty(len(local.tokens) + local.size, np.int64)
        _find_ngrams(self.automaton, local.tokens, local.offsets, ngrams)
        occurrences = np.minimum(
            self.occurrences[local.tokens] + self._earlier_occurrences(local),
            self.occurrences[local.tokens + 1] - 1,
        )
        items = np.insert(
            ngrams, np.repeat(offsets_of(local.lengths + 1)[1:], local.lengths), occurrences
        )
        counts = np.ones(len(items), np.float32), items, offsets_of(2 * local.lengths + 1)
        return sparse.csr_array(counts, (local.size, self.occurrences[-1]))

    def items(self, local: Sentences) -> sparse.csr_array:
        """[row, item]: how often the row has the item."""
        return self.longest_items(local) @ self.suffixes

    def _earlier_occurrences(self, local: Sentences) -> Longs:
        earlier = np.empty(len(local.tokens), np.int64)
        _count_earlier(local.tokens, local.offsets, np.zeros(len(self._keys), np.int64), earlier)
        return earlier


def _orders_and_suffixes(ngrams: Ngrams, items: int) -> tuple[Longs, sparse.csr_array]:
    keys = pair_keys(ngrams.context, ngrams.word)
    by_key = np.argsort(keys)
    orders, suffix = np.ones(len(keys), np.int64), np.full(len(keys), NO_CONTEXT, np.int32)
    rows = np.flatnonzero(ngrams.context == NO_CONTEXT)
    for order in range(2, ORDER + 1):
        rows = np.flatnonzero(np.isin(ngrams.context, rows))
        wanted = pair_keys(suffix[ngrams.context[rows]], ngrams.word[rows])
        orders[rows], suffix[rows] = order, by_key[np.searchsorted(keys[by_key], wanted)]
    rows = np.flatnonzero(orders > 2)
    shorter = sparse.csr_array((np.ones(len(rows), np.float32), (rows, suffix[rows])), (items,) * 2)
    counted = np.ones(items, np.float32)
    counted[: len(orders)] = orders > 1
    return orders, sparse.diags_array(counted).tocsr() + shorter + shorter @ shorter


@kernel
def _find_ngrams(automaton: Ints, tokens: Ints, offsets: Longs, ngrams: Longs) -> None:
    """The longest n-gram that ends in each token, and in the end of each row."""
    for row in range(len(offsets) - 1):
        state, end = start_state(automaton), offsets[row + 1]
        for position in range(offsets[row], end + 1):
            word = tokens[position] if position < end else END
            ngrams[position + row], state = longest_ngram(automaton, state, widen(word))


@kernel
def _count_earlier(tokens: Ints, offsets: Longs, seen: Longs, earlier: Longs) -> None:
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            earlier[position] = seen[tokens[position]]
            seen[tokens[position]] += 1
        for position in range(offsets[row], offsets[row + 1]):
            seen[tokens[position]] = 0
