"""Weighted minimum Bayes risk selection (Kumar and Byrne, 2004): one whole hypothesis wins."""

from typing import Self

import numpy as np
from scipy import sparse

from segkit_combination.hypotheses import CombinationTask
from segkit_decoder.parallel import map_threads
from segkit_decoder.sentences import Doubles, chunks_of, offsets_of, places_in_groups, ranges
from segkit_decoder.tuning.pool import Candidates

_CHUNK_WORDS = 200_000
"""Of all the pairs that are scored at once."""


class Selection:
    """A hypothesis's utility for a system is its score with that system as the reference.

    Every judge counts alike. Weighted by its length, as in a corpus's score, a long one would
    outweigh the others and choose itself.
    """

    def __init__(self, task: CombinationTask) -> None:
        hypotheses = task.hypotheses
        words, sentence, votes = hypotheses.words, hypotheses.sentence, hypotheses.votes
        sizes = np.diff(hypotheses.offsets)
        chunks = chunks_of(offsets_of(words.lengths * sizes[sentence]), _CHUNK_WORDS)
        scores = map_threads(lambda judges: _utilities(task, judges), chunks, task.threads)
        # Times the sentence's length, a score is about its share of the corpus's score.
        lengths = np.add.reduceat(words.lengths * votes.mean(1), hypotheses.offsets[:-1])
        utilities = np.zeros(votes.shape)
        for first, part in scores:
            utilities[first : first + len(part)] += part
        utilities *= lengths[sentence, None] / 100
        features = np.column_stack((utilities, votes, words.lengths))
        self._all = Candidates(sentence, features.astype(np.float32), words)

    def decode(self, weights: Doubles) -> Candidates:
        """All hypotheses, each sentence's best first."""
        scores = np.einsum("hf,f->h", self._all.features, weights)
        return self._all.select(np.lexsort((-scores, self._all.sentence)))

    def decode_best(self, weights: Doubles, size: int = 1) -> Candidates:
        ranked = self.decode(weights)
        return ranked.select(np.flatnonzero(places_in_groups(ranked.sentence) < size))

    def keeping_phrases(self, wanted: bool) -> Self:
        return self


def _utilities(task: CombinationTask, judges: range) -> tuple[int, Doubles]:
    """From the first row that these rows judge on: [row, system], by the judges' votes."""
    hypotheses, rows = task.hypotheses, np.arange(judges.start, judges.stop)
    sentence = np.searchsorted(hypotheses.offsets, rows, "right") - 1
    firsts, sizes = hypotheses.offsets[sentence], np.diff(hypotheses.offsets)[sentence]
    judged, judge = ranges(firsts, sizes), np.repeat(np.arange(len(rows), dtype=np.int32), sizes)
    metric = task.metric_for([hypotheses.words.select(rows)])
    scores = metric.sign * metric.score(metric.statistics(hypotheses.words.select(judged), judge))
    table = sparse.csr_array((scores, (judged - firsts[0], judge)))
    return int(firsts[0]), table @ hypotheses.votes[rows]
