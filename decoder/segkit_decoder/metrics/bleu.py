"""BLEU (Papineni and others, 2002), with sacrebleu's default smoothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segkit_decoder.metrics.metric import Summed, ratio, reference_lengths
from segkit_decoder.metrics.ngrams import count_matches, ngram_totals
from segkit_decoder.sentences import Doubles, Floats, Ints, Longs, Sentences

ORDER = 4
# The columns of the statistics, in sacrebleu's order.
LENGTH, REFERENCE_LENGTH = 0, 1
MATCHES, TOTALS = slice(2, 2 + ORDER), slice(2 + ORDER, 2 + 2 * ORDER)


@dataclass
class Bleu:
    references: Sequence[Sentences]
    threads: int | None = None
    sign = 1

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        lengths = hypotheses.lengths
        columns = (
            lengths,
            _closest_lengths(self.references, lengths, sentence),
            count_matches(hypotheses, sentence, self.references, ORDER, self.threads),
            ngram_totals(lengths, ORDER),
        )
        return np.column_stack(columns).astype(np.float32)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        matches, totals = summed[..., MATCHES], summed[..., TOTALS]
        if not matches.all():
            # The k-th order without a match counts as 2**-k matches, unless nothing matches.
            missing = matches == 0
            smoothed = np.where(missing[..., :1], 0, 0.5 ** missing.cumsum(axis=-1))
            matches = np.where(missing, smoothed, matches)
        precision = ratio(matches, totals).prod(axis=-1) ** (1 / ORDER)
        shortfall = ratio(summed[..., REFERENCE_LENGTH], summed[..., LENGTH]) - 1
        return np.asarray(100 * precision * np.exp(-np.maximum(shortfall, 0)))


@dataclass
class LengthRatio:
    """The output's length over the reference length that BLEU's brevity penalty uses."""

    references: Sequence[Sentences]
    sign = 0

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        wanted = _closest_lengths(self.references, hypotheses.lengths, sentence)
        return np.stack([hypotheses.lengths, wanted], axis=1, dtype=np.float32)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        return ratio(summed[..., LENGTH], summed[..., REFERENCE_LENGTH])


def _closest_lengths(references: Sequence[Sentences], lengths: Longs, sentence: Ints) -> Longs:
    """Of two references that are equally close in length, the shorter one counts."""
    choices = np.sort(reference_lengths(references, sentence))
    closest = np.abs(choices - lengths[:, None]).argmin(axis=1)
    return np.asarray(choices[np.arange(len(lengths)), closest])
