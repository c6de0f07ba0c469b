"""The sentences on which systems differ most, with the differences marked."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

import regex

from segkit.report.content import Evaluation
from segkit.text.pieces import PIECE

_WITH_SPACES = regex.compile(rf"({PIECE.pattern})")

Stretch = tuple[str, str]
"""A class ("hit", "miss" or none) and text."""


class Version(NamedTuple):
    """One system's work on a sentence."""

    system: str
    chrf: float
    output: list[Stretch]
    segmentations: dict[str, list[list[str]]]
    """Of the source, and of the first reference, by side."""
    network: dict[str, Any] | None


class Sentence(NamedTuple):
    number: int
    source: str
    references: list[str]
    versions: list[Version]


def differing_sentences(test: Evaluation) -> Iterator[Sentence]:
    for example in test.comparison.examples:
        index = example.index
        references = [reference[index] for reference in test.references]
        outputs = {name: _WITH_SPACES.split(test.outputs[name][index]) for name in example.chrf}
        common = set.intersection(*({*map(str.lower, own[1::2])} for own in outputs.values()))
        wanted = {piece.lower() for piece in chain(*map(PIECE.findall, references))}
        versions = [
            Version(
                name,
                chrf,
                _marked(outputs[name], common, wanted),
                {
                    side: own.segmentations[name][index]
                    for side, own in test.sides.items()
                    if name in own.segmentations
                },
                test.networks.get(name, {}).get(index),
            )
            for name, chrf in example.chrf.items()
        ]
        yield Sentence(index + 1, test.source[index] if test.source else "", references, versions)


def _marked(parts: Sequence[str], common: set[str], wanted: set[str]) -> list[Stretch]:
    """Mark the words that not all systems have. `parts` are spaces and words in turn."""
    kinds = [""] * len(parts)
    for place in range(1, len(parts), 2):
        word = parts[place].lower()
        if word not in common:
            kinds[place] = "hit" if word in wanted else "miss"
            if place > 1 and kinds[place - 2] == kinds[place]:
                kinds[place - 1] = kinds[place]
    stretches = groupby(zip(kinds, parts, strict=True), key=lambda marked: marked[0])
    return [(kind, "".join(text for _, text in marked)) for kind, marked in stretches]
