"""A cache by word type, whose memory stays bounded on an endless stream."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

MAX_TYPES = 1 << 18
_MAX_LENGTH = 40  # Longer keys are clauses of unspaced scripts, which seldom come again.


class Memo(dict[str, Value]):
    """`memo[word]` is `compute(word)`, at the cost of one look-up for a word seen before."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> Value:
        value = self._compute(word)
        if len(word) <= _MAX_LENGTH:
            if len(self) >= MAX_TYPES:
                self.clear()
            self[word] = value
        return value
