"""Moses's phrase and reordering tables: lines of `source ||| target ||| probabilities`."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xopen import xopen

from segkit.errors import SegkitError
from segkit.lm.table_file import Fields, Words, read_in_parts
from segkit_decoder.formats.arpa import Spelled
from segkit_decoder.formats.moses import table_rows
from segkit_decoder.numbering import number
from segkit_decoder.phrases.levels import as_scores
from segkit_decoder.phrases.table import Table, source_phrases
from segkit_decoder.sentences import Floats, Ints, Longs, Sentences, concatenate, offsets_of, ranges

_LOWEST_SCORE = -100.0
"""Moses's floor for a logarithm."""
_LONGEST = 1000
_ROWS_AT_ONCE = 1 << 15


class PairTable(NamedTuple):
    """One table's entries."""

    codes: Longs
    """A hash of each pair's spelling."""
    scores: Floats
    phrases: list[Sentences]
    """The source phrases, and then the target phrases once for each factor."""

    def scores_for(self, other: "PairTable") -> Floats:
        """This table's scores for each entry of `other`; as in Moses, 0 where it has none."""
        if np.array_equal(self.codes, other.codes):
            return self.scores
        numbers, firsts = number(np.concatenate([self.codes, other.codes]))
        rows = np.minimum(firsts[numbers[len(self.scores) :]], len(self.scores))
        return np.vstack([self.scores, np.zeros_like(self.scores[:1])])[rows]


def read_table(path: Path, columns: int, identifiers: Sequence[Callable[[str], int]]) -> PairTable:
    """`identifiers` give the id of a source word, and of each factor of a target word. Without
    them the phrases are passed over, as is whatever follows the probabilities."""
    words = list(map(Words, identifiers))
    parts = [_entries(fields, columns, words) for fields in read_in_parts(path)]
    if not any(len(part.codes) for part in parts):
        raise SegkitError(f"{path} is empty. Check the file.")
    codes, scores, phrases = zip(*parts, strict=True)
    joined = list(map(concatenate, zip(*phrases, strict=True)))
    return PairTable(np.concatenate(codes), np.concatenate(scores), joined)


def _entries(fields: Fields, columns: int, words: Sequence[Words]) -> PairTable:
    filled = np.diff(fields.offsets) > 0
    starts, ends = fields.offsets[:-1][filled], fields.offsets[1:][filled]
    bars = np.append(fields.spelled(b"|||"), [fields.offsets[-1]] * 3)
    first, second, third = bars[np.searchsorted(bars, starts) + np.arange(3)[:, None]]
    form = "source ||| target ||| probabilities is expected"
    fields.require((starts < first) & (second < ends), starts, form)
    source, target = (starts, first - starts), (first + 1, second - first - 1)
    longest = np.maximum(source[1], target[1])
    fields.require(longest <= _LONGEST, starts, f"a phrase may have up to {_LONGEST} words")
    counted = np.minimum(third, ends) - second - 1 == columns
    fields.require(counted, starts, f"moses.ini calls for {columns} probabilities")
    values = fields.numbers(second[:, None] + 1 + np.arange(columns))
    fields.require(values.min(axis=1) >= 0, starts, "a probability cannot be negative")
    scores = np.log(np.maximum(values, np.exp(_LOWEST_SCORE))).astype(np.float32)
    phrases = [
        Sentences(own.read(fields, ranges(*spans)), offsets_of(spans[1]))
        for own, spans in zip(words, chain([source], repeat(target)), strict=False)
    ]
    return PairTable(fields.codes(starts, second - starts), scores, phrases)


def write_table(
    path: Path,
    table: Table,
    logs: Floats,
    source_words: Sequence[str],
    factors: Sequence[tuple[Ints, Sequence[str]]],
) -> None:
    """Write each pair with its row of `logs`. A factor is a token for each of `table.targets`,
    and the spellings of those tokens."""
    pieces, firsts = [f"{word} " for word in source_words], []
    for position, (_, spellings) in enumerate(factors, 1):
        firsts.append(len(pieces))
        pieces += [word + ("|" if position < len(factors) else " ") for word in spellings]
    spelled = Spelled.of(pieces)
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    with xopen(path, "wb", threads=0) as file:
        for first in range(0, len(nodes), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            words = [table.targets._replace(tokens=tokens).select(rows) for tokens, _ in factors]
            tokens = np.column_stack([own.tokens for own in words]) + np.array(firsts, np.int32)
            targets = Sentences(tokens.ravel(), words[0].offsets * len(factors))
            sources = source_phrases(table, nodes[rows])
            file.write(table_rows(sources, targets, as_scores(logs[rows]), spelled).data)
