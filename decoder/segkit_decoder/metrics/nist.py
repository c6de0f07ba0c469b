"""The NIST score (Doddington, 2002), as the script mteval-v13a computes it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segkit_decoder.metrics.metric import Summed, ratio, reference_lengths
from segkit_decoder.metrics.ngrams import count_matches, ngram_totals
from segkit_decoder.numbering import pair_keys
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences, concatenate

ORDER = 5
# An output two thirds as long as its references gets half its score.
_BREVITY = np.log(0.5) / np.log(2 / 3) ** 2


@dataclass
class Nist:
    references: Sequence[Sentences]
    threads: int | None = None
    sign = 1

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """The bits that match in each order, the n-grams in each, and the reference length."""
        bits = _information(concatenate(self.references))
        columns = (
            count_matches(hypotheses, sentence, self.references, ORDER, self.threads, bits),
            ngram_totals(hypotheses.lengths, ORDER),
            reference_lengths(self.references, sentence).mean(axis=1),
        )
        return np.column_stack(columns).astype(np.float32)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        bits, totals, wanted = summed[..., :ORDER], summed[..., ORDER:-1], summed[..., -1]
        share = np.clip(ratio(totals[..., 0], wanted), 1e-9, 1)
        return np.asarray(ratio(bits, totals).sum(axis=-1) * np.exp(_BREVITY * np.log(share) ** 2))


def _information(text: Sentences) -> Floats:
    """For the n-grams that start at each token: how much the last word adds to the others."""
    room = np.repeat(text.offsets[1:], text.lengths) - np.arange(len(text.tokens))
    bits = np.zeros((len(room), ORDER), np.float32)
    ngram, count = np.zeros(len(room), np.int32), np.full(len(room), len(room))
    for n in range(ORDER):
        starts = np.flatnonzero(room > n)
        keys = pair_keys(ngram[starts], text.tokens[starts + n])
        _, found, counts = np.unique(keys, return_inverse=True, return_counts=True)
        bits[starts, n] = np.log2(count[starts] / counts[found])
        ngram[starts], count[starts] = found, counts[found]
    return bits
