"""An analyzer that is learned from gold: the gold's own readings, and guesses for new words."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import pydantic

import segkit
from segkit_tagging.letter_model import LetterModel
from segkit_tagging.readings import (
    Gold,
    Reading,
    Segments,
    folded_analyses,
    gold_analyses,
    gold_segments,
)
from segkit_tagging.sentence_model import SentenceModel, has_sentences

_MARGIN = 3.0
"""A guess whose cost is so far above the best one's is dropped."""
_HELD_OUT = 5
_COUNTS = pydantic.TypeAdapter(dict[str, list[tuple[Segments, pydantic.PositiveInt]]])


class GoldAnalyzer:
    def __init__(
        self, letters: LetterModel, seen: dict[str, list[tuple[Segments, int]]], lang: str | None
    ) -> None:
        """`seen` has words of the gold, with each analysis and its count, the commonest first."""
        self.letters, self._seen, self._lang = letters, seen, lang

    @classmethod
    def fit(cls, gold: Gold, lang: str | None) -> Self:
        analyses = gold_analyses(gold)
        letters = LetterModel.fit(folded_analyses(chain(*analyses.values()), lang))
        return cls(letters, {word: own.most_common() for word, own in analyses.items()}, lang)

    def forget_words(self, *, all_of_them: bool) -> None:
        """Unless all are to go: those that were seen once, and that it would guess rightly."""
        if all_of_them:
            self._seen.clear()
        once = [word for word, seen in self._seen.items() if len(seen) == 1 == seen[0][1]]
        for word, guesses in zip(once, self._guesses(once, 0), strict=True):
            if guesses[0].segments == self._seen[word][0][0]:
                del self._seen[word]

    def knows(self, word: str) -> bool:
        return word in self._seen

    def readings(self, words: Sequence[str]) -> list[list[Reading]]:
        """For each word, the likeliest first."""
        guesses = iter(self._guesses([word for word in words if word not in self._seen], _MARGIN))
        return [
            [Reading(segments, cost=-math.log(count)) for segments, count in self._seen[word]]
            if word in self._seen
            else next(guesses)
            for word in words
        ]

    def _guesses(self, words: list[str], margin: float) -> list[list[Reading]]:
        folded = [segkit.fold(word, self._lang) for word in words]
        found = zip(words, folded, self.letters.readings(folded, margin), strict=True)
        return [
            readings if word == plain else [reading.spelled_as(word) for reading in readings]
            for word, plain, readings in found
        ]

    def save(self, folder: Path) -> None:
        self.letters.save(folder)
        (folder / "words.json").write_bytes(_COUNTS.dump_json(self._seen))

    @classmethod
    def load(cls, folder: Path, lang: str | None) -> Self:
        seen = _COUNTS.validate_json((folder / "words.json").read_bytes())
        return cls(LetterModel.load(folder), seen, lang)


def useful_sentence_model(gold: Gold, lang: str | None) -> SentenceModel | None:
    """None unless the gold has sentences, and context mends errors in some that are held out."""
    if not has_sentences(gold) or len(gold) < _HELD_OUT:
        return None
    chosen = [[Reading(gold_segments(word)) for word in words] for words in gold]
    kept = [row for row in range(len(gold)) if row % _HELD_OUT]
    analyzer = GoldAnalyzer.fit([gold[row] for row in kept], lang)
    held_out = [[word.form for word in words] for words in gold[::_HELD_OUT]]
    wanted = [reading.segments for reading in chain(*chosen[::_HELD_OUT])]
    model = SentenceModel.fit([chosen[row] for row in kept])
    best = model.choose(held_out, analyzer.readings)
    forms = list(dict.fromkeys(chain(*held_out)))
    alone = map(
        dict(zip(forms, analyzer.readings(forms), strict=True)).__getitem__, chain(*held_out)
    )
    verdicts = Counter(
        (in_context.segments == right, own[0].segments == right)
        for in_context, own, right in zip(chain(*best), alone, wanted, strict=True)
    )
    return SentenceModel.fit(chosen) if verdicts[True, False] > verdicts[False, True] else None
