"""A model's source side: from lines to lattices."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.casing import Copies
from segkit.text.masking import mask_digits
from segkit.text.normalize import caseless
from segkit.text.protected import is_protected, is_tag
from segkit.text.vocabulary import Vocabulary
from segkit.translation.lattice import Variants, lattices
from segkit.translation.names import find_names
from segkit_decoder.search.problem import Lattices
from segkit_decoder.sentences import UNKNOWN

_HIDDEN_BY_CAPITALS = re.compile("[ßςı\u0307]")


class Input(NamedTuple):
    """Lines as the search gets them, and what is needed to finish their translations."""

    lattices: Lattices
    arc_tokens: list[str]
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

    def masked(self, tokens: Iterable[str]) -> list[str]:
        return mask_digits(tokens) if self.masks_digits else list(tokens)

    def segment(self, lines: Sequence[str], first_line: int = 1) -> list[SegmentedText]:
        words = self.preprocessors[0].words(lines)
        return [SegmentedText(words, own.segment(words, first_line)) for own in self.preprocessors]

    def read(self, texts: Sequence[SegmentedText]) -> Input:
        """`texts` are the same lines, as each of the preprocessors splits them."""
        first, words = self.preprocessors[0], texts[0].words
        segmented = [text.tokens for text in texts]
        runs = [[] if first.tokenized else find_names(line, self.latin_names) for line in words]
        names = [[line[run] for run in found] for line, found in zip(words, runs, strict=True)]
        if first.word_aligned and not self.masks_digits:
            segmented = [list(map(_with_whole_names, own, words, runs)) for own in segmented]
        tokens = [first.folded(chain.from_iterable(sentence)) for sentence in segmented[0]]
        if len(segmented) == 1:
            masked = list(map(self.masked, tokens))
            graph, flat = Lattices.linear(self.vocabulary.encode(masked)), list(chain(*masked))
        else:
            variants = [
                list(map(self._variants, zip(*sentence, strict=True)))
                for sentence in zip(*segmented, strict=True)
            ]
            graph, flat = lattices(variants, len(segmented), self.vocabulary)
        if not first.tokenized:
            for arc in np.flatnonzero(graph.token == UNKNOWN).tolist():
                graph.token[arc] = self._caseless_match(flat[arc])
        return Input(graph, flat, [Copies(line, first.lang) for line in words], tokens, names)

    def _caseless_match(self, unknown: str) -> int:
        """The known token that would look the same in capitals, or else UNKNOWN."""
        if is_protected(unknown):
            return UNKNOWN
        key = caseless(unknown)
        return self.vocabulary.ids.get(key) or self._by_caseless.get(key, UNKNOWN)

    @cached_property
    def _by_caseless(self) -> dict[str, int]:
        ids = self.vocabulary.ids
        return {caseless(token): ids[token] for token in filter(_HIDDEN_BY_CAPITALS.search, ids)}

    def _variants(self, word: Sequence[list[str]]) -> Variants:
        pairs = zip(self.preprocessors, word, strict=True)
        return tuple(tuple(self.masked(own.folded(tokens))) for own, tokens in pairs)


def with_walls(graph: Lattices, arc_tokens: Sequence[str], width: int) -> Lattices:
    """Widens each tag. At the width of the longest jump, words stay between their tags."""
    if "<" not in "".join(arc_tokens):
        return graph
    widths = np.zeros_like(graph.place)
    widths[graph.end[list(map(is_tag, arc_tokens))]] = width
    before = np.cumsum(widths, dtype=np.int32)
    in_earlier_lines = np.repeat(before[graph.offsets[:-1]], np.diff(graph.offsets))
    return graph._replace(place=graph.place + before - in_earlier_lines)


def _with_whole_names(
    sentence: list[list[str]], words: list[str], runs: list[slice]
) -> list[list[str]]:
    """A name of several words becomes one token with spaces, which the search cannot take apart."""
    joined = list(sentence) if runs else sentence
    for run in reversed(runs):
        if run.stop - run.start > 1:
            joined[run] = [[" ".join(words[run])]]
    return joined
