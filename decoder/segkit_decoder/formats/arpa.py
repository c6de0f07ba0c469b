"""N-grams as the bytes of an ARPA file's rows, of which Python would take seconds to format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from segkit_decoder.kernel import inline, kernel, widen
from segkit_decoder.lm.automaton import LARGEST_LOG
from segkit_decoder.lm.ngrams import NO_CONTEXT, Ngrams
from segkit_decoder.sentences import Bytes, Longs, offsets_of

LN_10 = float(np.log(10))

_TAB, _LINE_FEED, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"
_DECIMALS = 6
_NUMBER_BYTES = 12
"""The most that a number takes, with the separator after it."""
_BLOCK_BYTES = 1 << 20


class Spelled(NamedTuple):
    """Word `i` has the bytes `letters[offsets[i]:offsets[i + 1]]`."""

    letters: Bytes
    offsets: Longs

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        encoded = list(map(str.encode, words))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(list(map(len, encoded))))


def ngram_rows(
    ngrams: Ngrams, rows: range, length: int, with_backoff: bool, words: Spelled
) -> Iterator[Bytes]:
    """In blocks, the text of `rows`, whose n-grams have `length` words."""
    first, widest = rows.start, 2 * _NUMBER_BYTES + length * (np.diff(words.offsets).max() + 1)
    while first < rows.stop:
        text = np.empty(_BLOCK_BYTES + widest, np.uint8)
        first, size = _write(ngrams, first, rows.stop, with_backoff, *words, text)
        yield text[:size]


@kernel
def _write(
    ngrams: Ngrams,
    row: int,
    end: int,
    with_backoff: bool,
    letters: Bytes,
    offsets: Longs,
    text: Bytes,
) -> tuple[int, int]:
    """Write rows until a block is full. Returns the next row, and the number of bytes."""
    size = widen(0)
    while row < end and size < _BLOCK_BYTES:
        size = _put_logarithm(text, size, ngrams.log_probability[row])
        size = _put_words(text, size, ngrams, row, letters, offsets)
        if with_backoff:
            text[size] = _TAB
            size = _put_logarithm(text, size + 1, ngrams.log_backoff[row])
        text[size] = _LINE_FEED
        row, size = row + 1, size + 1
    return row, size


@inline
def _put_words(
    text: Bytes, start: int, ngrams: Ngrams, row: int, letters: Bytes, offsets: Longs
) -> int:
    """Contexts lead from the last word to the first, so measure, and then fill from the right."""
    end, link = start, row
    while link != NO_CONTEXT:
        end += offsets[ngrams.word[link] + 1] - offsets[ngrams.word[link]] + 1
        link = ngrams.context[link]
    place, link = end, row
    while link != NO_CONTEXT:
        first = offsets[ngrams.word[link]]
        length = offsets[ngrams.word[link] + 1] - first
        place -= length + 1
        text[place] = _SPACE
        for letter in range(length):
            text[np.uint64(place + 1 + letter)] = letters[np.uint64(first + letter)]
        link = ngrams.context[link]
    text[start] = _TAB
    return end


@inline
def _put_logarithm(text: Bytes, start: int, natural: float) -> int:
    """As a log10 with six decimals."""
    digits = np.uint32(min(abs(natural), LARGEST_LOG) * (10**_DECIMALS / LN_10) + 0.5)
    text[start] = _MINUS
    start += natural < 0
    point = start + 1 + (digits >= 10 ** (_DECIMALS + 1)) + (digits >= 10 ** (_DECIMALS + 2))
    text[point] = _POINT
    whole = put_digits(text, point + 1, point + 1 + _DECIMALS, digits)
    put_digits(text, start, point, whole)
    return widen(point + _DECIMALS + 1)


@inline
def put_digits(text: Bytes, start: int, end: int, number: np.uint32) -> np.uint32:
    """Write the number's last digits, and return those before them."""
    for back in range(end - start):
        text[np.uint64(end - 1 - back)] = _ZERO + number % np.uint32(10)
        number = np.uint32(number // np.uint32(10))
    return number
