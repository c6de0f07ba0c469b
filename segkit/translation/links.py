"""Word links in the usual `i-j` format."""

import re
from itertools import chain, pairwise

import numpy as np

from segkit.errors import SegkitError
from segkit.text.reader import Source, read_lines, source_name
from segkit_decoder.sentences import Links, Longs, offsets_of

_LINK_LINE = re.compile(r"(?:[0-9]{1,9}-[0-9]{1,9}(?: |$))*")


def read_links(
    source: Source, encoding: str, source_lengths: Longs, target_lengths: Longs
) -> Links:
    """The links of sentence pairs with these lengths, sorted and without repeats."""
    name, lines = source_name(source), read_lines(source, encoding)
    if len(lines) != len(source_lengths):
        raise SegkitError(
            f"{name} has {len(lines)} lines, but the text has {len(source_lengths)}. "
            "Give one line of links for each sentence pair."
        )
    for number, line in enumerate(lines, 1):
        if not _LINK_LINE.fullmatch(line):
            raise SegkitError(f"{name}, line {number}: write links as in `0-0 1-2`: {line:.60}")
    pair = np.repeat(np.arange(len(lines)), [line.count("-") for line in lines])
    numbers = chain.from_iterable(line.replace("-", " ").split() for line in lines)
    left, right = np.fromiter(map(int, numbers), np.int32).reshape(-1, 2).T
    for link in np.flatnonzero((left >= source_lengths[pair]) | (right >= target_lengths[pair])):
        raise SegkitError(
            f"{name}, line {pair[link] + 1}: the link {left[link]}-{right[link]} lies outside a "
            f"pair of {source_lengths[pair[link]]} and {target_lengths[pair[link]]} tokens. Links "
            "count from 0, source first, over the tokens that are trained on (see --tokenized)."
        )
    width = int(target_lengths.max(initial=1))
    cell = (offsets_of(source_lengths)[pair] + left) * width + right
    _, kept = np.unique(cell, return_index=True)
    return Links(left[kept], right[kept], offsets_of(np.bincount(pair[kept], minlength=len(lines))))


def format_links(links: Links) -> list[str]:
    written = list(map("{}-{}".format, links.source.tolist(), links.target.tolist()))
    return [" ".join(written[start:end]) for start, end in pairwise(links.offsets.tolist())]
