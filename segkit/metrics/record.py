"""What segkit knows of a metric. Importing this loads no kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from segkit.metrics.texts import ScoredTexts, Tokens
    from segkit.text.vocabulary import Vocabulary
    from segkit_decoder.metrics.held_length import HeldLength
    from segkit_decoder.metrics.metric import CorpusMetric
    from segkit_decoder.sentences import Doubles, Ints, Sentences

HIGHER_IS_BETTER, LOWER_IS_BETTER, UNRANKED = 1, -1, 0


class MetricStyle(NamedTuple):
    """How a metric's scores are shown and ranked."""

    label: str
    sign: int = HIGHER_IS_BETTER
    digits: int = 2

    def format(self, score: float) -> str:
        return f"{score:.{self.digits}f}"


class Counted(NamedTuple):
    """A metric's findings about several outputs."""

    style: MetricStyle
    statistics: Doubles
    """Indexed by output, sentence and column."""
    score: Callable[[Doubles], Doubles]
    """From statistics that are summed over sentences, with any leading axes."""
    scores: list[float]
    """Each output's."""
    signature: str


class References(NamedTuple):
    """What a metric's kernel compares hypotheses with."""

    texts: Sequence[Sentences]
    vocabulary: Vocabulary
    threads: int | None
    stem: Callable[[str], str] | None = None

    def stem_numbers(self) -> Ints:
        """For each word, a number that it shares with the words of the same stem."""
        from segkit.text.vocabulary import Vocabulary

        stems = [[(self.stem or str)(word)] for word in self.vocabulary.tokens]
        return Vocabulary().encode(stems, grow=True).tokens


@dataclass(frozen=True)
class BuiltInMetric:
    """A metric that a kernel counts over numbered tokens."""

    style: MetricStyle
    kernel: Callable[[References], CorpusMetric]
    tokens: Callable[[ScoredTexts], Tokens]
    signature: Callable[[ScoredTexts], str]
    peer: Callable[[ScoredTexts], Any] | None = None
    """The metric of sacrebleu that gives the reported score, so that every digit agrees."""
    is_default: bool = True
    """Whether it is computed without being named."""
    is_main: bool = False
    """Whether it stands in the short table that an experiment prints."""
    is_tunable: bool = False

    def for_tuning(self, wanted: References) -> HeldLength:
        import numpy as np

        from segkit_decoder.metrics.held_length import HeldLength

        letters = np.array(list(map(len, wanted.vocabulary.tokens)))
        return HeldLength(self.kernel(wanted), wanted.texts, letters)

    def count(self, texts: ScoredTexts, threads: int | None) -> Counted:
        import numpy as np

        text, vocabulary = self.tokens(texts)
        references, lines = len(texts.references), len(texts.references[0])
        rows = np.arange(text.size).reshape(-1, lines)
        wanted = [text.select(own) for own in rows[:references]]
        kernel = self.kernel(References(wanted, vocabulary, threads, texts.stem))
        outputs = rows[references:].ravel()
        by_row = kernel.statistics(text.select(outputs), (outputs % lines).astype(np.int32))
        statistics = by_row.reshape(len(texts.outputs), lines, -1).astype(np.float64)
        totals = statistics.sum(axis=1)
        scores = kernel.score(totals).tolist()
        if self.peer:
            peer = self.peer(texts)
            scores = [peer._compute_score_from_stats(row).score for row in totals.tolist()]
        return Counted(self.style, statistics, kernel.score, scores, self.signature(texts))
