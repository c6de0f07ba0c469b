"""From votes to the combiner's tasks."""

from collections.abc import Sequence

import numpy as np
import regex

from segkit.combining.settings import CombinationSettings, metric_names
from segkit.combining.sheet import Sheet
from segkit.combining.text import (
    Vote,
    collect_votes,
    encode,
    to_hypotheses,
)
from segkit.combining.text_model import TextModel
from segkit.metrics.built_in import METRICS
from segkit.metrics.record import References
from segkit.text.protected import is_protected
from segkit.text.scripts import UNSPACED_SCRIPTS, has_unspaced
from segkit.text.vocabulary import Vocabulary
from segkit_combination.hypotheses import CombinationTask, WordKind
from segkit_decoder.metrics.metric import CorpusMetric
from segkit_decoder.sentences import Sentences
from segkit_decoder.tuning.mixture import Mixture

_MAX_SKELETONS = 12
_UNCUT_LETTER = regex.compile(
    rf"(?V1)[[{UNSPACED_SCRIPTS}]--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー\p{{P}}]]"
)


class Encoder:
    """Makes the combiner's tasks, over one vocabulary."""

    def __init__(
        self, settings: CombinationSettings, text_model: TextModel | None, threads: int | None
    ) -> None:
        self.vocabulary, self._settings, self._threads = Vocabulary(), settings, threads
        self.mixes_words, self._text_lm = settings.method_record.mixes_words, None
        if text_model and self.mixes_words:
            self.vocabulary, self._text_lm = text_model.vocabulary.copy(), text_model.automaton

    def votes(self, sheet: Sheet) -> list[list[Vote]]:
        """Whole hypotheses are compared as they are written, and mixed ones in folded words."""
        return collect_votes(sheet.outputs, sheet.n_best, sheet.rows, folded=self.mixes_words)

    def encode(self, lines: Sequence[str]) -> Sentences:
        return encode(lines, self.vocabulary, folded=self.mixes_words)

    def task(self, votes: Sequence[Sequence[Vote]], systems: int) -> CombinationTask:
        hypotheses = to_hypotheses(votes, systems, self.vocabulary, _MAX_SKELETONS)
        kinds = np.zeros(len(self.vocabulary), np.int32)
        said = np.unique(hypotheses.words.tokens)
        kinds[said] = [_kind_of(self.vocabulary.tokens[word]) for word in said.tolist()]
        spellings, alignment = self.vocabulary.spellings(), self._settings.alignment
        return CombinationTask(
            hypotheses, spellings, kinds, alignment, self.metric, self._text_lm, self._threads
        )

    def metric(self, references: Sequence[Sentences]) -> CorpusMetric:
        wanted = References(references, self.vocabulary, self._threads)
        names = metric_names(self._settings.tuning_metric)
        return Mixture([METRICS[name].kernel(wanted) for name in names])


def _kind_of(word: str) -> WordKind:
    if word.isalpha() and not has_unspaced(word):
        return WordKind.PLAIN
    if is_protected(word):
        return WordKind.PROTECTED
    if word.startswith("#") and len(word) > 1:
        return WordKind.HASHTAG
    if any(map(str.isdigit, word)):
        return WordKind.NUMBER
    if _UNCUT_LETTER.match(word):
        return WordKind.LETTER
    return WordKind.PLAIN if any(map(str.isalpha, word)) else WordKind.MARK
