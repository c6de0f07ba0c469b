"""The method `hmm` for a language without one of its own: a word's readings, chosen in context."""

import random
import re
from collections.abc import Sequence
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path

import segkit
from segkit_tagging.fst import StemChoice
from segkit_tagging.gold_analyzer import GoldAnalyzer
from segkit_tagging.gold_method import GoldMethod
from segkit_tagging.language import Method, Settings
from segkit_tagging.letter_model import LetterModel
from segkit_tagging.readings import (
    Reading,
    folded_analyses,
    gold_analyses,
    gold_segments,
    usual_analyses,
)
from segkit_tagging.sentence_model import SentenceModel, has_sentences
from segkit_tagging.surface import Segment

_ANALYZER, _LETTERS = "analyzer", "letters"
_GOLD_TAG = re.compile(r"\w+")
_STOP = segkit.GoldWord(".", (segkit.GoldPart("."),))
_RANK_COST = 2.0
"""Without gold, what a reading pays for ranking below the best by the evidence of stems."""


class GoldHmm(GoldMethod):
    """Among the readings that it learns from gold."""

    _analyzer: GoldAnalyzer

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        self._learn(data, list(usual_analyses(data.gold).values()))
        self._analyzer = GoldAnalyzer.fit(data.gold, self._settings.lang)
        self._analyzer.forget_words(all_of_them=False)
        return {}

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        readings = self._analyzer.readings
        if self._sentence_model:
            return self._sentence_model.segment(sentences, readings, self._tokens)
        return [[self._tokens(own[0]) for own in readings(words)] for words in sentences]

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._analyzer.save(folder / _ANALYZER)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._analyzer = GoldAnalyzer.load(folder / _ANALYZER, self._settings.lang)


class UnspacedHmm(Method):
    """Cuts each run of letters into words, which carry no marks."""

    _letters: LetterModel

    def __init__(self, settings: Settings) -> None:
        self._lang = settings.lang

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        forms = (
            part.form for words in data.gold for word in (*words, _STOP) for part in word.parts
        )
        runs = (run for has_letters, run in groupby(forms, _has_letters) if has_letters)
        analyses = (tuple(Segment(form, form) for form in run) for run in runs)
        self._letters = LetterModel.fit(folded_analyses(analyses, self._lang))
        return {}

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        runs = list(chain.from_iterable(sentences))
        found = self._letters.readings([segkit.fold(run, self._lang) for run in runs], 0)
        tokens = (
            [run] if run.isascii() else [one.written for one in own[0].spelled_as(run).segments]
            for run, own in zip(runs, found, strict=True)
        )
        return [list(islice(tokens, len(sentence))) for sentence in sentences]

    def join(self, tokens: Sequence[str]) -> list[str]:
        return list(tokens)

    def save(self, folder: Path) -> None:
        self._letters.save(folder / _LETTERS)

    def load(self, folder: Path) -> None:
        self._letters = LetterModel.load(folder / _LETTERS)


def _has_letters(form: str) -> bool:
    return any(map(str.isalnum, form))


class AnalyzerHmm(StemChoice):
    """Among the readings of the user's rules or transducer. Untrained, it chooses as `fst` does."""

    _letters: LetterModel | None = None
    _sentence_model: SentenceModel | None = None

    @property
    def ignores_context(self) -> bool:
        return self._sentence_model is None

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        """A word of the text counts with its best reading, or with any of several that tie. So it
        is the words that leave no doubt that teach what follows what."""
        figures, generator = super().fit(data), random.Random(data.seed)
        tied = segkit.Memo(self._tied)
        sentences = [[generator.choice(tied[word]) for word in words] for words in data.text]
        fitting = {word: self._fitting(word) for word in set(chain.from_iterable(data.gold))}
        sentences += [[generator.choice(fitting[word]) for word in words] for words in data.gold]
        if data.gold:
            analyses = chain.from_iterable(gold_analyses(data.gold).values())
            self._letters = LetterModel.fit(folded_analyses(analyses, self._settings.lang))
        self._sentence_model = SentenceModel.fit(sentences) if has_sentences(sentences) else None
        return figures

    def _tied(self, word: str) -> list[Reading]:
        ranked = self.ranked(word)
        return [reading for rank, reading in ranked if rank == ranked[0][0]]

    def _fitting(self, word: segkit.GoldWord) -> list[Reading]:
        """The analyzer's readings that cut as the gold does, with most of its tags."""
        segments = gold_segments(word)
        cuts = [one.written for one in segments]
        tags = {
            tag.lower()
            for part in word.parts
            for tag in _GOLD_TAG.findall(f"{part.upos} {part.xpos} {part.feats}")
        }
        shared = {
            reading: len(tags.intersection(reading.tag.lower().split("|")))
            for reading in self.analyzer.readings(word.form)
            if [one.written for one in reading.segments] == cuts
        }
        most = max(shared.values(), default=0)
        return [one for one in shared if shared[one] == most] or [Reading(segments)]

    def _readings(self, words: Sequence[str]) -> list[list[Reading]]:
        """For each word, the cheapest first."""
        ranked = list(map(self.ranked, words))
        if not self._letters:
            return [
                [one._replace(cost=one.cost + _RANK_COST * (rank > own[0][0])) for rank, one in own]
                for own in ranked
            ]
        analyses = (reading.segments for own in ranked for _, reading in own)
        scores = iter(
            self._letters.log_probabilities(folded_analyses(analyses, self._settings.lang)).tolist()
        )
        scored = ([one._replace(cost=one.cost - next(scores)) for _, one in own] for own in ranked)
        return [sorted(own, key=attrgetter("cost")) for own in scored]

    def choose(self, sentences: Sequence[Sequence[str]]) -> list[list[Reading]]:
        if self._sentence_model:
            return self._sentence_model.choose(sentences, self._readings)
        return [[own[0] for own in self._readings(words)] for words in sentences]

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        if self._sentence_model:
            return self._sentence_model.segment(sentences, self._readings, self.tokens)
        return super().segment(sentences)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._letters:
            self._letters.save(folder / _LETTERS)
        if self._sentence_model:
            self._sentence_model.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        if (folder / _LETTERS).is_dir():
            self._letters = LetterModel.load(folder / _LETTERS)
        self._sentence_model = SentenceModel.load(folder)
