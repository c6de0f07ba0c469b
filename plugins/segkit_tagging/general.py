"""Any language that writes spaces, for the character taggers: all is learned from the gold."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pydantic

import segkit
from segkit.toolkit import Longs, cut_rows, is_sorted, load_checked, offsets_of, require, spread
from segkit_tagging.chinese import FOLLOWS, Tag, allowed_tags, combining_marks, gold_tags
from segkit_tagging.language import Lesson, Settings
from segkit_tagging.linear import DECISION, OWN_COLUMNS, Rows, make_rows
from segkit_tagging.respelling import Respeller
from segkit_tagging.surface import Segment, align_morphs
from segkit_tagging.text import MARGIN, LaidOutWords, SpanKeys, Tally, lay_out_words, word_keys

_NGRAMS = range(1, MARGIN + 1)
_PENALTIES, _SVM_COST = (0.1, 0.1), 0.1
_MORPH_LENGTHS = range(1, 11)
_RESPELLER, _EXCEPTIONS = "respeller.json", "exceptions.json"
_SEGMENTS_BY_WORD = pydantic.TypeAdapter(dict[str, list[Segment]])

# A row describes the place before a letter, where a segment may begin.
RIGHT = range(OWN_COLUMNS, OWN_COLUMNS + len(_NGRAMS))
LEFT = range(RIGHT.stop, RIGHT.stop + len(_NGRAMS))
"""The n-grams that start and that end there."""
HEAD, TAIL, HEAD_CUT, TAIL_CUT, HEAD_WORD, TAIL_WORD, STARTING, ENDING, FROM_START, FROM_END = (
    range(LEFT.stop, LEFT.stop + 10)
)
"""All of the word before and after it; how often the gold cuts there; whether those are words;
the longest known segment that starts and that ends there; and the distance to each end."""

_PAIRS = [
    *zip(LEFT[:3], RIGHT[:3], strict=True),
    *((LEFT[0], RIGHT[1]), (LEFT[1], RIGHT[0]), (LEFT[0], TAIL), (LEFT[1], TAIL)),
    *((HEAD_CUT, TAIL_CUT), (STARTING, ENDING), (HEAD_WORD, TAIL_CUT), (HEAD_CUT, TAIL_WORD)),
    *((ENDING, FROM_START), (STARTING, FROM_END), (HEAD, TAIL_WORD), (HEAD_WORD, TAIL)),
    *((HEAD, TAIL_CUT), (HEAD_CUT, TAIL), (HEAD, FROM_END), (HEAD, RIGHT[0]), (HEAD, TAIL)),
]
TEMPLATES = [
    *([(column, 0)] for column in (*RIGHT, *LEFT, HEAD, TAIL)),
    *([(first, 0), (second, 0)] for first, second in _PAIRS),
    [(HEAD_CUT, 1), (TAIL_CUT, 1)],
    [(STARTING, 1), (ENDING, 1)],
]
# Going from left to right, the SVM's choice is whether the next letter begins a segment.
CELLS = [
    *((column, 1) for column in (*RIGHT[:4], *LEFT[:4], HEAD, TAIL, HEAD_CUT, TAIL_CUT)),
    *((column, 1) for column in (HEAD_WORD, TAIL_WORD, STARTING, ENDING)),
    *((DECISION, -1), (DECISION, -2)),
]


_TALLIES = ("segments", "words", "heads", "cut-heads", "tails", "cut-tails")


class GeneralLabelling:
    """Tags each letter by its place in its segment, and then restores the morphs' spelling."""

    ignores_context = True

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tallies: dict[str, Tally] = {}
        self._respeller: Respeller | None = None
        self._exceptions: dict[str, list[Segment]] = {}
        """The gold's words that the model would get wrong."""

    @property
    def respells(self) -> bool:
        return self._settings.respell and self._respeller is not None

    def _laid_out(self, words: Iterable[str]) -> LaidOutWords:
        return lay_out_words([segkit.fold(word, self._settings.lang) for word in words])

    def fit(self, data: segkit.TrainingData) -> Lesson:
        analyses = self._exceptions = _usual_analyses(data.gold)
        text = self._laid_out(analyses)
        lengths = np.array([len(one.written) for word in analyses.values() for one in word])
        positions = text.positions()
        starts = positions[offsets_of(lengths)[:-1]]
        labels = gold_tags(text, starts, starts + lengths)
        keys, is_cut = SpanKeys(text.letters), np.isin(positions, starts)
        heads, tails = _heads_and_tails(text, keys)
        listed = segkit.read_lines(self._settings.lexicon) if self._settings.lexicon else []
        words = {
            *analyses,
            *chain.from_iterable(data.text),
            *(line.partition(" ")[0] for line in listed),
        }
        self._tallies = {
            "segments": Tally.of(keys(starts, starts + lengths)),
            "words": Tally.of(
                word_keys([segkit.fold(word, self._settings.lang) for word in words])
            ),
            "heads": Tally.of(heads),
            "cut-heads": Tally.of(heads[is_cut]),
            "tails": Tally.of(tails),
            "cut-tails": Tally.of(tails[is_cut]),
        }
        is_respelled = any(one.written != one.morphs for word in analyses.values() for one in word)
        self._respeller = (
            Respeller.fit(list(analyses.values()), data.seed) if is_respelled else None
        )
        own_lengths = np.zeros(len(text.letters), np.int64)
        own_lengths[starts] = lengths
        rows = self._rows(text, own_lengths)
        rows.allowed[:] |= 1 << labels
        return Lesson(rows, labels, FOLLOWS, TEMPLATES, _PENALTIES, CELLS, _SVM_COST)

    def _rows(self, text: LaidOutWords, own_lengths: Longs | None = None) -> Rows:
        """In training, `own_lengths` has the length of each gold segment at its start. A word's
        own cuts are then taken out of the tallies, so that it looks as a new word will."""
        keys, tallies = SpanKeys(text.letters), self._tallies
        word, at = spread(text.starts, text.ends)
        is_training = own_lengths is not None
        own = np.zeros_like(at) if own_lengths is None else own_lengths[at]
        columns = [keys(at, at + length) for length in _NGRAMS]
        columns += [keys(at - length, at) for length in _NGRAMS]
        head, tail = _heads_and_tails(text, keys)
        columns += [head, tail]
        for name, side in (("heads", head), ("tails", tail)):
            seen = tallies[name](side) - int(is_training)
            cut = tallies[f"cut-{name}"](side) - (own > 0)
            columns.append(_grade(cut, seen))
        from_start, from_end = at - text.starts[word], text.ends[word] - at
        columns += [
            np.where(tallies["words"](side) > 0, np.minimum(size, 5), 0)
            for side, size in ((head, from_start), (tail, from_end))
        ]
        starting, ending = np.zeros((2, len(text.letters) + 1), np.int64)
        for length in _MORPH_LENGTHS:
            fits = np.flatnonzero(from_end >= length)
            seen = tallies["segments"](keys(at[fits], at[fits] + length)) - (own[fits] == length)
            known = at[fits[seen > 0]]
            starting[known], ending[known + length] = length, length
        columns += [starting[at], ending[at], np.minimum(from_start, 10), np.minimum(from_end, 10)]
        cells = np.zeros((len(columns), len(text.letters)), np.int64)
        cells[:, at] = columns
        allowed = np.full(len(text.letters), 1 << Tag.MIDDLE)  # Between words, nothing is chosen.
        allowed[at] = allowed_tags(text, combining_marks(text))[at]
        return make_rows(list(cells), allowed, text.starts, text.ends)

    def forget_regular_words(self, predict: Callable[[Rows], Longs]) -> None:
        """After `fit`, each of the gold's words is an exception. Few of them need to be."""
        found = self._analyze(list(self._exceptions), predict)
        pairs = zip(self._exceptions.items(), found, strict=True)
        self._exceptions = {word: right for (word, right), own in pairs if own != right}

    def segment(
        self, sentences: Sequence[Sequence[str]], predict: Callable[[Rows], Longs]
    ) -> list[list[list[str]]]:
        words = list(chain.from_iterable(sentences))
        analyses = map(self._exceptions.get, words, self._analyze(words, predict))
        return cut_rows(list(map(self._tokens, analyses)), offsets_of(list(map(len, sentences))))

    def _analyze(self, words: list[str], predict: Callable[[Rows], Longs]) -> list[list[Segment]]:
        text = self._laid_out(words)
        word, at = spread(text.starts, text.ends)
        begins = np.isin(predict(self._rows(text))[at], (Tag.BEGIN, Tag.SINGLE))
        starts = (at - text.starts[word])[begins].tolist()
        by_word = cut_rows(starts, offsets_of(np.bincount(word[begins], minlength=len(words))))
        return list(map(self._segments, words, by_word))

    def _segments(self, word: str, starts: list[int]) -> list[Segment]:
        written = [word[start:end] for start, end in pairwise([*starts, len(word)])]
        morphs = self._respeller.respell(written) if self._respeller else written
        return list(map(Segment, written, morphs))

    def _tokens(self, segments: list[Segment]) -> list[str]:
        written, respelled = zip(*segments, strict=True)
        return segkit.mark_affixes(
            " ".join(respelled).split() if self._settings.respell else written
        )

    def save(self, folder: Path) -> None:
        for name, tally in self._tallies.items():
            segkit.save_arrays(folder / name, tally._asdict())
        (folder / _EXCEPTIONS).write_bytes(_SEGMENTS_BY_WORD.dump_json(self._exceptions))
        if self._respeller:
            (folder / _RESPELLER).write_text(self._respeller.model_dump_json(), "utf-8")

    def load(self, folder: Path) -> None:
        for name in _TALLIES:
            self._tallies[name] = Tally(
                *load_checked(folder / name, keys="int64 key", counts="int64 key")
            )
            require(is_sorted(self._tallies[name].keys), folder)
        self._exceptions = _SEGMENTS_BY_WORD.validate_json((folder / _EXCEPTIONS).read_bytes())
        if (folder / _RESPELLER).exists():
            self._respeller = Respeller.model_validate_json((folder / _RESPELLER).read_bytes())


def _usual_analyses(gold: Sequence[Sequence[segkit.GoldWord]]) -> dict[str, list[Segment]]:
    """For each written word, the segments of its most frequent analysis."""
    counts = Counter((word.form, *(part.form for part in word.parts)) for word in chain(*gold))
    usual: dict[str, list[str]] = {}
    for (form, *morphs), _ in counts.most_common():
        usual.setdefault(form, morphs)
    return {form: align_morphs(form, morphs) for form, morphs in usual.items()}


def _heads_and_tails(text: LaidOutWords, keys: SpanKeys) -> tuple[Longs, Longs]:
    """For each letter, the keys of its word before it and from it on."""
    word, at = spread(text.starts, text.ends)
    return keys(text.starts[word], at), keys(at, text.ends[word])


def _grade(cut: Longs, seen: Longs) -> Longs:
    """One number for how often a string was seen, and for the share in which a cut came with it."""
    share = np.digitize(cut / np.maximum(seen, 1), (0.001, 0.2, 0.5, 0.8, 0.999))
    return np.asarray(np.ravel_multi_index((np.digitize(seen, (1, 2, 6)), share), (4, 6)), np.int64)
