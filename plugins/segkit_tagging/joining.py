"""The way back from respelled morphs to the written word, learned as respelling is."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import pydantic

import segkit
from segkit_tagging.readings import Segments
from segkit_tagging.respelling import Respeller
from segkit_tagging.surface import Segment

_UNWRITTEN = "\0"
_LEAST_ACCURACY = 0.99
_HELD_OUT = 5
_TRIAL_WORDS = 15_000


class Joiner(pydantic.BaseModel):
    respeller: Respeller
    exceptions: dict[str, str] = {}
    """The gold's words that the respeller gets wrong, by their morphs."""

    @classmethod
    def fit(cls, words: Sequence[Segments], seed: int) -> Self | None:
        """None if the gold's morphs do not tell how nearly every new word is written."""
        backwards = list(map(_backwards, words))
        spellings = Counter(map(_morphs, backwards))
        if len(spellings) < _LEAST_ACCURACY * len(backwards):
            return None
        trial = backwards[:: len(backwards) // _TRIAL_WORDS + 1]
        held_out = trial[::_HELD_OUT]
        kept = [word for row, word in enumerate(trial) if row % _HELD_OUT]
        mistakes = cls(respeller=Respeller.fit(kept, seed))._mistakes(held_out)
        if len(mistakes) > (1 - _LEAST_ACCURACY) * len(held_out):
            return None
        model = cls(respeller=Respeller.fit(backwards, seed))
        wrong = model._mistakes(backwards)
        model.exceptions = {key: word for key, word in wrong.items() if spellings[key] == 1}
        return model

    def _mistakes(self, words: Sequence[Segments]) -> dict[str, str]:
        right = {
            _morphs(word): "".join(one.morphs for one in word).replace(_UNWRITTEN, "")
            for word in words
        }
        return {morphs: word for morphs, word in right.items() if self._word(morphs) != word}

    def _word(self, morphs: str) -> str:
        if morphs in self.exceptions or " " not in morphs:
            return self.exceptions.get(morphs, morphs)
        written = "".join(self.respeller.respell(morphs.split(), {})).replace(_UNWRITTEN, "")
        return written or morphs.replace(" ", "")

    def join(self, tokens: Sequence[str]) -> list[str]:
        spaced = (
            f"{before}{text} {after}" for before, text, after in map(segkit.split_marks, tokens)
        )
        return [self._word(morphs.rstrip()) for morphs in segkit.join_marked(spaced)]


def _morphs(word: Segments) -> str:
    return " ".join(one.written for one in word)


def _backwards(word: Segments) -> Segments:
    """Each morph as a segment that is respelled to its written form."""
    segments = []
    for written, joined in word:
        morphs = joined.split()
        shared = [len(set(morph) & set(written)) for morph in morphs]
        bearer = shared.index(max(shared))
        for place, morph in enumerate(morphs):
            segments.append(Segment(morph, written if place == bearer else _UNWRITTEN))
    return tuple(segments)
