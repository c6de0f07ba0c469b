"""Feature weights by name. The names are Moses's wherever Moses has the feature."""

from pathlib import Path
from typing import Annotated

import numpy as np
import pydantic

from segkit.errors import SegkitError
from segkit.storage.files import read_json
from segkit.translation.settings import WEIGHTS_FILE
from segkit_decoder.sentences import Doubles

Weights = dict[str, list[float]]
"""Groups of weights, in the order of the engine's feature vector."""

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
    "Distortion0",
    "LexicalReordering0",
    "LM0",
    "BilingualLM0",
    "ClassLM0",
    "LM1",
)

_MOSES: Weights = {
    "TranslationModel0": [0.2, 0.2, 0.2, 0.2],
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.2],
    "Distortion0": [0.3],
    "LexicalReordering0": [0.3] * 6,
    "LM0": [0.5],
}

# These lie near the mean of weights that were tuned on short and on long sentences.
_PHRASE: Weights = {
    "TranslationModel0": [0.22, 0.125, 0.15, 0.135],
    "PairCount0": [-0.2, -0.02],
    "Unlinked0": [-0.2, 0.0],
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.26],
    "Distortion0": [0.16],
    "LexicalReordering0": [0.35, 0.08, 0.4, 0.24, 0.17, 0.3],
    "LM0": [0.24],
    "BilingualLM0": [0.09],
    "ClassLM0": [0.14],
}
_TUPLE: Weights = _PHRASE | {
    "TranslationModel0": [0.25, 0.03, 0.05, 0.18],
    "Lexicon0": [0.03, 0.04],
    "PhrasePenalty0": [0.14],
    "Distortion0": [0.14],
    "LM0": [0.2],
    "BilingualLM0": [0.18],
    "ClassLM0": [0.18],
}
_STANDARD_TUPLE: Weights = {
    "Lexicon0": [0.2, 0.5],
    "WordPenalty0": [-1.8],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.4],
    "LexicalReordering0": [0.0] * 6,
    "LM0": [0.6],
    "BilingualLM0": [0.5],
}
_WORD: Weights = {
    "Channel0": [0.5, 0.4],
    "WordPenalty0": [-0.5],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.4],
    "LexicalReordering0": [0.0] * 6,
    "LM0": [0.5],
}
_JOINED: Weights = {
    "TranslationModel0": [0.24, 0.05, 0.15, 0.03],
    "WordPenalty0": [-0.45],
    "PhrasePenalty0": [0.0],
    "Distortion0": [0.08],
    "LexicalReordering0": [0.15, 0.12, 0.4, 0.16, 0.05, 0.28],
    "LM0": [0.23],
}
_INITIAL = {
    "joined": {
        "default": _JOINED | {"BilingualLM0": [0.07], "ClassLM0": [0.08]},
        "standard": _JOINED | {"LM0": [0.33]},
    },
    "phrase": {"default": _PHRASE, "standard": _MOSES},
    "tuple": {"default": _TUPLE, "standard": _STANDARD_TUPLE},
    "word": {"default": _WORD, "standard": _WORD},
}

_SHARE_OF_FURTHER_TEXT = 0.4


def initial_weights(model: str, preset: str, *, segmenters: int, further_text: bool) -> Weights:
    weights = dict(_INITIAL[model][preset])
    if segmenters > 1:
        weights["Lattice0"] = [0.0] * segmenters
    if further_text:
        [whole] = weights["LM0"]
        weights["LM0"] = [whole * (1 - _SHARE_OF_FURTHER_TEXT)]
        weights["LM1"] = [whole * _SHARE_OF_FURTHER_TEXT]
    return {name: list(weights[name]) for name in _ORDER if name in weights}


def joined_weights(onward: Weights, *, table_features: int, segmenters: int) -> Weights:
    """For a table joined through a bridge, with the n-gram models that `onward` weighs."""
    preset = "default" if "ClassLM0" in onward else "standard"
    weights = initial_weights("joined", preset, segmenters=segmenters, further_text="LM1" in onward)
    further = table_features - len(weights["TranslationModel0"]) - 1
    weights["Bridge0"] = [0.08] + [0.0] * further
    return {name: weights[name] for name in _ORDER if name in weights}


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
