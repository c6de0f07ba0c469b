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
    word_order: int = 0
    """The longest word n-grams that count too. With 2, this is chrF++ (Popović, 2017)."""
    sign = 1

    def statistics(self, hypotheses: Sentences, sentence: Ints) -> Floats:
        """For each order: n-grams of the hypothesis, of its best reference, and of both."""
        characters, choices = respell(hypotheses, self.spellings), []
        for reference in self.references:
            counts = self._count(characters, sentence, respell(reference, self.spellings), ORDER)
            if self.word_order:
                of_words = self._count(hypotheses, sentence, reference, self.word_order)
                counts = np.hstack((counts, of_words))
            choices.append(counts)
        return best_statistics(self, choices)

    def _count(
        self, hypotheses: Sentences, sentence: Ints, reference: Sentences, order: int
    ) -> Floats:
        wanted = ngram_totals(reference.lengths[sentence], order)
        offered = np.where(wanted > 0, ngram_totals(hypotheses.lengths, order), 0)
        matches = count_matches(hypotheses, sentence, [reference], order, self.threads)
        return np.stack([offered, wanted, matches], -1, dtype=np.float32).reshape(-1, 3 * order)

    @staticmethod
    def score(summed: Summed) -> Doubles:
        offered, wanted, matches = (summed[..., column::3] for column in range(3))
        orders = (offered > 0).sum(axis=-1)
        precision = ratio(ratio(matches, offered).sum(axis=-1), orders)
        recall = ratio(ratio(matches, wanted).sum(axis=-1), orders)
        product = (1 + _BETA_SQUARED) * precision * recall
        return 100 * ratio(product, _BETA_SQUARED * precision + recall)
