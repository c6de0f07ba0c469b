"""The trained lemmatizer: its tables and weights, saved as arrays and JSON."""

import json
from pathlib import Path
from typing import Self

import numpy as np

import segkit
from segkit_lemma import candidates as of
from segkit_lemma import features
from segkit_lemma.citations import Citations
from segkit_lemma.crf import score_rows
from segkit_lemma.hashing import Array, Table, encode, extend_all, hashes
from segkit_lemma.lattice import Lattice
from segkit_lemma.rules import Rule

FORMAT = 1
_MOST_STATES = 320
_TABLES = ("treebank", "lexicon")


class Model:
    """`tags` are in order of falling frequency, after the one for words without any candidate."""

    def __init__(
        self,
        tags: list[str],
        rules: list[Rule],
        citations: Citations,
        treebank: Table,
        lexicon: Table,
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
        self._states = np.where(own < _MOST_STATES, own, stand_in * (stand_in < _MOST_STATES))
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
        arrays = {"weights": self.weights.astype(np.float16)}
        for name in _TABLES:
            table = getattr(self.known, name)._asdict()
            arrays |= {f"{name}-{field}": array for field, array in table.items()}
        segkit.save_arrays(folder, arrays)
        content = {
            "format": FORMAT,
            "tags": self.tags,
            "rules": self.rules,
            "citations": self.citations,
        }
        (folder / "lemmatizer.json").write_text(json.dumps(content, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        content = json.loads((folder / "lemmatizer.json").read_bytes())
        if content["format"] > FORMAT:
            raise segkit.SegkitError(f"{folder} is from a newer segkit. Upgrade segkit.")
        treebank, lexicon = (
            Table(*segkit.load_arrays(folder, *(f"{name}-{field}" for field in Table._fields)))
            for name in _TABLES
        )
        weights = segkit.load_arrays(folder, "weights")[0].astype(np.float32)
        rules = [Rule(*rule) for rule in content["rules"]]
        return cls(
            content["tags"], rules, Citations(*content["citations"]), treebank, lexicon, weights
        )
