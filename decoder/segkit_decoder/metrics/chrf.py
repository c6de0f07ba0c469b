"""chrF (Popović, 2015) as sacrebleu computes it: six orders, β = 2, spaces left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segkit_decoder.metrics.metric import Summed, best_statistics, ratio
from segkit_decoder.metrics.ngrams import count_matches, ngram_totals
from segkit_decoder.sentences import Doubles, Floats, Ints, Sentences, respell

ORDER = 6
_BETA_SQUARED = 4


@dataclass
class Chrf:
    references: Sequence[Sentences]
    spellings: Sentences
    """Row `i` holds the characters of word `i`."""
    threads: int | None = None
    sign = 1

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """For each order: n-grams of the hypothesis, of its best reference, and of both."""
        characters, *references = (
            respell(words, self.spellings) for words in (hypotheses, *self.references)
        )
        choices = [self._against(characters, sentence, reference) for reference in references]
        return best_statistics(self, choices)

    def _against(self, hypotheses: Sentences, sentence: Ints, reference: Sentences) -> Floats:
        wanted = ngram_totals(reference.lengths[sentence], ORDER)
        offered = ngram_totals(hypotheses.lengths, ORDER) * (wanted > 0)
        matches = count_matches(hypotheses, sentence, [reference], ORDER, self.threads)
        return np.stack([offered, wanted, matches], -1, dtype=np.float32).reshape(-1, 3 * ORDER)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        offered, wanted, matches = (summed[..., column::3] for column in range(3))
        orders = (offered > 0).sum(axis=-1)
        precision = ratio(ratio(matches, offered).sum(axis=-1), orders)
        recall = ratio(ratio(matches, wanted).sum(axis=-1), orders)
        product = (1 + _BETA_SQUARED) * precision * recall
        return 100 * ratio(product, _BETA_SQUARED * precision + recall)
