"""Chooses a combination's members by what each adds to the others.

A combination follows the n-grams that most members have. So a set of outputs is judged by the
cosine between the sum of their n-grams and the references'. Errors that they do not share cancel.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from segkit.combining.text import Outputs, encode
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.numbering import number, pair_keys
from segkit_decoder.sentences import Doubles, Sentences, concatenate, ranges, respell

_WORD_ORDERS, _LETTER_ORDERS = (1, 2, 3, 4), (4, 6)


class MemberChoice:
    def __init__(
        self, outputs: Outputs, references: Sequence[Sequence[str]], *, by_letters: bool
    ) -> None:
        vocabulary, self._names = Vocabulary(), list(outputs)
        texts = [encode(lines, vocabulary) for lines in (*outputs.values(), *references)]
        if by_letters:
            texts = [respell(text, vocabulary.spellings()) for text in texts]
        orders = _LETTER_ORDERS if by_letters else _WORD_ORDERS
        self._products = [_inner_products(texts, order) for order in orders]

    def merit(self, members: Sequence[str]) -> float:
        """The geometric mean, over the orders of n-grams, of the cosine."""
        rows, wanted = list(map(self._names.index, members)), slice(len(self._names), None)
        cosines = [
            own[rows, wanted].sum() / np.sqrt(own[np.ix_(rows, rows)].sum() + 1)
            for own in self._products
        ]
        return float(np.exp(np.log1p(cosines).mean()))

    def extended(self, members: Sequence[str], size: int) -> list[str]:
        """`members`, and one by one the output that adds most, until there are `size`."""
        chosen = list(members)
        while len(chosen) < min(size, len(self._names)):
            others = (name for name in self._names if name not in chosen)
            chosen.append(max(others, key=lambda name: self.merit([*chosen, name])))
        return chosen


def _inner_products(texts: Sequence[Sentences], order: int) -> Doubles:
    """[text, text], of the n-grams that each has in each line."""
    rows, lines = concatenate(texts), texts[0].size
    ngram_counts = np.maximum(rows.lengths - order + 1, 0)
    row = np.repeat(np.arange(rows.size), ngram_counts)
    starts = ranges(rows.offsets[:-1], ngram_counts)
    kind = (row % lines).astype(np.int32)
    for place in range(order):
        kind = number(pair_keys(kind, rows.tokens[starts + place]))[0]
    shape = len(texts), kind.max(initial=0) + 1
    counts = sparse.csr_array((np.ones(len(kind)), (row // lines, kind)), shape).sign()
    return np.asarray((counts @ counts.T).toarray())
