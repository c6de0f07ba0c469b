"""Any language that writes spaces, for the character taggers: all is learned from the gold."""

from collections.abc import Sequence
from itertools import chain, compress, pairwise
from pathlib import Path

import numpy as np
import pydantic

import segkit
from segkit.toolkit import Floats, Longs, cut_rows, offsets_of
from segkit_tagging.chinese import FOLLOWS, Tag, allowed_tags, combining_marks, gold_tags
from segkit_tagging.gold_analyzer import GoldAnalyzer
from segkit_tagging.gold_method import GoldMethod
from segkit_tagging.language import Lesson, Settings
from segkit_tagging.letter_model import Verdicts, held_out_verdicts
from segkit_tagging.linear import Linear, Rows, make_rows
from segkit_tagging.place_features import CELLS, TEMPLATES, Tallies
from segkit_tagging.readings import Reading, Segments, folded_analyses, usual_analyses
from segkit_tagging.respelling import Respeller
from segkit_tagging.surface import Segment
from segkit_tagging.tagging import Train, load_weights
from segkit_tagging.text import LaidOutWords, lay_out_words

_PENALTIES, _SVM_COST = (0.05, 0.25), 0.01
_MOST_LETTERS = 200_000
"""The tagger's weights are trained on a sample of this size. Its features know all the gold."""
_DOUBT = 0.05
_TAGGERS_LEAD = 1.0
"""In context, the tagger's reading of a new word costs so much less than the likeliest guess."""
_RESPELLER, _EXCEPTIONS = "respeller.json", "exceptions.json"
_ANALYZER = "analyzer"
_SEGMENTS_BY_WORD = pydantic.TypeAdapter(dict[str, Segments])


class GeneralTagging(GoldMethod):
    """Tags each letter by its place in its segment, and then restores the morphs' spelling."""

    _tallies: Tallies
    _model: Linear

    def __init__(self, settings: Settings, train: Train) -> None:
        super().__init__(settings)
        self._train = train
        self._analyzer: GoldAnalyzer | None = None
        """Models of format 1 have none."""
        self._respeller: Respeller | None = None
        self._exceptions: dict[str, Segments] = {}
        """The gold's words that the model would get wrong."""

    def fit(self, data: segkit.TrainingData) -> dict[str, int]:
        usual = usual_analyses(data.gold)
        self._learn(data, list(usual.values()))
        self._analyzer = GoldAnalyzer.fit(data.gold, self._settings.lang)
        self._analyzer.forget_words(all_of_them=self.ignores_context)
        self._model = self._train(self._lesson(data, usual), data.seed)
        pairs = zip(usual.items(), self._analyze(list(usual)), strict=True)
        self._exceptions = {word: right for (word, right), own in pairs if own != right}
        return {"features": len(self._model.keys)}

    def _lesson(self, data: segkit.TrainingData, usual: dict[str, Segments]) -> Lesson:
        """The tallies and the respeller are learned on the way."""
        text = lay_out_words([segkit.fold(word, self._settings.lang) for word in usual])
        analyses = list(usual.values())
        lengths = np.array([len(one.written) for one in chain(*analyses)])
        starts = text.positions()[offsets_of(lengths)[:-1]]
        self._tallies = Tallies.of(text, starts, lengths, self._known_words(data))
        respells, lang = self._has_changes, self._settings.lang
        verdicts = held_out_verdicts(folded_analyses(analyses, lang), with_votes=respells)
        self._respeller = Respeller.fit(analyses, data.seed, verdicts.votes) if respells else None

        own_lengths = np.zeros(len(text.letters), np.int64)
        own_lengths[starts] = lengths
        rows = self._rows(text, verdicts.cut_after, own_lengths)
        labels = gold_tags(text, starts, starts + lengths)
        rows.allowed[:] |= 1 << labels
        return Lesson(
            _sample(rows, data.seed), labels, FOLLOWS, TEMPLATES, _PENALTIES, CELLS, _SVM_COST
        )

    def _known_words(self, data: segkit.TrainingData) -> list[str]:
        listed = segkit.read_lines(self._settings.lexicon) if self._settings.lexicon else []
        words = {*chain.from_iterable(data.text), *(line.partition(" ")[0] for line in listed)}
        words.update(self._settings.known_words())
        return [segkit.fold(word, self._settings.lang) for word in words if word]

    def _rows(
        self, text: LaidOutWords, cut_after: Floats, own_lengths: Longs | None = None
    ) -> Rows:
        columns, at = self._tallies.columns(text, own_lengths), text.positions()
        if self._analyzer:
            columns += self._tallies.further_columns(text, cut_after)
        cells = np.zeros((len(columns), len(text.letters)), np.int64)
        cells[:, at] = columns
        allowed = np.full(len(text.letters), 1 << Tag.MIDDLE)  # Between words, nothing is chosen.
        allowed[at] = allowed_tags(text, combining_marks(text))[at]
        return make_rows(list(cells), allowed, text.starts, text.ends)

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        if self._sentence_model:
            return self._sentence_model.segment(sentences, self._rivals, self._tokens)
        words = list(chain.from_iterable(sentences))
        tokens = list(map(self._tokens, map(Reading, self.best(words))))
        return cut_rows(tokens, offsets_of(list(map(len, sentences))))

    def best(self, words: list[str]) -> list[Segments]:
        return list(map(self._exceptions.get, words, self._analyze(words)))

    def _rivals(self, words: list[str]) -> list[list[Reading]]:
        """A known word's readings in the gold. For a new one, the tagger's and some guesses."""
        analyzer = self._analyzer
        assert analyzer
        best = iter(self.best([word for word in words if not analyzer.knows(word)]))
        rivals = analyzer.readings(words)
        for word, readings in zip(words, rivals, strict=True):
            if not analyzer.knows(word):
                own = Reading(next(best), cost=readings[0].cost - _TAGGERS_LEAD)
                readings[:] = [own, *(one for one in readings if one.segments != own.segments)]
        return rivals

    def _analyze(self, words: list[str]) -> list[Segments]:
        """The tagger is asked only about words of which the letter model is in doubt."""
        folded = [segkit.fold(word, self._settings.lang) for word in words]
        offsets = offsets_of(list(map(len, words)))
        word = np.repeat(np.arange(len(words)), np.diff(offsets))
        verdicts = Verdicts(np.full(len(word), 0.5, np.float32), [{}] * len(words))
        if self._analyzer:
            verdicts = self._analyzer.letters.verdicts(folded, with_votes=bool(self._respeller))
        begins = np.roll(verdicts.cut_after, 1) > 0.5
        doubts = np.minimum(verdicts.cut_after, 1 - verdicts.cut_after) > _DOUBT
        is_asked = np.bincount(word[doubts], minlength=len(words)) > 0
        text = lay_out_words(list(compress(folded, is_asked.tolist())))
        labels = self._model.predict(self._rows(text, verdicts.cut_after[is_asked[word]]))
        begins[is_asked[word]] = np.isin(labels[text.positions()], (Tag.BEGIN, Tag.SINGLE))
        starts = (np.arange(len(word)) - offsets[word])[begins].tolist()
        by_word = cut_rows(starts, offsets_of(np.bincount(word[begins], minlength=len(words))))
        return list(map(self._segments, words, by_word, verdicts.votes))

    def _segments(self, word: str, starts: list[int], votes: dict[str, str]) -> Segments:
        if len(starts) == 1 and not self._respeller:
            return (Segment(word, word),)
        written = [word[start:end] for start, end in pairwise([*starts, len(word)])]
        morphs = self._respeller.respell(written, votes) if self._respeller else written
        return tuple(map(Segment, written, morphs))

    def save(self, folder: Path) -> None:
        self._tallies.save(folder)
        super().save(folder)
        self._model.save(folder / self._settings.features)
        (folder / _EXCEPTIONS).write_bytes(_SEGMENTS_BY_WORD.dump_json(self._exceptions))
        if self._respeller:
            (folder / _RESPELLER).write_text(self._respeller.model_dump_json(), "utf-8")
        if self._analyzer:
            self._analyzer.save(folder / _ANALYZER)

    def load(self, folder: Path) -> None:
        self._exceptions = _SEGMENTS_BY_WORD.validate_json((folder / _EXCEPTIONS).read_bytes())
        super().load(folder)
        self._model = load_weights(folder, self._settings.features)
        if (folder / _RESPELLER).exists():
            self._respeller = Respeller.model_validate_json((folder / _RESPELLER).read_bytes())
            self._has_changes = True
        if (folder / _ANALYZER).is_dir():
            self._analyzer = GoldAnalyzer.load(folder / _ANALYZER, self._settings.lang)
        self._tallies = Tallies.load(folder, with_further=bool(self._analyzer))


def _sample(rows: Rows, seed: int) -> Rows:
    order = np.random.default_rng(seed).permutation(len(rows.starts))
    lengths = (rows.ends - rows.starts)[order]
    kept = np.sort(order[np.cumsum(lengths) - lengths < _MOST_LETTERS])
    return rows._replace(starts=rows.starts[kept], ends=rows.ends[kept])
