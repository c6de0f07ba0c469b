"""The trained lemmatizer: its tables and weights, saved as arrays and JSON."""

import json
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import pydantic

import segkit
from segkit.toolkit import HashTable, load_checked, require
from segkit_lemma import candidates as of
from segkit_lemma import features
from segkit_lemma.citations import Citations
from segkit_lemma.crf import WEIGHT_BITS, score_rows
from segkit_lemma.hashing import Array, encode, extend_all, hashes
from segkit_lemma.lattice import Lattice
from segkit_lemma.rules import LOWER, OTHER, Rule

_FORMAT = segkit.Format("lemmatizer", 1)
_MOST_STATES = 320
_LARGEST_WEIGHT = 100

_Cut = Annotated[int, pydantic.Field(ge=0, lt=2**31)]
_Casing = Annotated[int, pydantic.Field(ge=LOWER, le=OTHER)]


class _Content(pydantic.BaseModel):
    tags: list[str] = pydantic.Field(min_length=1)
    rules: list[tuple[str, _Cut, str, _Casing]] = pydantic.Field(min_length=1)
    citations: Citations


class LemmaModel:
    """`tags` are in order of falling frequency, after the one for words without any candidate."""

    def __init__(
        self,
        tags: list[str],
        rules: list[Rule],
        citations: Citations,
        treebank: HashTable,
        lexicon: HashTable,
        weights: Array,
    ) -> None:
        self.tags, self.rules, self.citations, self.weights = tags, rules, citations, weights
        prefixes, cuts, endings, casings = zip(*rules, strict=True)
        lowered = encode([ending.lower() for ending in endings])
        self.known = of.Knowledge(
            treebank,
            lexicon,
            encode(prefixes),
            lowered,
            extend_all(hashes(lowered), np.array(cuts)),
            np.array(cuts),
            np.array(casings),
            features.word_classes(tags),
        )
        self.pos_cases = features.tag_view(tags, "POS", "Case")
        self.state_count = min(len(tags), _MOST_STATES)
        # In transitions, a rare tag stands as the most frequent one of its part of speech and case.
        _, firsts, groups = np.unique(self.pos_cases, return_index=True, return_inverse=True)
        own, stand_in = np.arange(len(tags)), firsts[groups]
        stand_in[stand_in >= _MOST_STATES] = 0
        self._states = np.where(own < _MOST_STATES, own, stand_in)
        self.pairs = features.transition_rows(tags, self.state_count)

    def transitions(self) -> Array:
        scores = score_rows(self.pairs, features.TRANSITION, self.weights)
        return np.exp(scores).reshape(self.state_count, -1)

    def node_scores(self, lattice: Lattice, candidate_scores: Array) -> Array:
        context = score_rows(lattice.rows, features.CONTEXT, self.weights)
        return candidate_scores[lattice.candidates] + context

    def states(self, lattice: Lattice) -> Array:
        return self._states[lattice.rows[:, features.TAG]]

    def save(self, folder: Path) -> None:
        segkit.save_arrays(folder, {"weights": self.weights.astype(np.float16)})
        self.known.treebank.save(folder, "treebank")
        self.known.lexicon.save(folder, "lexicon")
        content = {
            "format": _FORMAT.version,
            "tags": self.tags,
            "rules": self.rules,
            "citations": self.citations,
        }
        (folder / "lemmatizer.json").write_text(json.dumps(content, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        written = json.loads((folder / "lemmatizer.json").read_bytes())
        _FORMAT.check_version(written["format"], folder)
        treebank, lexicon = HashTable.load(folder, "treebank"), HashTable.load(folder, "lexicon")
        weights = load_checked(folder, weights="float16 feature")[0].astype(np.float32)
        try:
            content = _Content.model_validate(written)
        except pydantic.ValidationError as error:
            raise segkit.SegkitError(f"{folder} is damaged. Copy or fit it again.") from error
        require(lexicon.values.max(initial=0) < len(content.rules), folder)
        require(len(weights) == 1 << WEIGHT_BITS and abs(weights).max() <= _LARGEST_WEIGHT, folder)
        rules = list(map(Rule._make, content.rules))
        return cls(content.tags, rules, content.citations, treebank, lexicon, weights)
