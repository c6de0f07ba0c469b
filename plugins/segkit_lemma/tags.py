"""One kind of tag, `NOUN|Case=Gen|Number=Sing`, from UD columns or from MULTEXT-East tags."""

import functools
import re
from collections.abc import Sequence
from typing import Annotated, Literal

import pydantic

import segkit

Analysis = tuple[str, str, str]
"""A form, its lemma and its tag."""

Feature = Annotated[str, pydantic.StringConstraints(pattern=r"^[A-Z][A-Za-z0-9]*(\[\w+\])?$")]
"""The name of a UD feature, such as Case or Number[psor]."""
PartOfSpeech = Literal[
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
]  # fmt: skip

_MULTEXT = re.compile(r"[NVAPRSCMQIYXZ][a-z0-9-]*")
_PARTS_OF_SPEECH = {
    "N": "NOUN", "Np": "PROPN", "V": "VERB", "Va": "AUX", "Vc": "AUX", "A": "ADJ", "P": "PRON",
    "R": "ADV", "S": "ADP", "C": "CCONJ", "Cs": "SCONJ", "M": "NUM", "Q": "PART", "I": "INTJ",
    "Y": "X", "X": "X", "Z": "PUNCT",
}  # fmt: skip
# What the positions after the category mean in the Croatian tags of version 4.
_POSITIONS = {
    "N": ("", "Gender", "Number", "Case"),
    "V": ("", "VerbForm", "Person", "Number", "Gender"),
    "A": ("", "Degree", "Gender", "Number", "Case"),
    "P": ("", "Person", "Gender", "Number", "Case"),
    "R": ("", "Degree"),
    "S": ("Case",),
    "M": ("", "", "Gender", "Number", "Case"),
}
_VALUES = {
    "Case": {"n": "Nom", "g": "Gen", "d": "Dat", "a": "Acc", "v": "Voc", "l": "Loc", "i": "Ins"},
    "Degree": {"p": "Pos", "c": "Cmp", "s": "Sup"},
    "Gender": {"m": "Masc", "f": "Fem", "n": "Neut"},
    "Number": {"s": "Sing", "p": "Plur"},
    "Person": {"1": "1", "2": "2", "3": "3"},
    "VerbForm": {"n": "Inf", "p": "Part", **dict.fromkeys("rfmae", "Fin")},
}
_TENSES = {"r": "Pres", "f": "Fut", "p": "Past", "a": "Past", "e": "Imp"}


def merged(parts: Sequence[Analysis]) -> Analysis:
    """A multi-word token has the lemmas of its parts between spaces, and the longest one's tag."""
    forms, lemmas, _ = zip(*parts, strict=True)
    return " ".join(forms), " ".join(lemmas), max(parts, key=lambda part: len(part[0]))[2]


@functools.lru_cache(maxsize=1 << 16)
def part_of(word: Analysis) -> segkit.GoldPart:
    form, lemma, tag = word
    upos, _, feats = tag.partition("|")
    return segkit.GoldPart(form, lemma, upos, feats=feats)


def tag_of(part: segkit.GoldPart) -> str:
    return _tag(part.upos, part.xpos, part.feats)


@functools.lru_cache(maxsize=1 << 14)
def _tag(upos: str, xpos: str, feats: str) -> str:
    features = dict(feature.partition("=")[::2] for feature in feats.split("|"))
    if not feats and _MULTEXT.fullmatch(xpos):
        upos = upos or _PARTS_OF_SPEECH.get(xpos[:2]) or _PARTS_OF_SPEECH[xpos[0]]
        features = _multext_features(xpos)
    kept = [f"{name}={value}" for name, value in sorted(features.items()) if value]
    return "|".join([upos or xpos.replace("|", "/") or "X", *kept])


def _multext_features(xpos: str) -> dict[str, str]:
    positions = zip(_POSITIONS.get(xpos[0], ()), xpos[1:], strict=False)
    features = {name: _VALUES[name].get(code, "") for name, code in positions if name}
    if xpos[0] == "V":
        features["Tense"] = _TENSES.get(xpos[2:3], "")
    if xpos.startswith("Ap"):
        features["VerbForm"] = "Part"
    return features


@functools.lru_cache(maxsize=1 << 14)
def parse_tag(tag: str) -> dict[str, str]:
    """The tag's features by name, with its part of speech as "POS"."""
    pos, *features = tag.split("|")
    return {"POS": pos, **dict(feature.partition("=")[::2] for feature in features)}
