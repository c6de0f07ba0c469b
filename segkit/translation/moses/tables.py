"""Moses's phrase and reordering tables: lines of `source ||| target ||| probabilities`."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from xopen import xopen

from segkit.errors import SegkitError
from segkit.translation.table_file import TableFile
from segkit_decoder.numbering import number, row_codes, scramble
from segkit_decoder.phrases.table import Table, source_phrases
from segkit_decoder.sentences import Floats, Longs, Sentences, offsets_of, ranges

_LOWEST_SCORE = -100.0
"""Moses's floor for a logarithm."""
_LONGEST = 1000
_ROWS_AT_ONCE = 1 << 15

Identify = Callable[[str], int]


class PairTable:
    """One table's entries. Whatever follows the probabilities is passed over."""

    def __init__(self, path: Path, columns: int) -> None:
        self._file = file = TableFile(path)
        filled = np.diff(file.offsets) > 0
        starts, ends = file.offsets[:-1][filled], file.offsets[1:][filled]
        if not len(starts):
            raise SegkitError(f"{path} is empty. Check the file.")
        bars = np.append(file.spelled("|||"), [len(file.fields)] * 3)
        first, second, third = bars[np.searchsorted(bars, starts) + np.arange(3)[:, None]]
        form = "source ||| target ||| probabilities is expected"
        file.require((starts < first) & (second < ends), starts, form)
        longest = np.maximum(first - starts, second - first - 1)
        file.require(longest <= _LONGEST, starts, f"a phrase may have up to {_LONGEST} words")
        counted = np.minimum(third, ends) - second - 1 == columns
        file.require(counted, starts, f"moses.ini calls for {columns} probabilities")
        values = file.numbers(second[:, None] + 1 + np.arange(columns))
        file.require(values.min(axis=1) >= 0, starts, "a probability cannot be negative")
        self.scores: Floats = np.log(np.maximum(values, np.exp(_LOWEST_SCORE))).astype(np.float32)
        self._spans = {
            "source": (starts, first - starts),
            "target": (first + 1, second - first - 1),
        }

    def phrases(self, side: str, identify: Identify) -> Sentences:
        starts, lengths = self._spans[side]
        return Sentences(self._file.words(ranges(starts, lengths), identify), offsets_of(lengths))

    def scores_for(self, other: "PairTable") -> Floats:
        """This table's scores for each entry of `other`; as in Moses, 0 where it has none."""
        spellings: dict[str, int] = {}

        def identify(word: str) -> int:
            return spellings.setdefault(word, len(spellings) + 1)

        keys = [
            scramble(row_codes(table.phrases("source", identify)))
            + row_codes(table.phrases("target", identify))
            for table in (self, other)
        ]
        numbers, firsts = number(np.concatenate(keys))
        rows = np.minimum(firsts[numbers[len(self.scores) :]], len(self.scores))
        return np.vstack([self.scores, np.zeros_like(self.scores[:1])])[rows]


def write_tables(
    phrase_path: Path,
    reordering_path: Path,
    table: Table,
    source_words: Sequence[str],
    target_words: Callable[[Longs], list[str]],
) -> None:
    """`target_words` spells the target tokens at some places of `table.targets`."""
    nodes = np.repeat(np.arange(len(table.trie)), np.diff(table.groups))
    with (
        xopen(phrase_path, "wt", threads=0, newline="\n") as phrase_file,
        xopen(reordering_path, "wt", threads=0, newline="\n") as reordering_file,
    ):
        for first in range(0, len(nodes), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            sources = source_phrases(table, nodes[rows])
            starts, lengths = table.targets.starts[rows], table.targets.lengths[rows]
            pairs = (
                _joined([source_words[word] for word in sources.tokens.tolist()], sources.offsets),
                _joined(target_words(ranges(starts, lengths)), offsets_of(lengths)),
            )
            for file, logs in ((phrase_file, table.features), (reordering_file, table.reordering)):
                entries = zip(*pairs, _probabilities(logs[rows]), strict=True)
                file.write("\n".join(map(" ||| ".join, entries)) + "\n")


def _joined(words: list[str], offsets: Longs) -> list[str]:
    return [" ".join(words[start:end]) for start, end in pairwise(offsets.tolist())]


def _probabilities(logs: Floats) -> list[str]:
    distinct, index = np.unique(logs, return_inverse=True)
    written = np.array([f"{value:.7g}" for value in np.exp(distinct, dtype=float).tolist()], object)
    return list(map(" ".join, written[index].tolist()))
