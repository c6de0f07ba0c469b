"""Reading moses.ini: the part of Moses that the engine can reproduce, and a refusal of the rest."""

import logging
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from segkit.errors import SegkitError
from segkit.text.reader import read_lines
from segkit_decoder.search.problem import REORDERING_FEATURES, WINDOW

ESCAPES = {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;"}
ESCAPES_NOTE = "# segkit format 1: the tables write & | < > [ ] as Moses's escapes."
DROPPING = "UnknownWordPenalty drop=true"
"""What an export with factors asks for: Moses2 crashes on a kept word, which has only factor 0."""
TABLE, REORDERING, LANGUAGE_MODEL = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
PLAIN_FEATURES = ("WordPenalty", "PhrasePenalty", "Distortion")

MAX_DISTORTION = WINDOW - 2
_LARGEST_WEIGHT = 1e6

# The supported features, with the keys that each may have.
_KEYS = {
    TABLE: {"path", "num-features", "input-factor", "output-factor", "table-limit", "cache-size"},
    REORDERING: {"path", "num-features", "input-factor", "output-factor", "type"},
    LANGUAGE_MODEL: {"path", "num-features", "factor", "order", "lazyken", "load"},
    **{kind: set[str]() for kind in (*PLAIN_FEATURES, "UnknownWordPenalty")},
}
_TRUE = ("true", "yes", "y", "1")
_SYNONYMS = {"SRILM": LANGUAGE_MODEL}
_REORDERING_TYPES = [
    f"{extraction}msd-bidirectional-fe{scores}"
    for extraction in ("", "wbe-", "phrase-")
    for scores in ("", "-allff")
]
_FIXED_SECTIONS = {
    "input-factors": [["0"]],
    "output-factors": [["0"]],
    "inputtype": [["0"]],
    "mapping": [["0 T 0"], ["T 0"]],
    "search-algorithm": [["0"], ["1"]],
}
_READ_SECTIONS = {"feature", "weight", "distortion-limit"}
# These steer only Moses's pruning, threads or output.
_IGNORED_SECTIONS = (
    *("stack", "s", "stack-diversity", "beam-threshold", "b", "early-discarding-threshold"),
    *("cube-pruning-pop-limit", "cube-pruning-diversity", "cube-pruning-lazy-scoring"),
    *("max-trans-opt-per-coverage", "max-partial-trans-opt", "translation-option-threshold"),
    *("threads", "verbose", "v", "n-best-list", "n-best-factor", "use-persistent-cache"),
)


@dataclass
class Feature:
    kind: str
    name: str
    keys: dict[str, str]
    weights: list[float]
    order: int | None = None
    """The longest n-grams that count. Moses passes `order=` to SRILM, and ignores it for KenLM."""


class Ini:
    """A checked moses.ini."""

    def __init__(self, path: Path) -> None:
        self.path, lines = path, read_lines(path)
        self.escaped = ESCAPES_NOTE in lines
        """Whether segkit wrote it. Any other model takes its text as Moses would."""
        if self.escaped:
            lines = [line.replace(DROPPING, "UnknownWordPenalty") for line in lines]
        self._sections = self._read_sections(lines)
        self.features = self._read_features()
        self._check_keys()
        self._read_weights()
        self._check_sections()
        self.language_models = sorted(self.of_kind(LANGUAGE_MODEL), key=_is_on_further_factor)
        """Those over words come first."""
        if any(map(_is_on_further_factor, self.language_models[:1])):
            raise self.error("segkit does not support language models without one on factor=0")
        limit = self.of_kind(TABLE)[0].keys.get("table-limit", "20")
        self.table_limit = max(self._integer("table-limit", limit), 0)
        """0 if there is none."""
        self.distortion_limit = self._read_distortion_limit()
        for feature in self.features:
            if "path" in _KEYS[feature.kind]:
                self.file(feature)

    @property
    def target_factors(self) -> list[str]:
        return self.of_kind(TABLE)[0].keys.get("output-factor", "0").split(",")

    def of_kind(self, kind: str) -> list[Feature]:
        return [feature for feature in self.features if feature.kind == kind]

    def file(self, feature: Feature) -> Path:
        """The feature's file, with or without `.gz`: from the ini's folder, or from the working
        folder as in Moses. An exported model is always read from its own folder."""
        written = feature.keys.get("path", "")
        own = self.path.parent / (Path(written).name if self.escaped else written)
        for path in map(Path, (str(own), f"{own}.gz", written, f"{written}.gz")):
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file fails on an overlong name)
                return path
        raise self.error(f"{feature.name} has path={written}, which is no file. Correct the path")

    def _integer(self, name: str, text: str) -> int:
        if not re.fullmatch("-?[0-9]{1,6}", text):
            raise self.error(f"{name} is {text!r}. Give a whole number below a million")
        return int(text)

    def error(self, problem: str) -> SegkitError:
        return SegkitError(f"{self.path}: {problem}.")

    def _read_distortion_limit(self) -> int:
        written = " ".join(self._sections.get("distortion-limit", ["-1"]))
        limit = self._integer("[distortion-limit]", written)
        if 0 <= limit <= MAX_DISTORTION:
            return limit
        logging.getLogger("segkit").warning(
            "The distortion limit becomes %d, which is segkit's widest.", MAX_DISTORTION
        )
        return MAX_DISTORTION

    def _read_sections(self, lines: list[str]) -> dict[str, list[str]]:
        sections: dict[str, list[str]] = {}
        values: list[str] = []
        for line in filter(None, (line.partition("#")[0].strip() for line in lines)):
            if line.startswith("[") and line.endswith("]"):
                values = sections.setdefault(line[1:-1], [])
            else:
                values.append(line)
        if "feature" not in sections:
            raise self.error("there is no [feature] section. Give a moses.ini of Moses 2 or later")
        return sections

    def _check_sections(self) -> None:
        for name, values in self._sections.items():
            if name in _IGNORED_SECTIONS:
                logging.getLogger("segkit").info(f"[{name}] is left out: it is no part of a model.")
            elif name not in _READ_SECTIONS and values not in _FIXED_SECTIONS.get(name, ()):
                setting = " ".join([f"[{name}]", *values])
                raise self.error(f"segkit does not support {setting:.80}. Remove it")

    def _read_features(self) -> list[Feature]:
        features, seen = list[Feature](), Counter[str]()
        for written, *pairs in map(str.split, self._sections["feature"]):
            keys = dict(pair.partition("=")[::2] for pair in pairs)
            name, kind = (
                keys.pop("name", f"{written}{seen[written]}"),
                _SYNONYMS.get(written, written),
            )
            seen[written] += 1
            tuneable = keys.pop("tuneable", "true")
            if tuneable.lower() not in _TRUE and kind != "UnknownWordPenalty":
                raise self.error(
                    f"segkit tunes every weight, so it does not support tuneable={tuneable} in "
                    f"{name}. Remove that key"
                )
            if kind not in _KEYS:
                raise self.error(
                    f"segkit does not support the feature {written} ({name}). It reads text "
                    f"models with {', '.join(_KEYS)}"
                )
            if kind != LANGUAGE_MODEL and any(feature.kind == kind for feature in features):
                raise self.error(
                    f"segkit supports one {written}, and {name} is a second. Remove it"
                )
            order = self._order(keys["order"]) if written == "SRILM" and "order" in keys else None
            features.append(Feature(kind, name, keys, [], order))
        return features

    def _order(self, text: str) -> int:
        order = self._integer("order", text)
        if order < 1:
            raise self.error(f"order is {order}. Give 1 or more")
        return order

    def _check_keys(self) -> None:
        if not self.of_kind(TABLE):
            raise self.error(f"there is no phrase table. Add a {TABLE} under [feature]")
        factors = self.of_kind(TABLE)[0].keys.get("output-factor", "0")
        allowed = {
            "input-factor": ["0"],
            "output-factor": [factors] if factors in ("0", "0,1", "0,1,2") else [],
            "factor": self.target_factors,
            "type": _REORDERING_TYPES,
        }
        for feature in self.features:
            for key, value in feature.keys.items():
                if key not in _KEYS[feature.kind] or value not in allowed.get(key, [value]):
                    raise self.error(
                        f"segkit does not support {key}={value} in {feature.kind} "
                        f"({feature.name}). docs/moses.md lists what it reads"
                    )

    def _read_weights(self) -> None:
        given = dict(line.partition("=")[::2] for line in self._sections.get("weight", ()))
        given = {name.strip(): values for name, values in given.items()}
        for feature in self.features:
            default = "1" if feature.kind == "UnknownWordPenalty" else ""
            size = self._integer("num-features", feature.keys.get("num-features", "1"))
            size = {TABLE: size, REORDERING: REORDERING_FEATURES}.get(feature.kind, 1)
            try:
                feature.weights = list(map(float, given.pop(feature.name, default).split()))
            except ValueError:
                feature.weights = []
            moderate = [weight for weight in feature.weights if abs(weight) <= _LARGEST_WEIGHT]
            if not 0 < size == len(moderate) == len(feature.weights):
                raise self.error(
                    f"[weight] must give {feature.name}= and {size} number(s) of at most a million"
                )
            if default and feature.weights != [1]:
                raise self.error(
                    f"segkit does not support a weight other than 1 for {feature.name}"
                )
        for name in given:
            raise self.error(f"[weight] names {name}, which is not under [feature]. Remove it")


def _is_on_further_factor(feature: Feature) -> bool:
    return feature.keys.get("factor", "0") != "0"
