"""Pseudo-lemmatization of rare forms (Brkić, Matetić and Seljan, section 3.3)."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pydantic
import regex

import segkit
from segkit_lemma.base import Lemmatizer
from segkit_lemma.citations import find_homographs
from segkit_lemma.tags import Analysis, merged, parse_tag

# The parts of speech that inflect, by the columns of the paper's table 6.
_COLUMNS = {
    "NOUN": "nouns", "PROPN": "nouns", "VERB": "verbs", "AUX": "verbs", "ADJ": "adjectives",
    "PRON": "pronouns", "DET": "pronouns",
}  # fmt: skip
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


class PseudoLemma(Lemmatizer, segkit.WordSegmenter):
    """Reduce rare forms to a citation form that keeps what English also shows."""

    name = "pseudo-lemma"
    fit_options = ("min_frequency", "max_frequency")
    min_frequency: pydantic.PositiveInt = 2
    """Forms that the training text has less often stay as they are."""
    max_frequency: pydantic.PositiveInt = 2
    """Forms that the training text has more often stay as they are."""
    unseen: bool = False
    """Also reduce a form that the training text lacks, if that text then has the result."""

    _forms: dict[str, str] | None = None
    """Each lower-case form of the training text, and what it becomes."""

    def model_post_init(self, _context: object) -> None:
        if self.min_frequency > self.max_frequency:
            raise ValueError("min_frequency must not be above max_frequency")

    def _analyze(self, sentences: Sequence[Sequence[str]]) -> list[Analysis]:
        from segkit_lemma.analyzer import Analyzer

        analyzed = Analyzer(self.model(), lambda *word: word, merged)(sentences)
        pairs = zip(chain.from_iterable(sentences), chain.from_iterable(analyzed), strict=True)
        return [(self._lower(word), lemma, tag) for word, (_, lemma, tag) in pairs]

    def _lower(self, word: str) -> str:
        return segkit.lower(word, self.model().lang)

    def _spelled(self, word: str, token: str | None) -> list[str]:
        """The token with the word's initial capital, or the word itself if it does not change."""
        if token is None or token == self._lower(word):
            return [word]
        return (segkit.capitalized(token, self.lang) if word[0].isupper() else token).split()

    def fit(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        if not data.text:
            raise segkit.SegkitError("pseudo-lemma counts the forms of a text. Give it --text.")
        if data.gold:
            self.learn_model(data)
        words, citations = Counter(self._analyze(data.text)), self.model().citations
        counts: Counter[str] = Counter()
        usual: dict[str, Analysis] = {}
        for word, count in words.most_common():
            counts[word[0]] += count
            usual.setdefault(word[0], word)
        band = range(self.min_frequency, self.max_frequency + 1)
        candidates = [
            word for word in usual.values() if counts[word[0]] in band and _inflects(word)
        ]
        roots = Counter(lemma.lower() for _, lemma, _ in candidates)
        homographs = find_homographs(citations, words).union(citations.homographs)
        self._forms = {form: form for form in counts}
        changed = dict.fromkeys(_COLUMNS.values(), 0)
        for form, lemma, tag in candidates:
            if roots[lemma.lower()] > 1 and form not in homographs:
                self._forms[form] = citations.pseudo_lemma(form, lemma, tag)
                changed[_COLUMNS[parse_tag(tag)["POS"]]] += self._forms[form] != form
        return {
            **{f"changed {column}": count for column, count in changed.items()},
            "forms before": len(counts),
            "forms after": len(set(self._forms.values())),
        }

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        if self._forms is None:
            raise segkit.SegkitError(
                "it needs the counts of a training text. Run `segkit fit pseudo-lemma --text FILE "
                "-o DIR`, then name DIR in its place."
            )
        forms = self._forms
        if self.unseen:
            forms = forms | self._for_unseen(forms, set(chain.from_iterable(sentences)))
        return [
            [self._spelled(word, forms.get(self._lower(word))) for word in words]
            for words in sentences
        ]

    def _for_unseen(self, forms: dict[str, str], words: set[str]) -> dict[str, str]:
        """Each is analyzed alone and in lower case, so that it always becomes the same token."""
        citations, tokens = self.model().citations, set(forms.values())
        new = set(map(self._lower, words)).difference(forms, citations.homographs)
        analyses = filter(_inflects, self._analyze([[form] for form in new]))
        reduced = {word[0]: citations.pseudo_lemma(*word) for word in analyses}
        return {form: token for form, token in reduced.items() if token in tokens}

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "forms.json").write_text(json.dumps(self._forms, ensure_ascii=False), "utf-8")

    def load(self, folder: Path) -> None:
        super().load(folder)
        if folder != self.bundled_model():
            self._forms = json.loads((folder / "forms.json").read_bytes())


def _inflects(word: Analysis) -> bool:
    return _LETTERS.fullmatch(word[0]) is not None and parse_tag(word[2])["POS"] in _COLUMNS
