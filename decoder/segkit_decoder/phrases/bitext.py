"""A word-aligned corpus, and what each of its positions contributes to a phrase around it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from segkit_decoder.numbering import number, pair_keys, scramble
from segkit_decoder.sentences import (
    RESERVED,
    Doubles,
    Flags,
    Ints,
    Links,
    Longs,
    Sentences,
    offsets_of,
)


class Side(NamedTuple):
    """One language of a bitext."""

    sentences: Sentences
    linked: Longs
    """For each link, its position among all tokens."""
    link_counts: Longs
    """For each token, how many links it has."""

    def first_links(self, other: "Side") -> tuple[Longs, Longs]:
        """The positions in `other` of each token's first and second link; -1 if it has none."""
        partners = np.append(other.linked[np.argsort(self.linked, kind="stable")], [-1, -1])
        first = offsets_of(self.link_counts)[:-1]
        return (
            np.where(self.link_counts > 0, partners[first], -1),
            np.where(self.link_counts > 1, partners[first + 1], -1),
        )


class Bitext:
    """Sentence pairs and their links, which are sorted by source, then target."""

    def __init__(self, source: Sentences, target: Sentences, links: Links) -> None:
        self.links = links
        self.source = _side(source, links.source, links.offsets)
        self.target = _side(target, links.target, links.offsets)

    def lexical_scores(self) -> tuple[Doubles, Doubles]:
        """Each source token's and each target token's log factor in a lexical weight.

        The factor is the mean of w(token | linked word), or w(token | nothing) without a link
        (Koehn, Och and Marcu, 2003). A phrase holds all of its tokens' links, so the factor is
        the same in every phrase.
        """
        words = (side.sentences.tokens[side.linked] for side in (self.source, self.target))
        pairs, _ = number(pair_keys(*words))
        together = np.bincount(pairs)[pairs]
        return (
            _lexical_side(self.source, self.target, together),
            _lexical_side(self.target, self.source, together),
        )

    @cached_property
    def bilingual(self) -> Sentences:
        """Each target word fused with the source words linked to it (Niehues and others, 2011)."""
        keys = self.target.sentences.tokens.astype(np.int64)
        np.add.at(
            keys, self.target.linked, scramble(self.source.sentences.tokens[self.source.linked])
        )
        return Sentences(number(keys)[0] + RESERVED, self.target.sentences.offsets)

    def changed(self, copies: Ints) -> Flags:
        """Source tokens that must be copied, as `copies[word]` if that is not -1, but are not."""
        wanted = copies[self.source.sentences.tokens]
        kept = wanted[self.source.linked] == self.target.sentences.tokens[self.target.linked]
        changed = wanted >= 0
        changed[self.source.linked[kept]] = False
        return changed


def _side(sentences: Sentences, positions: Ints, offsets: Longs) -> Side:
    linked = np.repeat(sentences.offsets[:-1], np.diff(offsets)) + positions
    return Side(sentences, linked, np.bincount(linked, minlength=len(sentences.tokens)))


def _lexical_side(own: Side, other: Side, together: Longs) -> Doubles:
    tokens, given = own.sentences.tokens, other.sentences.tokens
    given_counts = np.bincount(given, np.maximum(other.link_counts, 1))
    sums = np.bincount(own.linked, together / given_counts[given[other.linked]], len(tokens))
    factors = sums / np.maximum(own.link_counts, 1)
    alone = tokens[own.link_counts == 0]
    factors[own.link_counts == 0] = np.bincount(alone)[alone] / max(len(alone), 1)
    return np.log(factors)
