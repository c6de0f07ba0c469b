"""Weighted minimum Bayes risk selection (Kumar and Byrne, 2004): one whole hypothesis wins."""

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import CombinationTask
from segkit_decoder.sentences import Doubles, offsets_of, ranges
from segkit_decoder.tuning.pool import Candidates


class Selection:
    """A hypothesis's utility for a system is its score with that system as the reference."""

    def __init__(self, task: CombinationTask) -> None:
        hypotheses = task.hypotheses
        words, sentence, votes = hypotheses.words, hypotheses.sentence, hypotheses.votes
        counts = hypotheses.skeleton_counts[sentence]
        judges = ranges(hypotheses.offsets[sentence], counts).astype(np.int32)
        metric = task.metric_for([words])
        judged = words.select(np.repeat(np.arange(words.size), counts))
        scores = metric.sign * metric.score(metric.statistics(judged, judges))
        # Times the judge's length, a sentence's score is its share of the corpus's score.
        gains = scores / 100 * words.lengths[judges]
        weighted, total = (
            sparse.csr_array((values, judges, offsets_of(counts)), (words.size,) * 2) @ votes
            for values in (gains, np.ones(len(gains)))
        )
        features = np.column_stack((weighted / np.maximum(total, 1e-9), votes, words.lengths))
        self._all = Candidates(sentence, features.astype(np.float32), words)

    def decode(self, weights: Doubles) -> Candidates:
        """All hypotheses, each sentence's best first."""
        scores = np.einsum("hf,f->h", self._all.features, weights)
        return self._all.select(np.lexsort((-scores, self._all.sentence)))

    def decode_best(self, weights: Doubles) -> Candidates:
        return self.decode(weights).best()
