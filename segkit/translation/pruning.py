"""What a model leaves out, by the size of its text. A small text needs all that it has."""

from typing import NamedTuple


class Pruning(NamedTuple):
    """For each n-gram model, from bigrams up, the highest count at which an n-gram is left out."""

    words: tuple[int, ...] = (0,)
    classes: tuple[int, ...] = (0,)
    units: tuple[int, ...] = (0,)
    longest_singleton: int = 127
    """A phrase pair that was seen once is left out if its source has more tokens."""

    def for_source(self, source_tokens: int, target_tokens: int) -> "Pruning":
        """Where several source tokens make one target token, as letters do, phrases are longer."""
        fineness = max(source_tokens / target_tokens, 1)
        return self._replace(longest_singleton=round(min(self.longest_singleton * fineness, 127)))


LARGE_TEXT = 4_000_000
"""In tokens of the target."""

_OF_LARGE_TEXT = Pruning(words=(0, 0, 1), classes=(0, 0, 1, 1, 2), units=(1,), longest_singleton=2)


def pruning_of(tokens: int, is_wanted: bool) -> Pruning:
    return _OF_LARGE_TEXT if is_wanted and tokens >= LARGE_TEXT else Pruning()
