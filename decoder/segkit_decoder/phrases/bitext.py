"""A word-aligned corpus, and what each of its positions contributes to a phrase around it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from segkit_decoder.numbering import Numbering, Tally, pair_keys, scramble
from segkit_decoder.sentences import (
    RESERVED,
    TOKENS_AT_ONCE,
    Doubles,
    Flags,
    Floats,
    Ints,
    Links,
    Longs,
    Sentences,
    chunks_of,
    offsets_of,
)


class Side:
    """One language of a bitext. Its properties take much memory, so ask only a part for them."""

    def __init__(self, sentences: Sentences, link_positions: Ints, link_offsets: Longs) -> None:
        self.sentences = sentences
        self._links = Sentences(link_positions, link_offsets)

    @cached_property
    def linked(self) -> Longs:
        """For each link, its position among all tokens."""
        return np.repeat(self.sentences.offsets[:-1], self._links.lengths) + self._links.tokens

    @cached_property
    def link_counts(self) -> Longs:
        """For each token, how many links it has."""
        return np.bincount(self.linked, minlength=len(self.sentences.tokens))

    @property
    def linked_words(self) -> Ints:
        """For each link, its token."""
        return self.sentences.tokens[self.linked]

    def first_links(self, other: "Side") -> Longs:
        """The position in `other` of each token's first link; -1 if it has none."""
        partners = np.append(other.linked[np.argsort(self.linked, kind="stable")], -1)
        return np.where(self.link_counts > 0, partners[offsets_of(self.link_counts)[:-1]], -1)


class TokenScores(NamedTuple):
    """What each token of one side adds to the features of a phrase that holds it."""

    lexical: Floats
    """Its log factor in a lexical weight: the mean of w(token | linked word), or w(token |
    nothing) without a link (Koehn, Och and Marcu, 2003). A phrase holds all of its tokens' links,
    so the factor is the same in every phrase."""
    unlinked: Flags


class Bitext:
    """Sentence pairs and their links, which are sorted by source, then target."""

    def __init__(self, source: Sentences, target: Sentences, links: Links) -> None:
        self.links = links
        self.source = Side(source, links.source, links.offsets)
        self.target = Side(target, links.target, links.offsets)

    def part(self, rows: range) -> "Bitext":
        source, target = self.source.sentences, self.target.sentences
        return Bitext(source.part(rows), target.part(rows), self.links.part(rows))

    def parts(self) -> Iterator["Bitext"]:
        return map(self.part, chunks_of(self.target.sentences.offsets, TOKENS_AT_ONCE))

    def token_scores(self) -> tuple[TokenScores, TokenScores]:
        """Of the source, and of the target."""
        together = Tally()
        source, target = _WordCounts(self.source), _WordCounts(self.target)
        for part in self.parts():
            together.count(pair_keys(part.source.linked_words, part.target.linked_words))
            source.add(part.source)
            target.add(part.target)
        source_parts, target_parts = [], []
        for part in self.parts():
            words = part.source.linked_words, part.target.linked_words
            counts = together.sums[together.find(pair_keys(*words), -1)]
            source_parts.append(source.scores(part.source, counts / target.links[words[1]]))
            target_parts.append(target.scores(part.target, counts / source.links[words[0]]))
        return _joined(source_parts), _joined(target_parts)

    def bilingual(self) -> Sentences:
        """Each target word fused with the source words linked to it (Niehues and others, 2011)."""
        units, numbered = Numbering(), []
        for part in self.parts():
            keys = part.target.sentences.tokens.astype(np.int64)
            np.add.at(keys, part.target.linked, scramble(part.source.linked_words))
            numbered.append(units.add(keys)[0] + RESERVED)
        return Sentences(np.concatenate(numbered), self.target.sentences.offsets)

    def changed(self, copies: Ints) -> Flags:
        """Source tokens that must be copied, as `copies[word]` if that is not -1, but are not."""
        found = []
        for part in self.parts():
            wanted = copies[part.source.sentences.tokens]
            kept = wanted[part.source.linked] == part.target.linked_words
            found.append(wanted >= 0)
            found[-1][part.source.linked[kept]] = False
        return np.concatenate(found)


class _WordCounts:
    """How often each word of one side has a link, and how often it has none."""

    def __init__(self, side: Side) -> None:
        size = side.sentences.tokens.max(initial=0) + 1
        self.links = np.zeros(size)
        """A token without any counts as linked to nothing."""
        self.unlinked = np.zeros(size)

    def add(self, part: Side) -> None:
        tokens, size = part.sentences.tokens, len(self.links)
        self.links += np.bincount(tokens, np.maximum(part.link_counts, 1), size)
        self.unlinked += np.bincount(tokens, part.link_counts == 0, size)

    def scores(self, part: Side, link_probabilities: Doubles) -> TokenScores:
        tokens, unlinked = part.sentences.tokens, part.link_counts == 0
        sums = np.bincount(part.linked, link_probabilities, len(tokens))
        factors = sums / np.maximum(part.link_counts, 1)
        factors[unlinked] = self.unlinked[tokens[unlinked]] / max(self.unlinked.sum(), 1)
        return TokenScores(np.log(factors).astype(np.float32), unlinked)


def _joined(parts: list[TokenScores]) -> TokenScores:
    return TokenScores._make(map(np.concatenate, zip(*parts, strict=True)))
