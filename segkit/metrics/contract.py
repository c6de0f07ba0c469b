"""The base class of the metrics that plugins offer."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple


class ScoredLine(NamedTuple):
    """One line of one system's output, with what it is judged by."""

    output: str
    references: tuple[str, ...]
    source: str | None
    """None where no source text was given."""
    lang: str | None
    """The language of the output, if it is known."""


class Metric:
    """Set `name` and write `statistics`. Where that gives counts, also write `score`."""

    name: ClassVar[str]
    label: ClassVar[str] = ""
    """Its heading in tables. The default is its name."""
    higher_is_better: ClassVar[bool] = True
    digits: ClassVar[int] = 2
    needs_source: ClassVar[bool] = False

    def statistics(self, lines: Sequence[ScoredLine]) -> Sequence[float | Sequence[float]]:
        """For each line, its score, or a tuple of counts that can be summed over lines."""
        raise NotImplementedError

    def score(self, *totals: float) -> float:
        """The score of a text, from the sum of each count. Without this, scores are averaged."""
        raise NotImplementedError
