"""All that a report shows. Whatever is left out, the page leaves out too."""

from typing import Any

from pydantic import BaseModel

from segkit.corpus.statistics import TextStatistics
from segkit.evaluation.comparison import Comparison
from segkit.segmentation.runner import Segmented


class System(BaseModel):
    """What is known of a system or a combination apart from any test set."""

    description: str = ""
    """A few words, such as "crf, scheme atb" or "tok + fst + crf"."""
    train: TextStatistics | None = None
    """The source side of its training text, as it segments it."""
    accuracy: float | None = None
    """The percentage of gold words that its segmenter gets right."""
    figures: dict[str, Any] = {}
    """What its segmenter's `fit` returned."""
    options: dict[str, Any] = {}


class Evaluation(BaseModel):
    """One test set. All texts are whole, and all dictionaries are keyed by system."""

    comparison: Comparison
    references: list[list[str]]
    outputs: dict[str, list[str]]
    """Each system's first run."""
    source: list[str] = []
    statistics: dict[str, TextStatistics] = {}
    """The segmented source against the system's training text."""
    words: list[list[str]] = []
    """The source's words, which a segmentation follows one by one if it can."""
    segmentations: dict[str, Segmented] = {}
    networks: dict[str, dict[int, dict[str, Any]]] = {}
    """For a combination, its network views by the `index` of the comparison's examples."""

    @property
    def unknown_rates(self) -> dict[str, float]:
        return {name: text.unknown_rate or 0.0 for name, text in self.statistics.items()}


class Report(BaseModel):
    title: str
    source_lang: str | None = None
    target_lang: str | None = None
    tests: dict[str, Evaluation]
    """By name. The page opens on the first."""
    systems: dict[str, System] = {}
    curves: dict[str, dict[int, str]] = {}
    """For each curve, its systems by their number of training pairs."""
    notes: list[str] = []
    """Sentences that stand under every verdict."""
    seconds: dict[str, float] = {}
    """The time that each stage took, by a name such as "train crf": its kind, then the rest."""
    settings: dict[str, Any] = {}
    """Options and seeds. The page adds the versions of segkit and its libraries."""
