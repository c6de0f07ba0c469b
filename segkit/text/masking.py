"""Digits as @, so that all numbers of one shape are one token (Brkić, Matetić and Seljan, 3.2)."""

import re
from collections.abc import Iterable, Sequence

MASK = "@"
_DIGIT = re.compile(r"\d")
_MASKED_DIGIT = re.compile(r"\d|@")


def mask_digits(tokens: Iterable[str]) -> list[str]:
    return [token if token.isalpha() else _DIGIT.sub(MASK, token) for token in tokens]


def restore_digits(
    tokens: Sequence[str], source: Sequence[str], origins: Sequence[int] | None = None
) -> list[str]:
    """Fill the masks of a translation from its unmasked `source` tokens.

    A masked token takes a source number with as many digits, preferring one not used yet, then one
    of the same shape, then the nearest to the token's position in `origins`, or else the first.
    A token that no number fits is left out, because its digits would have to be invented.
    """
    numbers = {
        position: digits
        for position, token in enumerate(source)
        if (digits := _MASKED_DIGIT.findall(token))
    }
    shapes, used, restored = mask_digits(source), set(), []
    for place, token in enumerate(tokens):
        if MASK not in token:
            restored.append(token)
            continue
        origin = origins[place] if origins else 0
        fitting = [
            (position in used, shapes[position] != token, abs(position - origin), position)
            for position, digits in numbers.items()
            if len(digits) == token.count(MASK)
        ]
        if fitting:
            position = min(fitting)[-1]
            used.add(position)
            pieces = zip(token.split(MASK), [*numbers[position], ""], strict=True)
            restored.append("".join(text + digit for text, digit in pieces))
    return restored
