"""From lines to each metric's sentence statistics.

sacrebleu tokenizes, gives BLEU, chrF and TER from the summed statistics, and signs them. The
counting in between is done by kernels, whose statistics equal its own.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import sacrebleu

from segkit.text.scripts import is_mostly
from segkit.text.stemming import stemmer
from segkit.text.tokenize import UNSPACED_SCRIPTS
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.metrics.bleu import Bleu, LengthRatio
from segkit_decoder.metrics.chrf import Chrf
from segkit_decoder.metrics.error_rates import Per, Ter, Wer
from segkit_decoder.metrics.meteor import Meteor
from segkit_decoder.metrics.metric import Metric
from segkit_decoder.metrics.nist import Nist
from segkit_decoder.sentences import Doubles, Sentences, respell

Lines = Sequence[str]


class Counted(NamedTuple):
    metric: Metric
    statistics: Doubles
    """Indexed by output, sentence and column."""
    scores: list[float]
    signature: str


class _Tokens(NamedTuple):
    """All references and then all outputs, as one text."""

    text: Sentences
    vocabulary: Vocabulary

    @classmethod
    def split(cls, lines: Iterable[str]) -> "_Tokens":
        vocabulary = Vocabulary()
        return cls(vocabulary.encode([line.split() for line in lines], grow=True), vocabulary)

    def rewritten(self, rewrite: Callable[[str], str]) -> "_Tokens":
        """With `rewrite` applied to each word; it is called once for each type."""
        types = self.split(map(rewrite, self.vocabulary.tokens))
        return _Tokens(respell(self.text, types.text), types.vocabulary)


def _choose_tokenizer(references: Lines, lang: str | None) -> str:
    """The name of sacrebleu's tokenizer for this text. Without `lang`, the script decides."""
    if lang == "zh" or (lang is None and is_mostly(r"\p{Han}", references)):
        return "zh"
    return "char" if is_mostly(UNSPACED_SCRIPTS, references) else "13a"


class Counter:
    """Counts any metric for several outputs of one test set, tokenizing each way only once."""

    def __init__(
        self,
        outputs: Sequence[Lines],
        references: Sequence[Lines],
        lang: str | None,
        *,
        tokenized: bool = False,
        lowercase: bool = False,
        threads: int | None = None,
    ) -> None:
        lines = chain(*references, *outputs)
        self._lines = [line.lower() for line in lines] if lowercase else list(lines)
        self._size, self._references = len(references[0]), len(references)
        self._tokenizer = "none" if tokenized else _choose_tokenizer(references[0], lang)
        self._keep_case, self._threads = tokenized and not lowercase, threads
        self._stem = stemmer(lang)
        self.meteor_stages = ["exact", "stem"] if self._stem else ["exact"]
        # sacrebleu signs only once it has seen how many references there are.
        blank, chinese = [[""]] * len(references), self._tokenizer == "zh"
        self._peers: dict[str, Any] = {
            "bleu": sacrebleu.BLEU(lowercase, tokenize=self._tokenizer, references=blank),
            "chrf": sacrebleu.CHRF(lowercase=lowercase, references=blank),
            "ter": sacrebleu.TER(
                normalized=chinese,
                asian_support=chinese,
                case_sensitive=self._keep_case,
                references=blank,
            ),
        }

    def count(self, name: str) -> Counted:
        tokens, make = self._recipe(name)
        rows = np.arange(tokens.text.size).reshape(-1, self._size)
        metric = make([tokens.text.select(part) for part in rows[: self._references]])
        outputs = rows[self._references :].ravel()
        flat = metric.statistics(tokens.text.select(outputs), (outputs % self._size).astype("i4"))
        statistics = flat.reshape(-1, self._size, flat.shape[1]).astype(np.float64)
        summed = statistics.sum(axis=1)
        if peer := self._peers.get(name):
            scores = [peer._compute_score_from_stats(row).score for row in summed.tolist()]
        else:
            scores = metric.score(summed).tolist()
        return Counted(metric, statistics, scores, self._signature(name))

    def _recipe(self, name: str) -> tuple[_Tokens, Callable[[list[Sentences]], Metric]]:
        """The tokens that a metric reads, and how to make it from the references."""
        match name:
            case "bleu" | "nist":
                ngrams = Bleu if name == "bleu" else Nist
                return self._bleu_tokens, lambda references: ngrams(references, self._threads)
            case "ter" | "wer" | "per":
                rate = Ter if name == "ter" else Wer if name == "wer" else Per
                return self._ter_tokens, lambda references: rate(references, self._threads)
            case "chrf":
                spellings = self._words.vocabulary.spellings()
                return self._words, lambda references: Chrf(references, spellings, self._threads)
            case "meteor":
                tokens = self._bleu_tokens.rewritten(str if self._keep_case else str.lower)
                stems = [[(self._stem or str)(word)] for word in tokens.vocabulary.tokens]
                numbers = Vocabulary().encode(stems, grow=True).tokens
                return tokens, lambda references: Meteor(references, numbers)
        return self._bleu_tokens, LengthRatio

    @cached_property
    def _words(self) -> _Tokens:
        return _Tokens.split(self._lines)

    @cached_property
    def _bleu_tokens(self) -> _Tokens:
        tokenize = self._peers["bleu"].tokenizer
        if self._tokenizer == "zh":  # It alone treats the ends of a line unlike a space.
            return _Tokens.split(map(tokenize, self._lines))
        if self._tokenizer == "13a":  # It never splits letters and digits alone.
            return self._words.rewritten(lambda word: word if word.isalnum() else tokenize(word))
        return self._words.rewritten(tokenize)

    @cached_property
    def _ter_tokens(self) -> _Tokens:
        tokenize = self._peers["ter"].tokenizer
        if self._tokenizer == "zh":
            return _Tokens.split(map(tokenize, self._lines))
        return (self._bleu_tokens if self._tokenizer == "char" else self._words).rewritten(tokenize)

    def _signature(self, name: str) -> str:
        base = "ter" if name in ("wer", "per") else name if name in self._peers else "bleu"
        signature = self._peers[base].get_signature()
        if base == "ter" and self._tokenizer == "char":
            signature.update("tok", "char")
        if name != base:
            for key in ("eff", "smooth", "version"):
                signature.update(key, None)
        if name == "meteor":
            signature.update("case", "mixed" if self._keep_case else "lc")
            signature.update("stages", "+".join(self.meteor_stages))
        return str(signature)
