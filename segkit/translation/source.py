"""A model's source side: from lines to lattices."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.runner import Segmented
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.casing import Copies
from segkit.text.masking import mask_digits
from segkit.text.normalize import caseless
from segkit.text.protected import is_protected, is_tag
from segkit.text.vocabulary import Vocabulary
from segkit.translation.lattice import LAST_RESORT, Arcs, WordGraph, lattices, plain_graph
from segkit.translation.names import find_names, has_names, with_whole_numbers
from segkit.translation.source_words import SourceWord, SourceWords, word_features
from segkit_decoder.phrases.bitext import Bitext
from segkit_decoder.search.problem import Lattices
from segkit_decoder.sentences import RESERVED, UNKNOWN, Sentences, frequencies_of

_HIDDEN_BY_CAPITALS = re.compile("[ßςı\u0307]")


class Input(NamedTuple):
    """Lines as the search gets them, and what is needed to finish their translations."""

    lattices: Lattices
    arcs: Arcs
    words: list[Copies]
    tokens: list[list[str]]
    """By the first segmenter, with their real digits."""
    names: list[list[list[str]]]
    """Each line's numbers and names, as their words."""


@dataclass(frozen=True)
class SourceSide:
    preprocessors: Sequence[Preprocessor]
    """Several make a lattice."""
    vocabulary: Vocabulary
    masks_digits: bool = False
    latin_names: bool = False
    """Whether words in Latin script are foreign to this language."""
    words: SourceWords | None = None
    """Without them, the search knows only tokens."""

    @property
    def features(self) -> dict[str, int]:
        """The groups of features that its lattices give, with their sizes."""
        sizes = {"Lattice0": len(self.preprocessors)} if len(self.preprocessors) > 1 else {}
        return sizes | (word_features(in_lattice=bool(sizes)) if self.words else {})

    def masked(self, tokens: Iterable[str]) -> list[str]:
        return mask_digits(tokens) if self.masks_digits else list(tokens)

    def knowing_words(self, text: Sentences, written: Vocabulary, bitext: Bitext) -> Self:
        """With what the training text tells of its words."""
        folded = self.masked(self.preprocessors[0].folded(written.ids))
        seen, counts = frequencies_of(text.tokens, len(written))[RESERVED:], Counter[str]()
        for word, times in zip(folded, seen.tolist(), strict=True):
            counts[word] += times
        return replace(self, words=SourceWords.learn(counts, bitext, len(self.vocabulary)))

    def segment(self, lines: Sequence[str], first_line: int = 1) -> list[SegmentedText]:
        words = self.preprocessors[0].words(lines)
        return [SegmentedText(words, own.segment(words, first_line)) for own in self.preprocessors]

    def read(self, texts: Sequence[SegmentedText], translatable: Container[str]) -> Input:
        """`texts` are the same lines, as each of the preprocessors splits them."""
        first, words = self.preprocessors[0], texts[0].words
        segmented = [text.tokens for text in texts]
        runs = [[] if first.tokenized else find_names(line, self.latin_names) for line in words]
        names = [[line[run] for run in found] for line, found in zip(words, runs, strict=True)]
        if first.word_aligned and not self.masks_digits:
            segmented = [list(map(self._with_whole_names, own, words, runs)) for own in segmented]
            words = list(map(_names_as_words, words, runs))
        tokens = [first.folded(chain.from_iterable(sentence)) for sentence in segmented[0]]
        if len(segmented) == 1 and not self.words:
            masked = list(map(self.masked, tokens))
            graph, flat = Lattices.linear(self.vocabulary.encode(masked)), list(chain(*masked))
            arcs = Arcs(flat, flat, np.full(len(flat), LAST_RESORT, np.int8))
        else:
            graph, arcs = self._lattices(words, segmented, translatable)
        if not first.tokenized:
            for arc in np.flatnonzero(graph.token == UNKNOWN).tolist():
                graph.token[arc] = self._caseless_match(arcs.tokens[arc])
        copies = [Copies(line, first.lang) for line in texts[0].words]
        return Input(graph, arcs, copies, tokens, names)

    def _lattices(
        self, words: list[list[str]], segmented: list[Segmented], translatable: Container[str]
    ) -> tuple[Lattices, Arcs]:
        numbers: defaultdict[tuple[Any, ...], int] = defaultdict(count().__next__)
        sentences = [
            [
                numbers[word, place > 0 and word[0].isupper(), *map(tuple, variants)]
                for place, (word, *variants) in enumerate(zip(*line, strict=True))
            ]
            for line in zip(words, *segmented, strict=True)
        ]
        graphs = [self._graph(word, is_name, own, translatable) for word, is_name, *own in numbers]
        sizes = self.features
        arc_features = sum(sizes.values()) - sizes.get("Scatter0", 0)
        graph, arcs = lattices(sentences, graphs, arc_features, self.vocabulary)
        return graph if self.words else graph._replace(word_places=graph.word_places[:0]), arcs

    def _graph(
        self,
        word: str,
        is_name: bool,
        tokens: Sequence[Sequence[str]],
        translatable: Container[str],
    ) -> WordGraph:
        pairs = zip(self.preprocessors, tokens, strict=True)
        variants = tuple(tuple(self.masked(own.folded(pieces))) for own, pieces in pairs)
        if not self.words:
            return plain_graph(variants)
        [folded] = self.masked(self.preprocessors[0].folded([word]))
        return self.words.graph(
            SourceWord(variants, folded, is_name), self.vocabulary, translatable
        )

    def _with_whole_names(
        self, sentence: list[list[str]], words: list[str], runs: list[slice]
    ) -> list[list[str]]:
        """A name of several words becomes one token with spaces, which the search keeps whole."""
        joined = list(sentence) if runs else sentence
        for run in reversed(runs):
            if run.stop - run.start > 1 or (self.words and len(sentence[run.start]) > 1):
                joined[run] = [[" ".join(words[run])]]
        if self.words and has_names("".join(words), self.latin_names):
            return [with_whole_numbers(tokens, self.latin_names) for tokens in joined]
        return joined

    def _caseless_match(self, unknown: str) -> int:
        """The known token that would look the same in capitals, or else UNKNOWN."""
        if not unknown or is_protected(unknown):
            return UNKNOWN
        key = caseless(unknown)
        return self.vocabulary.ids.get(key) or self._by_caseless.get(key, UNKNOWN)

    @cached_property
    def _by_caseless(self) -> dict[str, int]:
        ids = self.vocabulary.ids
        return {caseless(token): ids[token] for token in filter(_HIDDEN_BY_CAPITALS.search, ids)}


def with_walls(graph: Lattices, arc_tokens: Sequence[str], width: int) -> Lattices:
    """Widens each tag. At the width of the longest jump, words stay between their tags."""
    if "<" not in "".join(arc_tokens):
        return graph
    widths = np.zeros_like(graph.place)
    widths[graph.end[[bool(token) and is_tag(token) for token in arc_tokens]]] = width
    before = np.cumsum(widths, dtype=np.int32)
    in_earlier_lines = np.repeat(before[graph.offsets[:-1]], np.diff(graph.offsets))
    return graph._replace(place=graph.place + before - in_earlier_lines)


def _names_as_words(words: list[str], runs: list[slice]) -> list[str]:
    joined = list(words)
    for run in reversed(runs):
        joined[run] = [" ".join(words[run])]
    return joined
