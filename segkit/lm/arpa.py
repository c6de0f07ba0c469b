"""The ARPA format of back-off language models.

`<s>`, `</s>` and `<unk>` are the file's own symbols. A token of the text that is spelled like one,
after any number of backslashes, is written with one backslash more.
"""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from segkit.errors import SegkitError
from segkit.lm.table_file import Fields, Words, read_whole
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.formats.arpa import LN_10, Spelled, ngram_rows
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.lm.tables import order_starts
from segkit_decoder.numbering import Numbering, extended
from segkit_decoder.sentences import END, RESERVED, START, UNKNOWN, Floats, Longs

_SYMBOLS = {"<unk>": UNKNOWN, "<s>": START, "</s>": END}
_LIKE_A_SYMBOL = re.compile(r"\\*<(?:unk|/?s)>")
_COUNT = re.compile(r"ngram \d+ ?= ?(\d{1,15})")
_IRSTLM_FORMATS = ("iARPA", "qARPA")
_IMPOSSIBLE = -100.0
"""The log10 probability of what a file gives none, or minus infinity: KenLM's choice."""


def read_arpa(path: Path, vocabulary: Vocabulary, unescape: Callable[[str], str] = str) -> Ngrams:
    """The file's n-grams. Its words are added to `vocabulary`."""

    table = read_whole(path)
    # Some toolkits write the unknown word in capitals.
    symbols = _SYMBOLS if len(table.spelled(b"<unk>")) else _SYMBOLS | {"<UNK>": UNKNOWN}

    def identify(word: str) -> int:
        if word in symbols:
            return symbols[word]
        return vocabulary.number(word[1:] if _LIKE_A_SYMBOL.fullmatch(word) else unescape(word))

    words = Words(identify)
    rows = Numbering(len(table.offsets) + RESERVED)
    orders = [
        _read_order(table, lines, length, words, rows)
        for length, lines in enumerate(_sections(table), 1)
    ]
    return Ngrams._make(map(np.concatenate, zip(*orders, strict=True)))


def _sections(table: Fields) -> list[Longs]:
    """The lines of the unigrams, the bigrams and so on, checked against the header's counts."""
    lines = np.flatnonzero(np.diff(table.offsets))
    if len(lines) and (title := table.line(lines[0]).partition(" ")[0]) in _IRSTLM_FORMATS:
        raise SegkitError(
            f"{table.path} is in IRSTLM's format {title}, whose numbers are not those of an ARPA "
            "file. Convert it with IRSTLM's `compile-lm --text=yes`."
        )
    header = np.flatnonzero(np.isin(table.offsets[lines], table.spelled(b"\\data\\")))
    at, counts = header[0] + 1 if len(header) else len(lines), []
    while at < len(lines) and (count := _COUNT.fullmatch(table.line(lines[at]))):
        counts.append(int(count[1]))
        at += 1
    if not counts:
        raise SegkitError(
            f"{table.path} is not an ARPA file: it has no \\data\\ line with counts after it. "
            "A binary model of another tool cannot be read: give the file that it was built from."
        )
    sections = []
    for length, size in enumerate([*counts, 0], 1):
        title = f"\\{length}-grams:" if length <= len(counts) else "\\end\\"
        if at >= len(lines):
            raise SegkitError(f"{table.path} ends before {title}. Copy or make it again.")
        if table.line(lines[at]) != title:
            problem = f"by the header's counts, {title} is expected"
            raise table.error(table.offsets[lines[at]], problem)
        sections.append(lines[at + 1 : at + 1 + size])
        at += 1 + size
    return sections[:-1]


def _read_order(
    table: Fields, lines: Longs, length: int, spelled: Words, rows: Numbering
) -> Ngrams:
    """The n-grams of one length, without repeats. `rows` numbers their codes in file order."""
    starts = table.offsets[lines]
    extra = table.offsets[lines + 1] - starts - 1 - length
    problem = f"a probability, {length} word(s) and at most a back-off weight are expected"
    table.require((extra == 0) | (extra == 1), starts, problem)
    probabilities, backoffs = table.numbers(starts), np.zeros(len(lines))
    table.require(probabilities <= 0, starts, "a log probability cannot be above 0")
    backoffs[extra == 1] = table.numbers(starts[extra == 1] + 1 + length)
    *history, words = spelled.read(table, starts + np.arange(1, length + 1)[:, None])
    if length == 1:  # Repeats are dropped below, so these count only if the file lacks them.
        words = np.append(words, np.arange(RESERVED, dtype=np.int32))
        probabilities = np.append(probabilities, [_IMPOSSIBLE] * RESERVED)
        backoffs = np.append(backoffs, [0] * RESERVED)
    codes = reduce(extended, history, np.zeros(len(words), np.int64))
    contexts, known = np.full(len(words), NO_CONTEXT, np.int32), rows.size
    if history:
        contexts = rows.add(codes)[0]
        table.require(contexts < known, starts, "this n-gram's context is not in the file")
    kept = rows.add(extended(codes, words))[1]
    return Ngrams(
        contexts[kept], words[kept], _natural(probabilities[kept]), _natural(backoffs[kept])
    )


def _natural(logs: NDArray[np.float64]) -> Floats:
    return np.asarray(np.clip(logs, _IMPOSSIBLE, -_IMPOSSIBLE) * LN_10, np.float32)


def write_arpa(file: IO[bytes], ngrams: Ngrams, tokens: Sequence[str]) -> None:
    """Write the n-grams, whose word ids index `tokens`."""
    spellings = [f"\\{token}" if _LIKE_A_SYMBOL.fullmatch(token) else token for token in tokens]
    spellings[:RESERVED] = sorted(_SYMBOLS, key=_SYMBOLS.__getitem__)
    words = Spelled.of(spellings)
    spans = list(pairwise(order_starts(ngrams)))
    file.write(b"\\data\\\n")
    file.writelines(b"ngram %d=%d\n" % (n, end - start) for n, (start, end) in enumerate(spans, 1))
    for length, (start, end) in enumerate(spans, 1):
        file.write(b"\n\\%d-grams:\n" % length)
        for block in ngram_rows(ngrams, range(start, end), length, length < len(spans), words):
            file.write(block.data)
    file.write(b"\n\\end\\\n")
