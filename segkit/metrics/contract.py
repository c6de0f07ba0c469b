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
    """Its key in results, and its name in `--metrics`."""
    label: ClassVar[str] = ""
    """Its heading in tables. The default is its name."""
    higher_is_better: ClassVar[bool] = True
    """Whether a higher score ranks first."""
    digits: ClassVar[int] = 2
    """How many decimals the tables show."""
    needs_source: ClassVar[bool] = False
    """Whether it reads the source. If so, `segkit score` leaves it out unless `--source` is
    given."""

    def statistics(self, lines: Sequence[ScoredLine]) -> Sequence[float | Sequence[float]]:
        """For each line, its score, or a tuple of counts that can be summed over lines."""
        raise NotImplementedError

    def score(self, *totals: float) -> float:
        """The score of a text, from the sum of each count. Without this, scores are averaged.

        The significance tests call it with other sums too, which may be fractions.
        """
        raise NotImplementedError
