"""A segmenter that learns from parallel text where to cut."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic

import segkit

if TYPE_CHECKING:
    from segkit_subword.bilingual_training import Pieces
    from segkit_subword.cuts import Cuts

_LONGEST_WORD = 40
_MOST_WORDS = 120_000
"""Only so many of the most frequent words are learned from, which bounds the memory."""
_LARGE_ALPHABET = 300
"""In a script with more letters, such as Korean's, one letter may be a stem."""

Analysis = list[tuple[int, int, float]]
"""For each piece of a word: its length, its role, and how often such a piece is translated."""


class Bilingual(segkit.WordSegmenter):
    """Split off the affixes that the other side of a parallel text shows to be units."""

    name = "bilingual"
    learns_from = ("text", "translation")
    fit_options = ("frequent", "affix_bonus")
    frequent: pydantic.PositiveInt = 30
    """A word that occurs this often in the text is seldom cut."""
    affix_bonus: float = pydantic.Field(default=2.0, ge=0.01, le=100)
    """Higher values give more cuts."""
    drop_below: float = pydantic.Field(default=0.0, ge=0, le=1)
    """An affix is left out if it has a translation in less than this share of cases. A target
    side keeps all affixes."""

    _known: dict[str, Analysis]
    _pieces: "Pieces"

    @property
    def respells(self) -> bool:
        return self.drop_below > 0

    def keep_spelling(self) -> None:
        self.drop_below = 0.0

    def worth_trying(self) -> list[dict[str, Any]]:
        return [
            {},
            {"affix_bonus": 10, "frequent": 1000},
            {"drop_below": 0.5},
            {"affix_bonus": 0.3},
        ]

    def fit(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        import numpy as np

        from segkit.toolkit import Vocabulary
        from segkit_subword.bilingual_training import beginnings, learn_cuts, translations_of
        from segkit_subword.cuts import Cuts

        if not data.translation:
            raise segkit.SegkitError(
                "bilingual learns from parallel text. Give --text FILE and --translation FILE."
            )
        fold = segkit.Memo(lambda word: segkit.fold(word, self.lang)).__getitem__
        own, other = Vocabulary(), Vocabulary()
        text = own.encode([list(map(fold, words)) for words in data.text], grow=True)
        translation = other.encode(data.translation, grow=True)
        classes = beginnings(own), beginnings(other)
        translations = translations_of(text, translation, classes, self.threads)
        counts = np.bincount(text.tokens, minlength=len(own))
        frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        rows = [row for row in frequent if _may_cut(own.tokens[row])][:_MOST_WORDS]
        if not rows:
            raise segkit.SegkitError(
                "bilingual found no word to learn from. For text without spaces, put a word "
                "splitter before it, as in crf+bilingual."
            )
        words = [own.tokens[row] for row in rows]
        cuts = Cuts.of(words, _shortest_stem(len(set("".join(words)))))
        chosen, self._pieces = learn_cuts(
            cuts, counts[rows], translations[rows], self.frequent, self.affix_bonus
        )
        self._known = dict(zip(words, self._analyses(chosen), strict=True))
        return {"pieces": len(set(chosen.key.tolist()))}

    def _analyses(self, chosen: "Cuts") -> list[Analysis]:
        import numpy as np

        from segkit.toolkit import cut_rows

        translated = self._pieces.find(chosen, self._pieces.translated).round(2)
        columns = (chosen.end - chosen.start, chosen.role, translated)
        pieces = list(zip(*(column.tolist() for column in columns), strict=True))
        return cut_rows(pieces, np.searchsorted(chosen.start, chosen.first_places))

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        from segkit_subword.cuts import Cuts

        folded = {word: segkit.fold(word, self.lang) for word in chain.from_iterable(sentences)}
        new = [word for word in set(folded.values()) - self._known.keys() if _may_cut(word)]
        guessed = {}
        if new:
            pieces = self._pieces
            cuts = Cuts.of(new, _shortest_stem(len(pieces.alphabet) - 1))
            best = cuts.best(pieces.probabilities(cuts, self.affix_bonus))
            guessed = dict(zip(new, self._analyses(cuts.select(best)), strict=True))
        return [
            [
                self._tokens(word, self._known.get(folded[word]) or guessed.get(folded[word]))
                for word in words
            ]
            for words in sentences
        ]

    def _tokens(self, word: str, analysis: Analysis | None) -> list[str]:
        from segkit_subword.cuts import PREFIX, STEM

        if not analysis or sum(length for length, _, _ in analysis) != len(word):
            return [word]
        tokens, start = [], 0
        for length, role, translated in analysis:
            piece, start = word[start : start + length], start + length
            if role == STEM:
                tokens.append(piece)
            elif translated >= self.drop_below:
                tokens.append(f"{piece}+" if role == PREFIX else f"+{piece}")
        return tokens

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self._known, ensure_ascii=False), "utf-8")
        segkit.save_arrays(folder, self._pieces._asdict())

    def load(self, folder: Path) -> None:
        from segkit_subword.bilingual_training import Pieces

        self._known = json.loads((folder / "words.json").read_bytes())
        self._pieces = Pieces(*segkit.load_arrays(folder, *Pieces._fields))


def _may_cut(word: str) -> bool:
    return len(word) <= _LONGEST_WORD and any(map(str.isalpha, word))


def _shortest_stem(alphabet: int) -> int:
    return 1 if alphabet > _LARGE_ALPHABET else 2
