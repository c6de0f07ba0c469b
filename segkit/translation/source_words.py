"""What a model knows of its source's words, and the further choices that this gives the search.

Each piece of a word but its longest may translate to nothing, and a new word may be copied whole.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from segkit.segmentation.marks import split_marks
from segkit.storage.files import save_arrays
from segkit.text.scripts import has_unspaced
from segkit.text.vocabulary import Vocabulary
from segkit.toolkit.saved import load_checked, require
from segkit.translation.lattice import FREE, LAST_RESORT, NEVER, Arc, Trie, Variants, WordGraph
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.search.problem import WINDOW
from segkit_decoder.sentences import RESERVED, UNKNOWN, Floats, Ints

_OFTEN_UNLINKED = np.log(0.2)
"""A token without a mark may translate to nothing if it has no link in this share of cases."""
_PRIOR_COUNT = 2.0
_COUNT_STEPS = (1, 2, 5)
_NO_NULL, _NO_COPY = (0.0,) * 4, (0.0,) * 2


def word_features(*, in_lattice: bool) -> dict[str, int]:
    familiar = {"Familiar0": len(_COUNT_STEPS)} if in_lattice else {}
    return familiar | {"Null0": len(_NO_NULL), "Copy0": len(_NO_COPY), "Scatter0": 1}


class SourceWord(NamedTuple):
    variants: Variants
    folded: str
    is_name: bool
    """Whether it has a capital, and is not the first of its line."""


@dataclass(frozen=True)
class SourceWords:
    words: Vocabulary
    counts: Ints
    """Of the folded words in the training text."""
    silences: Floats
    """[token, 2]: the log shares in which a token has no link, and none that is its alone."""

    @classmethod
    def learn(cls, counts: Mapping[str, int], bitext: Bitext, tokens: int) -> Self:
        seen, silent = np.zeros((tokens, 1)), np.zeros((tokens, 2))
        for part in bitext.parts():
            source, target = part.source, part.target
            lacks_own_link = np.ones(len(source.link_counts), bool)
            lacks_own_link[source.linked[target.link_counts[target.linked] == 1]] = False
            seen[:, 0] += np.bincount(source.sentences.tokens, minlength=tokens)
            silent[:, 0] += np.bincount(source.sentences.tokens, source.link_counts == 0, tokens)
            silent[:, 1] += np.bincount(source.sentences.tokens, lacks_own_link, tokens)
        overall = (silent.sum(axis=0) + 1) / (seen.sum() + 2)
        shares = (silent + _PRIOR_COUNT * overall) / (seen + _PRIOR_COUNT)
        return cls(
            Vocabulary(counts),
            np.array([0] * RESERVED + list(counts.values()), np.int32),
            np.log(shares, dtype=np.float32),
        )

    def graph(
        self, word: SourceWord, vocabulary: Vocabulary, translatable: Container[str]
    ) -> WordGraph:
        """Its features are those of Lattice0, Familiar0, Null0 and Copy0."""
        trie, arcs = Trie.of(word.variants), []
        count = self.counts[self.words.ids.get(word.folded, UNKNOWN)]
        is_one_word = not has_unspaced(word.folded)
        for path in trie.paths:
            texts = [split_marks(token)[1] if len(path) > 1 else token for token in path]
            stem = texts.index(max(texts, key=len))
            has_pieces = is_one_word and len(path) > 1 and texts != list(path)
            for place, token in enumerate(path):
                ends = trie.ends(path, place)
                own = self._path_features(word, trie, path, place, count)
                stand_in, penalties = ("", NEVER) if has_pieces else (texts[place], LAST_RESORT)
                arcs.append(Arc(*ends, token, stand_in, (*own, *_NO_NULL, *_NO_COPY), penalties))
                unlinked, shared = self.silences[vocabulary.ids.get(token, UNKNOWN)].tolist()
                is_idle = unlinked > _OFTEN_UNLINKED and token in translatable
                if place != stem and (has_pieces or is_idle):
                    null = float(has_pieces), float(not has_pieces), unlinked, shared
                    arcs.append(Arc(*ends, "", "", (*own, *null, *_NO_COPY), FREE))
            if has_pieces:
                is_free = not count and path[stem] in translatable
                arcs.append(self._copy(word, trie, path, is_free))
        return trie.graph(arcs, is_one_word=is_one_word)

    def _path_features(
        self, word: SourceWord, trie: Trie, path: tuple[str, ...], place: int, count: int
    ) -> tuple[float, ...]:
        """In a lattice, a word that is taken whole also has a feature for how often it was seen."""
        if len(word.variants) == 1:
            return ()
        is_whole = len(path) == 1 < len(trie.paths)
        steps = (float(is_whole and count > step) for step in _COUNT_STEPS)
        return *trie.users(path, place, word.variants), *steps

    def _copy(self, word: SourceWord, trie: Trie, path: tuple[str, ...], is_free: bool) -> Arc:
        """Of the whole word, but for an ending after an apostrophe and, unless it is a name, its
        marked prefixes."""
        first = next((place for place, token in enumerate(path) if not split_marks(token)[2]), 0)
        first, end = 0 if word.is_name else first, len(path)
        for place in reversed(range(first + 1, len(path))):
            if path[place].startswith("+'") or path[place - 1].endswith("'"):
                end = place
        end = min(end, first + WINDOW // 2)
        text = "".join(split_marks(token)[1] for token in path[first:end]).removesuffix("'")
        if end - first == len(path):
            text = word.folded
        in_lattice = len(word.variants) > 1
        own = (0.0,) * (len(word.variants) + len(_COUNT_STEPS)) if in_lattice else ()
        copy = (float(word.is_name), float(not word.is_name)) if is_free else _NO_COPY
        nodes = trie.ends(path, first)[0], trie.ends(path, end - 1)[1]
        return Arc(*nodes, "", text, (*own, *_NO_NULL, *copy), FREE if is_free else LAST_RESORT)

    def save(self, folder: Path) -> None:
        self.words.save(folder / "whole-words.json")
        save_arrays(folder, {"word-counts": self.counts, "silences": self.silences})

    @classmethod
    def load(cls, folder: Path, tokens: int) -> Self:
        words = Vocabulary.load(folder / "whole-words.json")
        forms = {"word-counts": "int32 word", "silences": "float32 token kind"}
        counts, silences = load_checked(folder, **forms)
        require(len(counts) == len(words) and silences.shape == (tokens, 2), folder)
        return cls(words, counts, silences)
