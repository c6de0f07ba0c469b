"""Two taggers that a treebank may call for: one for multi-word tokens, and one for the marks that
some treebanks write inside lemmas, as in Estonian `taga_klaas`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import pydantic
import regex

import segkit
from segkit_lemma.tags import Analysis, parse_tag
from segkit_tagging.general import GeneralTagging
from segkit_tagging.language import Settings
from segkit_tagging.tagging import svm_for

_INNER_SIGN = regex.compile(r"(?<=\w)[_\p{P}\p{S}](?=\w)")
_LEAST_MARKED = 0.005
"""The share of the distinct words that must have a mark for it to be learned apart."""


def _tagger(lang: str | None) -> GeneralTagging:
    settings = Settings("best", "gold", normalize=False, lexicon=None, lang=lang)
    return GeneralTagging(settings, partial(svm_for, features="best"))


class TokenSplitter:
    """Gives the syntactic words of a written word."""

    def __init__(self, lang: str | None) -> None:
        self._tagger = _tagger(lang)
        self._bare = segkit.Memo(lambda token: segkit.split_marks(token)[1])
        self._parts_of: dict[str, list[str]] = {}

    @classmethod
    def fit(cls, data: segkit.TrainingData, lang: str | None) -> Self | None:
        if all(len(word.parts) == 1 for words in data.gold for word in words):
            return None
        splitter = cls(lang)
        splitter._tagger.fit(data)
        return splitter

    def split(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        if self._tagger.ignores_context:
            types = list({word for words in sentences for word in words})
            tokens_of = dict(zip(types, self._tagger.segment([types])[0], strict=True))
            segmented = [list(map(tokens_of.__getitem__, words)) for words in sentences]
        else:
            segmented = self._tagger.segment(sentences)
        bare = self._bare.__getitem__
        return [
            [
                list(map(bare, tokens)) if len(tokens) > 1 else [word]
                for word, tokens in zip(*line, strict=True)
            ]
            for line in zip(sentences, segmented, strict=True)
        ]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self._tagger.save(folder)

    @classmethod
    def load(cls, folder: Path, lang: str | None) -> Self:
        splitter = cls(lang)
        splitter._tagger.load(folder)
        return splitter


class _Marks(pydantic.BaseModel):
    mark: str
    by_part_of_speech: dict[str, str]
    """The treebank's lemmas with their marks. A key is a lemma without, a space and a tag."""


class LemmaMarker:
    """The lemmatizer works without the mark, and this puts it back."""

    def __init__(self, marks: _Marks, lang: str | None) -> None:
        self._marks, self._tagger = marks, _tagger(lang)

    @classmethod
    def fit(cls, words: Iterable[Analysis], lang: str | None, seed: int) -> Self | None:
        counts = Counter(words)
        signs = Counter(
            sign
            for form, lemma, _ in counts
            for sign in set(_INNER_SIGN.findall(lemma)) - set(form)
        )
        if max(signs.values(), default=0) < max(2, _LEAST_MARKED * len(counts)):
            return None
        marker = cls(_Marks(mark=signs.most_common(1)[0][0], by_part_of_speech={}), lang)
        gold = []
        for (form, lemma, tag), times in counts.most_common():
            bare = marker.without_marks(form, lemma)
            pieces = lemma.split(marker._marks.mark) if bare != lemma else [lemma]
            gold += [[segkit.GoldWord(bare, tuple(map(segkit.GoldPart, pieces)))]] * times
            marker._marks.by_part_of_speech.setdefault(_key(bare, tag), lemma)
        marker._tagger.fit(segkit.TrainingData(gold=gold, seed=seed))
        return marker

    def without_marks(self, form: str, lemma: str) -> str:
        pieces = lemma.split(self._marks.mark)
        return "".join(pieces) if all(pieces) and self._marks.mark not in form else lemma

    def with_marks(self, lemmas: Sequence[str], tags: Sequence[str]) -> list[str]:
        mark, seen = self._marks.mark, self._marks.by_part_of_speech
        known = list(map(seen.get, map(_key, lemmas, tags)))
        new = list({lemma for lemma, marked in zip(lemmas, known, strict=True) if not marked})
        cut = dict(zip(new, self._tagger.best(new), strict=True))
        return [
            marked or mark.join([segment.written for segment in cut[lemma]])
            for lemma, marked in zip(lemmas, known, strict=True)
        ]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self._tagger.save(folder)
        (folder / "marks.json").write_text(self._marks.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path, lang: str | None) -> Self:
        marker = cls(_Marks.model_validate_json((folder / "marks.json").read_bytes()), lang)
        marker._tagger.load(folder)
        return marker


def _key(lemma: str, tag: str) -> str:
    return f"{lemma} {parse_tag(tag)['POS']}"
