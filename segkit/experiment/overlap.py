"""How much training text stood in dev or test sets, in figures and in words."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from segkit.experiment.context import Context
from segkit.experiment.stages.selecting import FindOverlap


class Overlap(NamedTuple):
    lines: dict[str, int]
    """For each corpus, and each file of further text."""
    left_out: bool

    @classmethod
    def of(cls, stages: Mapping[str, FindOverlap], context: Context) -> Self:
        lines = {name: stage.overlap(context) for name, stage in stages.items()}
        return cls(lines, not any(stage.keeps_overlap for stage in stages.values()))

    def sentences(self) -> list[str]:
        """One for each text that has any overlap."""
        outcome = (
            "They were left out of training."
            if self.left_out
            else "They were trained on, as data.keep_overlap asks, so the scores are too high."
        )
        return [
            f"Training lines of {name} that also stand in a dev or test set: {count:,}. {outcome}"
            for name, count in self.lines.items()
            if count
        ]
