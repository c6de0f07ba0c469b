"""From a written segment to its morphs, as in `accura` to `accurate`.

Edits that the gold shows for the same segment, or for the same ending, are the candidates. A
linear model picks one, by the segment's neighbours and by whether the result is a known morph.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import pydantic

import segkit
from segkit_tagging.surface import Segment, shared_length

_EDITS_PER_KEY = 6
_ENDINGS = (3, 2, 1)
_MOST_CASES = 80_000
_COST = 0.3
_SMALLEST_WEIGHT = 0.01


class Edit(NamedTuple):
    """Letters to take from each end of a segment, and to put there."""

    lost_start: str
    new_start: str
    lost_end: str
    new_end: str

    @classmethod
    @functools.lru_cache(maxsize=1 << 16)
    def of(cls, segment: Segment) -> "Edit":
        """The one that keeps the longest stretch that starts within the first letters of both."""
        written, morphs = segment
        kept, own, other = max(
            (shared_length(written[own:], morphs[other:]), -own, -other)
            for own in range(min(3, len(written)))
            for other in range(min(6, len(morphs)))
        )
        own, other = (-own, -other) if kept else (0, 0)
        return cls(written[:own], morphs[:other], written[own + kept :], morphs[other + kept :])

    def apply(self, written: str) -> str | None:
        """None if it does not fit."""
        start, end = len(self.lost_start), len(written) - len(self.lost_end)
        if start > end or not (
            written.startswith(self.lost_start) and written.endswith(self.lost_end)
        ):
            return None
        return (self.new_start + written[start:end] + self.new_end).strip() or None


KEEP = Edit("", "", "", "")


class _Place(NamedTuple):
    """A written segment in its word. A neighbour is empty at the word's edge."""

    before: str
    written: str
    after: str
    vote: str
    """The letter model's morphs for it, if that has the segment too."""


def _places(segments: Sequence[str], votes: Mapping[str, str]) -> Iterator[_Place]:
    own_votes = (votes.get(segkit.fold(segment), "") for segment in segments)
    return map(_Place, ["", *segments], segments, [*segments[1:], ""], own_votes)


def _keys(place: _Place) -> list[str]:
    """Those under which edits are filed, the most telling first."""
    written, edge = place.written.lower(), "-" if place.after else "$"
    endings = (f"{written[-length:]}{edge}{place.after[:1]}" for length in _ENDINGS)
    return [f"={written}", *endings]


class Respeller(pydantic.BaseModel):
    edits: dict[str, list[Edit]]
    morphs: dict[str, int]
    """In how many words each was seen."""
    weights: dict[str, float] = {}

    @classmethod
    def fit(
        cls, words: Sequence[Sequence[Segment]], seed: int, votes: Sequence[Mapping[str, str]] = ()
    ) -> Self:
        cases = [
            case
            for word, own in zip(words, votes or [{}] * len(words), strict=True)
            for case in zip(_places([one.written for one in word], own), word, strict=True)
        ]
        edit_of = {segment: Edit.of(segment) for segment in {segment for _, segment in cases}}
        filed: defaultdict[str, Counter[Edit]] = defaultdict(Counter)
        for place, segment in cases:
            if segment.written != segment.morphs:
                for key in _keys(place):
                    filed[key][edit_of[segment]] += 1
        edits = {
            key: [edit for edit, _ in own.most_common(_EDITS_PER_KEY)] for key, own in filed.items()
        }
        model = cls(edits=edits, morphs=Counter(segment.morphs.lower() for _, segment in cases))
        model._train(Counter(cases), seed)
        return model

    def _train(self, cases: Counter[tuple[_Place, Segment]], seed: int) -> None:
        """A ranking SVM: the right candidate's features, less those of each wrong one."""
        from segkit_tagging.training import train_ranker

        contests = []
        for place, segment in list(cases)[:: len(cases) // _MOST_CASES + 1]:
            candidates = self._candidates(place)
            if len(candidates) > 1 and segment.morphs in candidates:
                # A word is no evidence for its own morphs, so that it looks as a new word will.
                features = {
                    morphs: self._features(place, edit, morphs, own=int(morphs == segment.morphs))
                    for morphs, edit in candidates.items()
                }
                contests.append([features.pop(segment.morphs), *features.values()])
        weights = train_ranker(contests, cost=_COST, seed=seed).items()
        self.weights = {
            name: round(one, 3) for name, one in weights if abs(one) >= _SMALLEST_WEIGHT
        }

    def _candidates(self, place: _Place) -> dict[str, Edit]:
        found = {place.written: KEEP}
        for key in _keys(place):
            for edit in self.edits.get(key, ()):
                if morphs := edit.apply(place.written):
                    found.setdefault(morphs, edit)
        return found

    def _features(self, place: _Place, edit: Edit, morphs: str, own: int = 0) -> list[str]:
        before, written, after, vote = map(str.lower, place)
        known = min((self.morphs.get(morphs.lower(), 0) - own).bit_length(), 4)
        name, edges = "/".join(edit), f"{bool(before):d}{bool(after):d}"
        contexts = (
            f"known {known} {edges}",
            f"length {min(len(written), 6)} {edges}",
            f"after {after}",
            f"before {before[-2:]}",
            f"start {written[:2]}",
            f"whole {written} {edges}",
            f"pair {written} {after[:3]}",
            f"joint {written[-1:]} {after}",
            *(f"end {written[-length:]} {after[:1]}" for length in (1, 2, 3)),
            *(f"end {written[-length:]}" for length in (2, 3, 4)),
        )
        return [
            f"known {known} {min(len(morphs), 7)} {edit == KEEP:d}",
            f"vote {bool(vote):d}{vote == segkit.fold(morphs):d} {known} {edit == KEEP:d}",
            f"ends {morphs[-3:]} {after}",
            f"ends {morphs[-4:]} {edges}",
            *(f"{name} {context}" for context in contexts),
        ]

    def respell(self, segments: Sequence[str], votes: Mapping[str, str]) -> list[str]:
        """For each of a word's written segments, its morphs."""
        return list(map(self._best, _places(segments, votes)))

    def _best(self, place: _Place) -> str:
        candidates, weights = self._candidates(place), self.weights

        def score(morphs: str) -> float:
            features = self._features(place, candidates[morphs], morphs)
            return sum(filter(None, map(weights.get, features)))

        return max(candidates, key=score) if len(candidates) > 1 else place.written
