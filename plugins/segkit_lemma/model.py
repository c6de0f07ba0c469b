"""The trained lemmatizer: its tables and weights, saved as arrays and JSON."""

import json
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pydantic

import segkit
from segkit.toolkit import HashTable, load_checked, require
from segkit_lemma import columns as of
from segkit_lemma import features
from segkit_lemma.citations import Citations
from segkit_lemma.crf import WEIGHT_BITS, score_rows
from segkit_lemma.hashing import Array, encode, extend_all, hashes
from segkit_lemma.lattice import Lattice
from segkit_lemma.rules import LONGEST_CUT, LOWER, OTHER, CommonParts, Rule

if TYPE_CHECKING:
    from segkit_lemma.cutters import LemmaMarker, TokenSplitter

_FORMAT = segkit.Format("lemmatizer", 2)
_MOST_STATES = 320
_LARGEST_WEIGHT = 100

_SPLITTER, _MARKER = "splitter", "marker"


class Inventory(pydantic.BaseModel):
    """What a model holds beside its arrays."""

    tags: list[str] = pydantic.Field(min_length=1)
    """In order of falling frequency, after the one for words without any candidate."""
    rules: list[Rule] = pydantic.Field(min_length=1)
    citations: Citations
    common: CommonParts = CommonParts([], [])
    """Models of format 1 have none."""
    lang: str | None = None

    @pydantic.field_validator("rules")
    @classmethod
    def _are_in_range(cls, rules: list[Rule]) -> list[Rule]:
        if not all(0 <= rule.cut < 2**31 and LOWER <= rule.casing <= OTHER for rule in rules):
            raise ValueError("a rule is out of range")
        return rules


class LemmaModel:
    splitter: "TokenSplitter | None" = None
    marker: "LemmaMarker | None" = None

    def __init__(
        self, inventory: Inventory, treebank: HashTable, lexicon: HashTable, weights: Array
    ) -> None:
        self._inventory, self.weights = inventory, weights
        self.tags, self.citations, self.lang = inventory.tags, inventory.citations, inventory.lang
        tags, common = inventory.tags, inventory.common
        self.templates = features.CANDIDATE if common.starts else features.FIRST_FORMATS_CANDIDATE
        built = common.rules()
        self.rules = inventory.rules + sorted(set(built).difference(inventory.rules))
        numbers = dict(zip(self.rules, count()))
        shape = 2, len(common.starts), LONGEST_CUT + 1, len(common.endings)
        prefixes, cuts, endings, casings, new_prefixes = zip(*self.rules, strict=True)
        lowered = encode([segkit.lower(ending, self.lang) for ending in endings])
        ending_numbers = dict(zip(common.endings, count()))
        self.known = of.Knowledge(
            treebank,
            lexicon,
            encode(prefixes),
            encode([segkit.lower(prefix, self.lang) for prefix in new_prefixes]),
            lowered,
            extend_all(hashes(lowered), np.array(cuts)),
            np.array(cuts),
            np.array(casings),
            np.array([ending_numbers.get(ending, -1) for ending in endings]),
            np.array([numbers[rule] for rule in built], np.int64).reshape(shape),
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
        content = {"format": _FORMAT.version, **self._inventory.model_dump()}
        if self.splitter:
            self.splitter.save(folder / _SPLITTER)
        if self.marker:
            self.marker.save(folder / _MARKER)
        (folder / "lemmatizer.json").write_text(json.dumps(content, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        written = json.loads((folder / "lemmatizer.json").read_bytes())
        _FORMAT.check_version(written["format"], folder)
        treebank, lexicon = HashTable.load(folder, "treebank"), HashTable.load(folder, "lexicon")
        weights = load_checked(folder, weights="float16 feature")[0].astype(np.float32)
        try:
            content = Inventory.model_validate(written)
        except pydantic.ValidationError as error:
            raise segkit.SegkitError(f"{folder} is damaged. Copy or fit it again.") from error
        require(lexicon.values.max(initial=0) < len(content.rules), folder)
        require(len(weights) == 1 << WEIGHT_BITS and abs(weights).max() <= _LARGEST_WEIGHT, folder)
        model = cls(content, treebank, lexicon, weights)
        if (folder / _SPLITTER).is_dir() or (folder / _MARKER).is_dir():
            model._load_cutters(folder)
        return model

    def _load_cutters(self, folder: Path) -> None:
        from segkit_lemma.cutters import LemmaMarker, TokenSplitter

        if (folder / _SPLITTER).is_dir():
            self.splitter = TokenSplitter.load(folder / _SPLITTER, self.lang)
        if (folder / _MARKER).is_dir():
            self.marker = LemmaMarker.load(folder / _MARKER, self.lang)
