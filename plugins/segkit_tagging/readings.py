"""The ways in which a word can be read, as gold shows them or an analyzer proposes them."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import segkit
from segkit_tagging.surface import Segment, align_morphs, shared_length

Gold = Sequence[Sequence[segkit.GoldWord]]
Segments = tuple[Segment, ...]


class Reading(NamedTuple):
    segments: Segments
    stem: int | None = None
    """Which segment it is. Where nobody says, it is the longest."""
    tag: str = ""
    cost: float = 0.0
    """A negative log probability, or a transducer's weight."""

    @classmethod
    def whole(cls, word: str) -> "Reading":
        return cls((Segment(word, word),), 0)

    @property
    def stem_place(self) -> int:
        if self.stem is not None:
            return self.stem
        lengths = [len(segment.morphs) for segment in self.segments]
        return lengths.index(max(lengths))

    @property
    def stem_morph(self) -> str:
        return self.segments[self.stem_place].morphs

    def tokens(self, *, respell: bool) -> list[str]:
        written, respelled = zip(*self.segments, strict=True)
        if self.stem is None:
            return segkit.mark_affixes(" ".join(respelled).split() if respell else written)
        morphs = respelled if respell else written
        prefixes = [f"{prefix}+" for prefix in morphs[: self.stem]]
        suffixes = [f"+{suffix}" for suffix in morphs[self.stem + 1 :]]
        return [*prefixes, morphs[self.stem], *suffixes]

    @property
    def word(self) -> str:
        return "".join(segment.written for segment in self.segments)

    def tokens_that_join(self, join: Callable[[Sequence[str]], list[str]]) -> list[str]:
        """Respelled if `join` then gives the word back; else as written; else the whole word."""
        for respell in (True, False):
            if join(tokens := self.tokens(respell=respell)) == [self.word]:
                return tokens
        return [self.word]

    def annotated(self, tokens: Sequence[str]) -> segkit.GoldWord:
        """The stem has the lemma and the tag."""
        parts = (
            segkit.GoldPart(text)
            if before or after
            else segkit.GoldPart(text, self.stem_morph.replace(" ", ""), xpos=self.tag)
            for before, text, after in map(segkit.split_marks, tokens)
        )
        return segkit.GoldWord(self.word, tuple(parts))

    def spelled_as(self, word: str) -> "Reading":
        """A reading of the folded word, with the capitals and letters of the word itself."""
        edges = list(accumulate((len(one.written) for one in self.segments), initial=0))
        pieces = [word[start:end] for start, end in pairwise(edges)]
        return self._replace(segments=tuple(map(_spelled_as, self.segments, pieces)))


def _spelled_as(segment: Segment, written: str) -> Segment:
    if written == segment.written:
        return segment
    shared = shared_length(segment.written, segment.morphs)
    return Segment(written, written[:shared] + segment.morphs[shared:])


def gold_segments(word: segkit.GoldWord) -> Segments:
    return _aligned(word.form, tuple(part.form for part in word.parts))


@functools.lru_cache(maxsize=1 << 17)
def _aligned(form: str, morphs: tuple[str, ...]) -> Segments:
    return tuple(align_morphs(form, morphs))


def gold_analyses(gold: Gold) -> dict[str, Counter[Segments]]:
    """For each written word, how often the gold has each analysis."""
    analyses: defaultdict[str, Counter[Segments]] = defaultdict(Counter)
    for word, count in Counter(chain.from_iterable(gold)).items():
        analyses[word.form][gold_segments(word)] += count
    return dict(analyses)


def usual_analyses(gold: Gold) -> dict[str, Segments]:
    return {word: own.most_common(1)[0][0] for word, own in gold_analyses(gold).items()}


def is_respelled(segments: Segments) -> bool:
    return any(written != morphs for written, morphs in segments)


def folded_analyses(analyses: Iterable[Segments], lang: str | None) -> list[Segments]:
    fold = segkit.Memo(lambda text: segkit.fold(text, lang)).__getitem__
    return [tuple(Segment(fold(one.written), fold(one.morphs)) for one in own) for own in analyses]
