"""Word links in the usual `i-j` format."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from segkit.errors import SegkitError
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.segmented_text import SegmentedText
from segkit.text.memo import Memo
from segkit.text.paths import source_name
from segkit.text.protected import unescape
from segkit.text.reader import Source, read_lines
from segkit.text.tokenize import chunks_of
from segkit_decoder.sentences import Links, Longs, offsets_of, places_in_groups

_LINK_LINE = re.compile(r"(?:[0-9]{1,9}[-?p][0-9]{1,9}(?: |$))*")
_NO_MARK = -1
_TELLING_SHARE = 0.1
"""Links count finer units if so many of the lines that could show it do. Fewer are mistakes."""


class _Units(NamedTuple):
    """What the positions of links count, each as a run of the engine's tokens in its line."""

    offsets: Longs
    """Where each line's units start."""
    starts: Longs
    ends: Longs
    last_marks: Longs
    """The punctuation that clings to the end, and lies outside the run; or `_NO_MARK`."""


class Side(NamedTuple):
    """One side of the text that the links belong to."""

    lines: Sequence[str]
    text: SegmentedText
    preprocessor: Preprocessor

    def units(self) -> list[_Units]:
        """The ways to count, coarsest first: the text between blanks, words, and tokens."""
        token_counts = np.array([sum(map(len, line)) for line in self.text.tokens])
        places = places_in_groups(np.repeat(np.arange(len(token_counts)), token_counts))
        tokens = _Units(
            offsets_of(token_counts), places, places + 1, np.full_like(places, _NO_MARK)
        )
        if not self.preprocessor.word_aligned:
            return [tokens] * 3
        chunks = list(map(str.split if self.preprocessor.tokenized else chunks_of, self.lines))
        chunk_sizes = list(map(len, self.preprocessor.words(map(unescape, chain(*chunks)))))
        word_counts = list(map(len, self.text.words))
        return [
            self._runs_of_words(chunk_sizes, list(map(len, chunks)), tokens.offsets),
            self._runs_of_words([1] * sum(word_counts), word_counts, tokens.offsets),
            tokens,
        ]

    def _runs_of_words(self, sizes: list[int], per_line: list[int], line_starts: Longs) -> _Units:
        """Each run loses the punctuation at its ends, unless it has nothing else."""
        is_word = Memo(lambda word: any(map(str.isalnum, word))).__getitem__
        words = np.flatnonzero([*map(is_word, chain.from_iterable(self.text.words)), True])
        token_starts = offsets_of(list(map(len, chain.from_iterable(self.text.tokens))))
        bounds = offsets_of(sizes)
        first, past = np.searchsorted(words, bounds[:-1]), np.searchsorted(words, bounds[1:])
        starts = np.where(first < past, words[first], bounds[:-1])
        ends = np.where(first < past, words[past - 1] + 1, bounds[1:])
        before = np.repeat(line_starts[:-1], per_line)
        marks = np.where(ends < bounds[1:], token_starts[bounds[1:]] - 1 - before, _NO_MARK)
        return _Units(
            offsets_of(per_line), token_starts[starts] - before, token_starts[ends] - before, marks
        )


def read_links(file: Source, encoding: str, source: Side, target: Side) -> Links:
    """The links between the engine's tokens, sorted and without repeats.

    Positions count what stands between blanks, as other aligners' do. Where they run past that,
    they count words and punctuation, as those of `segkit align` do, or else segments.
    """
    pair, left, right = _parse(file, encoding, len(source.lines))
    ways = list(zip(source.units(), target.units(), strict=True))
    finest = [np.diff(units.offsets) for units in ways[-1]]
    for way in ways:
        lengths = [np.diff(units.offsets) for units in way]
        outside = (left >= lengths[0][pair]) | (right >= lengths[1][pair])
        could_tell = (lengths[0] < finest[0]) | (lengths[1] < finest[1])
        if could_tell[np.unique(pair[outside])].sum() <= _TELLING_SHARE * could_tell.sum():
            break
    for link in np.flatnonzero(outside):
        raise SegkitError(
            f"{source_name(file)}, line {pair[link] + 1}: the link {left[link]}-{right[link]} lies "
            f"outside a pair of {lengths[0][pair[link]]} and {lengths[1][pair[link]]} tokens. "
            "Links count from 0, source first."
        )
    pair, left, right = np.unique(_between_tokens(pair, left, right, *way), axis=1)
    offsets = offsets_of(np.bincount(pair, minlength=len(source.lines)))
    return Links(left.astype(np.int32), right.astype(np.int32), offsets)


def _parse(file: Source, encoding: str, pairs: int) -> tuple[Longs, Longs, Longs]:
    """Each link's line and positions. One that is marked as possible, `1?1`, counts too."""
    name, lines = source_name(file), read_lines(file, encoding)
    if len(lines) != pairs:
        raise SegkitError(
            f"{name} has {len(lines)} lines, but the text has {pairs}. "
            "Give one line of links for each sentence pair."
        )
    for number, line in enumerate(lines, 1):
        if not _LINK_LINE.fullmatch(line):
            raise SegkitError(f"{name}, line {number}: write links as in `0-0 1-2`: {line:.60}")
    pair = np.repeat(np.arange(len(lines)), [len(line.split()) for line in lines])
    numbers = " ".join(lines).translate(str.maketrans("-?p", "   ")).split()
    left, right = np.fromiter(map(int, numbers), np.int64).reshape(-1, 2).T
    return pair, left, right


def _between_tokens(
    pair: Longs, left: Longs, right: Longs, source: _Units, target: _Units
) -> Longs:
    """Rows of lines and positions. All tokens of linked units are linked, and their last marks."""
    left, right = source.offsets[pair] + left, target.offsets[pair] + right
    heights, widths = (source.ends - source.starts)[left], (target.ends - target.starts)[right]
    link = np.repeat(np.arange(len(pair)), heights * widths)
    down, across = np.divmod(places_in_groups(link), widths[link])
    words = pair[link], source.starts[left[link]] + down, target.starts[right[link]] + across
    marks = np.array([pair, source.last_marks[left], target.last_marks[right]])
    return np.hstack([words, marks[:, (marks != _NO_MARK).all(axis=0)]])


def format_links(links: Links) -> list[str]:
    written = list(map("{}-{}".format, links.source.tolist(), links.target.tolist()))
    return [" ".join(written[start:end]) for start, end in pairwise(links.offsets.tolist())]
