"""Feature weights by name. The names are Moses's wherever Moses has the feature."""

from pathlib import Path
from typing import Annotated

import numpy as np
import pydantic

from segkit.errors import SegkitError
from segkit.storage.files import read_json
from segkit.translation.kinds import Weights
from segkit.translation.settings import WEIGHTS_FILE
from segkit_decoder.sentences import Doubles

_BOUNDED = pydantic.TypeAdapter(dict[str, list[Annotated[float, pydantic.Field(ge=-1e6, le=1e6)]]])

_ORDER = (
    "TranslationModel0",
    "PairCount0",
    "Unlinked0",
    "Lexicon0",
    "Channel0",
    "Bridge0",
    "WordPenalty0",
    "PhrasePenalty0",
    "Lattice0",
    "Familiar0",
    "Null0",
    "Copy0",
    "Distortion0",
    "LexicalReordering0",
    "LM0",
    "BilingualLM0",
    "ClassLM0",
    "LM1",
    "Scatter0",
    "WordLM0",
    "NonWord0",
    "JoinedPenalty0",
)

_SHARE_OF_FURTHER_TEXT, _SHARE_OF_JOINED_WORDS = 0.4, 0.6
_OF_SOURCE_WORDS: Weights = {
    "Familiar0": [0.1, 0.0, 0.25],
    "Null0": [-3.2, -3.9, 0.45, 0.35],
    "Copy0": [-0.3, -3.0],
    "Scatter0": [0.1],
}
_OF_JOINED_WORDS: Weights = {
    "WordPenalty0": [-0.7],
    "WordLM0": [0.15],
    "NonWord0": [0.5],
    "JoinedPenalty0": [-0.2],
}


def initial_weights(
    preset: Weights, source_features: dict[str, int], *, further_text: bool, joined_words: bool
) -> Weights:
    """A preset's weights, with those of the source side and of further language models."""
    weights = dict(preset)
    for name, size in source_features.items():
        weights[name] = _OF_SOURCE_WORDS.get(name, [0.0] * size)
    if joined_words:
        weights["LM0"] = [weights["LM0"][0] * (1 - _SHARE_OF_JOINED_WORDS)]
        weights |= _OF_JOINED_WORDS
    if further_text:
        [whole] = weights["LM0"]
        weights["LM0"] = [whole * (1 - _SHARE_OF_FURTHER_TEXT)]
        weights["LM1"] = [whole * _SHARE_OF_FURTHER_TEXT]
    return {name: list(weights[name]) for name in _ORDER if name in weights}


def to_vector(weights: Weights) -> Doubles:
    return np.array([value for values in weights.values() for value in values], np.float64)


def from_vector(vector: Doubles, like: Weights) -> Weights:
    values = iter(vector.tolist())
    return {name: [next(values) for _ in group] for name, group in like.items()}


def arranged(weights: object, sizes: dict[str, int], name: object) -> Weights:
    """`weights` in the order of `sizes`, if they are moderate numbers in just those groups."""
    try:
        checked = _BOUNDED.validate_python(weights)
    except pydantic.ValidationError:
        checked = {}
    if {group: len(values) for group, values in checked.items()} != sizes:
        wanted = ", ".join(f"{size} for {group}" for group, size in sizes.items())
        raise SegkitError(f"{name} must hold this model's weights, as lists of numbers: {wanted}.")
    return {group: checked[group] for group in sizes}


def sizes_of(weights: Weights) -> dict[str, int]:
    return {name: len(values) for name, values in weights.items()}


def read_weights(folder: Path, sizes: dict[str, int]) -> Weights:
    return arranged(read_json(folder / WEIGHTS_FILE), sizes, folder / WEIGHTS_FILE)
