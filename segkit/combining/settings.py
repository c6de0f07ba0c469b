"""The choices that a combination offers. Importing them loads no kernel."""

from typing import Literal

import pydantic

from segkit.settings import Settings

MAX_WORDS = 5000
"""In a line, with its marks."""
METRICS = ("bleu", "chrf", "ter")


class CombinationSettings(Settings):
    method: Literal["network", "mbr"] = "network"
    """Mix words in confusion networks, or select whole sentences by minimum Bayes risk."""
    metric: str = "bleu+chrf"
    """What to tune for: bleu, chrf, ter, or several of them joined by +."""
    alignment: Literal["learned", "ter"] = "learned"
    """How the words of a network find each other."""

    @pydantic.field_validator("metric")
    @classmethod
    def _known_metrics(cls, metric: str) -> str:
        names = [name.strip() for name in metric.lower().split("+")]
        if not set(names) <= set(METRICS):
            raise ValueError(f"use {', '.join(METRICS)}, or several of them joined by +")
        return "+".join(names)
