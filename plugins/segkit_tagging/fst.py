"""Choosing among an analyzer's readings by their stems, out of context (El Isbihani and others)."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import pydantic

import segkit
from segkit_tagging.language import Analyzed, Method, Settings
from segkit_tagging.readings import Reading, folded_analyses, usual_analyses
from segkit_tagging.rules import RuleAnalyzer, Rules, induced_rules
from segkit_tagging.transducer import Transducer

_RULES, _TRANSDUCER, _EVIDENCE = "rules.toml", "transducer", "evidence.json"
_LETTER_COST = 3.5
"""Of each letter of a stem that the gold lacks."""


class _Evidence(pydantic.BaseModel):
    """All strings are folded."""

    gold_words: dict[str, str] = {}
    """Each word's written segments, with spaces between them."""
    gold_morphs: dict[str, int] = {}
    """In how many words each marked token stands."""
    text_stems: list[str] = []
    """Those that several words of the text may have."""


class StemChoice(Method):
    """The method `fst` for a language without one of its own."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._analyzer: RuleAnalyzer | Transducer | None = None
        self._use(_Evidence())

    def _use(self, evidence: _Evidence) -> None:
        self._evidence, self._text_stems = evidence, set(evidence.text_stems)
        self._log_total = math.log(1 + sum(evidence.gold_morphs.values()))

    @property
    def analyzer(self) -> RuleAnalyzer | Transducer:
        if not self._analyzer:
            self._open(self._settings.rules, self._settings.transducer)
        assert self._analyzer
        return self._analyzer

    def _open(self, rules: Path | None, transducer: Path | None) -> None:
        if rules:
            self._analyzer = RuleAnalyzer(Rules.read(rules), self._settings.lang)
        elif transducer:
            self._analyzer = Transducer(transducer, self._settings.lang)

    @property
    def ignores_context(self) -> bool:
        return True

    def keep_spelling(self) -> None:
        self._settings = self._settings._replace(respell=False)

    @property
    def respells(self) -> bool:
        return self._settings.respell and bool(self._settings.transducer)

    @property
    def has_spelling_rules(self) -> bool:
        return bool(self._settings.respell and self._settings.rules and self.analyzer.has_changes)

    def _fold(self, text: str) -> str:
        return segkit.fold(text, self._settings.lang)

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        usual = folded_analyses(usual_analyses(data.gold).values(), self._settings.lang)
        if not (self._settings.rules or self._settings.transducer):
            if all(len(segments) == 1 for segments in usual):
                raise segkit.SegkitError(
                    "No word of the gold has affixes. For a language without spaces, use crf."
                )
            self._analyzer = RuleAnalyzer(induced_rules(usual), self._settings.lang)
        written = [[one.written for one in segments] for segments in usual]
        stems: Counter[str] = Counter()
        for word in sorted(set(map(self._fold, chain.from_iterable(data.text)))):
            stems.update({reading.stem_morph for reading in self.analyzer.readings(word)})
        evidence = _Evidence(
            gold_words={"".join(pieces): " ".join(pieces) for pieces in written},
            gold_morphs=Counter(chain(*(Reading(one).tokens(respell=False) for one in usual))),
            text_stems=sorted(stem for stem, words in stems.items() if words > 1),
        )
        self._use(evidence)
        return {"stems": len(self._text_stems.union(Reading(one).stem_morph for one in usual))}

    def ranked(self, word: str) -> list[tuple[tuple[float, ...], Reading]]:
        """The word's readings with their ranks, the best first. Equal ranks are a toss-up."""
        readings = self.analyzer.readings(word)
        in_gold = self._evidence.gold_words.get(self._fold(word))
        ranks = [self._rank(reading, in_gold) for reading in readings]
        return sorted(zip(ranks, readings, strict=True), key=lambda pair: pair[0])

    def _rank(self, reading: Reading, in_gold: str | None) -> tuple[float, ...]:
        """What the gold says of the word counts first, and then what it says of its morphs.

        A transducer has its weights. Rules strip as much as leaves a stem of the text, if any does.
        """
        stem = self._fold(reading.stem_morph)
        differs = bool(in_gold) and in_gold != self._fold(
            " ".join(one.written for one in reading.segments)
        )
        cost = reading.cost + (self._cost(reading) if self._evidence.gold_morphs else 0)
        if isinstance(self.analyzer, Transducer):
            return differs, cost
        length = len(reading.segments[reading.stem_place].written)
        return differs, cost, stem not in self._text_stems, length, len(reading.segments)

    def _cost(self, reading: Reading) -> float:
        cost = 0.0
        for token in map(self._fold, reading.tokens(respell=False)):
            if count := self._evidence.gold_morphs.get(token):
                cost += self._log_total - math.log(count)
            else:
                cost += self._log_total + _LETTER_COST * len(token)
        return cost

    def tokens(self, reading: Reading) -> list[str]:
        if self.has_spelling_rules:
            return reading.tokens_that_join(self.join)
        return reading.tokens(respell=self._settings.respell)

    def choose(self, sentences: Sequence[Sequence[str]]) -> list[list[Reading]]:
        return [[self.ranked(word)[0][1] for word in words] for words in sentences]

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return [list(map(self.tokens, readings)) for readings in self.choose(sentences)]

    def analyze(self, sentences: Sequence[Sequence[str]]) -> Analyzed | None:
        if not self._settings.transducer:
            return None
        return [[one.annotated(self.tokens(one)) for one in own] for own in self.choose(sentences)]

    def join(self, tokens: Sequence[str]) -> list[str]:
        return self.analyzer.join(tokens) if self.has_spelling_rules else segkit.join_marked(tokens)

    def save(self, folder: Path) -> None:
        if isinstance(self.analyzer, Transducer):
            (folder / _TRANSDUCER).write_bytes(self.analyzer.content)
        else:
            self.analyzer.rules.write(folder / _RULES)
        (folder / _EVIDENCE).write_text(self._evidence.model_dump_json(), "utf-8")

    def load(self, folder: Path) -> None:
        rules = folder / _RULES
        self._open(rules if rules.exists() else None, folder / _TRANSDUCER)
        self._use(_Evidence.model_validate_json((folder / _EVIDENCE).read_bytes()))
