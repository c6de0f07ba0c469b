"""Phrase pairs as the bytes of `source ||| target ||| probabilities`, Moses's rows."""

import math

import numpy as np

from segkit_decoder.formats.arpa import LN_10, Spelled, put_digits
from segkit_decoder.kernel import inline, kernel, widen
from segkit_decoder.sentences import Bytes, Floats, Sentences

_LINE_FEED, _SPACE, _BAR, _POINT, _MINUS, _PLUS, _E = b"\n |.-+e"
_DIGITS = 7
_NUMBER_BYTES = _DIGITS + 6
"""The most that a number takes, with the separator after it."""
_LARGEST_LOG = 200.0
"""Keeps an exponent to two digits."""


def table_rows(sources: Sentences, targets: Sentences, logs: Floats, pieces: Spelled) -> Bytes:
    """The phrases' tokens index `pieces`, each of which ends with its own separator."""
    lengths = np.diff(pieces.offsets)
    letters = lengths[sources.tokens].sum() + lengths[targets.tokens].sum()
    text = np.empty(letters + len(logs) * 2 * len("||| ") + logs.size * _NUMBER_BYTES, np.uint8)
    return text[: _write(sources, targets, logs, pieces, text)]


@kernel
def _write(
    sources: Sentences, targets: Sentences, logs: Floats, pieces: Spelled, text: Bytes
) -> int:
    size = widen(0)
    for row in range(len(logs)):
        size = _put_phrase(text, size, sources, row, pieces)
        size = _put_phrase(text, size, targets, row, pieces)
        for column in range(logs.shape[1]):
            size = _put_probability(text, size, logs[row, column]) + 1
            text[size - 1] = _SPACE
        text[size - 1] = _LINE_FEED
    return size


@inline
def _put_phrase(text: Bytes, end: int, phrases: Sentences, row: int, pieces: Spelled) -> int:
    for place in range(phrases.offsets[row], phrases.offsets[row + 1]):
        piece = phrases.tokens[place]
        for letter in range(pieces.offsets[piece], pieces.offsets[piece + 1]):
            text[np.uint64(end)] = pieces.letters[np.uint64(letter)]
            end += 1
    text[end] = text[end + 1] = text[end + 2] = _BAR
    text[end + 3] = _SPACE
    return end + 4


@inline
def _put_probability(text: Bytes, start: int, natural: float) -> int:
    """With seven significant digits, and an exponent if it is below 0.0001 or from 10 on."""
    log10 = min(max(natural, -_LARGEST_LOG), _LARGEST_LOG) / LN_10
    power, count = math.floor(log10), _DIGITS
    digits = np.uint32(math.exp((log10 - power + _DIGITS - 1) * LN_10) + 0.5)
    if digits == 10**_DIGITS:
        power, count = power + 1, count + 1
    while count > 1 and digits % np.uint32(10) == 0:
        digits, count = np.uint32(digits // np.uint32(10)), count - 1
    is_plain = -4 <= power <= 0
    decimals = count - 1 - power if is_plain else count - 1
    whole = put_digits(text, start + 2, start + 2 + decimals, digits)
    put_digits(text, start, start + 1, whole)
    text[start + 1] = _POINT
    end = start + (2 + decimals if decimals else 1)
    if is_plain:
        return end
    text[end], text[end + 1] = _E, _MINUS if power < 0 else _PLUS
    put_digits(text, end + 2, end + 4, np.uint32(abs(power)))
    return end + 4
