"""A morphology as a rules file: slots of affixes, and how a stem's spelling changes beside them."""

import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Self

import pydantic

import segkit
from segkit_tagging.readings import Reading, Segments
from segkit_tagging.surface import Segment

_PARSES_PER_LENGTH = 3
_LEAST_WORDS = 2
"""An affix is induced if so many of the gold's words have it."""


def _plain(morph: str) -> str:
    if morph.split() != [morph]:
        raise ValueError("write one morph, without spaces")
    return segkit.normalize(morph)


def _without_hyphens(affix: str) -> str:
    """Grammars write `-ler` and `ne-`."""
    return affix.strip("-") or affix


_Morph = Annotated[str, pydantic.AfterValidator(_plain)]
_Affix = Annotated[_Morph, pydantic.AfterValidator(_without_hyphens)]
_Slot = Annotated[
    list[_Affix],
    pydantic.BeforeValidator(lambda slot: list(filter(None, slot)) if type(slot) is list else slot),
]


class Change(pydantic.BaseModel, extra="forbid"):
    """The letters `stem` at a stem's edge are `written` beside an affix."""

    stem: str
    written: str
    beside: list[_Affix] = []
    """The affixes that cause it; by default, all."""


class Rules(pydantic.BaseModel, extra="forbid"):
    min_stem: pydantic.PositiveInt = 2
    prefixes: list[_Slot] = []
    suffixes: list[_Slot] = []
    stems: list[_Morph] = []
    """If there are any, no other stem is split off."""
    start_changes: list[Change] = []
    end_changes: list[Change] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            rules = cls.model_validate(tomllib.loads("\n".join(segkit.read_lines(path))))
        except tomllib.TOMLDecodeError as error:
            raise segkit.SegkitError(f"{path} is not valid TOML: {error}. {_EXAMPLE}") from error
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            why = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                why = f"there is no such key. The keys are {', '.join(cls.model_fields)}"
            place = f"{_line_of(path, str(fault['loc'][0]))}{fault['loc'][0]}"
            raise segkit.SegkitError(f"{path}, {place}: {why}. {_EXAMPLE}") from error
        if not any([*rules.prefixes, *rules.suffixes]):
            raise segkit.SegkitError(f"{path} has no affixes. {_EXAMPLE}")
        return rules

    def write(self, path: Path) -> None:
        lines = [f"{key} = {_toml(value)}\n" for key, value in self.model_dump().items() if value]
        path.write_text("".join(lines), "utf-8")


_EXAMPLE = 'A rules file lists slots, as in: suffixes = [["ler", "lar"], ["de", "da"]]'


def _line_of(path: Path, key: str) -> str:
    lines = enumerate(segkit.read_lines(path), 1)
    return next(
        (f"line {number}, " for number, line in lines if line.lstrip("[").startswith(key)), ""
    )


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(one)}" for key, one in value.items()) + " }"
    if isinstance(value, list) and not all(isinstance(one, str) for one in value):
        return "[\n" + "".join(f"  {_toml(one)},\n" for one in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def induced_rules(words: Iterable[Segments]) -> Rules:
    """A slot for each distance from the stem, with the written affixes that stand there."""
    slots: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for segments in words:
        stem = Reading(segments).stem_place
        for place, segment in enumerate(segments):
            slots[place - stem][segment.written] += 1
    totals: Counter[tuple[bool, str]] = Counter()
    slots.pop(0, None)
    for distance, slot in slots.items():
        totals.update({(distance < 0, affix): count for affix, count in slot.items()})
    least = min(_LEAST_WORDS, max(totals.values(), default=0))
    kept = {
        distance: [affix for affix, _ in slot.most_common() if totals[distance < 0, affix] >= least]
        for distance, slot in sorted(slots.items())
    }
    return Rules(
        prefixes=[slot for distance, slot in kept.items() if distance < 0 and slot],
        suffixes=[slot for distance, slot in kept.items() if distance > 0 and slot],
    )


class _Side:
    """The affixes on one side of the stem. For suffixes, all strings are reversed here."""

    def __init__(self, slots: Sequence[Sequence[str]]) -> None:
        """The outermost slot comes first."""
        self._slots_of: defaultdict[str, list[int]] = defaultdict(list)
        for number, slot in enumerate(slots):
            for affix in slot:
                self._slots_of[affix].append(number)
        self._beginnings = {affix[:end] for affix in self._slots_of for end in range(len(affix))}

    def parses(self, word: str, longest: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The ways to take up to `longest` letters off as affixes, each with its length."""
        reached: dict[int, list[tuple[int, tuple[str, ...]]]] = {0: [(0, ())]}
        while reached:
            start = min(reached)
            ways = sorted(reached.pop(start), key=lambda way: len(way[1]))[:_PARSES_PER_LENGTH]
            for _, affixes in ways:
                yield start, affixes
            for end in range(start + 1, longest + 1):
                piece = word[start:end]
                for free_slot, affixes in ways if piece in self._slots_of else ():
                    slot = next((one for one in self._slots_of[piece] if one >= free_slot), None)
                    if slot is not None:
                        reached.setdefault(end, []).append((slot + 1, (*affixes, piece)))
                if piece not in self._beginnings:
                    break


class RuleAnalyzer:
    def __init__(self, rules: Rules, lang: str | None) -> None:
        def fold(text: str) -> str:
            return segkit.fold(text, lang)

        self.rules, self._fold = rules, fold
        self._prefixes = _Side([list(map(fold, slot)) for slot in rules.prefixes])
        self._suffixes = _Side([[fold(one)[::-1] for one in slot] for slot in rules.suffixes[::-1]])
        self._stems = set(map(fold, rules.stems))
        self.has_changes = bool(rules.start_changes or rules.end_changes)

    def readings(self, word: str) -> list[Reading]:
        """The whole word is one of them."""
        folded, longest = self._fold(word), len(word) - self.rules.min_stem
        endings = [
            (length, [suffix[::-1] for suffix in reversed(suffixes)])
            for length, suffixes in self._suffixes.parses(folded[::-1], longest)
        ]
        found: list[Reading] = []
        for start, prefixes in self._prefixes.parses(folded, longest):
            for length, suffixes in endings:
                if 0 < start + length <= longest:
                    found += self._with_stems(word, prefixes, suffixes)
        return [*found, Reading.whole(word)]

    def _with_stems(
        self, word: str, prefixes: Sequence[str], suffixes: Sequence[str]
    ) -> Iterator[Reading]:
        place, start = len(prefixes), sum(map(len, prefixes))
        written = word[start : len(word) - sum(map(len, suffixes))]
        pieces = [*prefixes, written, *suffixes]
        segments = Reading(tuple(map(Segment, pieces, pieces))).spelled_as(word).segments
        for stem in self._restored(written, prefixes[-1:], suffixes[:1]):
            if not self._stems or self._fold(stem) in self._stems:
                yield Reading(
                    (*segments[:place], Segment(written, stem), *segments[place + 1 :]), place
                )

    def _restored(self, written: str, before: Sequence[str], after: Sequence[str]) -> list[str]:
        """The stems that may be written so between these affixes, the changed ones first."""
        stems = [written]
        for change in self._caused(self.rules.start_changes, before):
            if written.startswith(change.written):
                stems.insert(0, change.stem + written.removeprefix(change.written))
        for change in self._caused(self.rules.end_changes, after):
            fitting = (stem for stem in stems if stem.endswith(change.written))
            stems[:0] = [stem.removesuffix(change.written) + change.stem for stem in fitting]
        return [stem for stem in stems if stem]

    def _caused(self, changes: list[Change], neighbours: Sequence[str]) -> list[Change]:
        return [
            change
            for affix in neighbours
            for change in changes
            if not change.beside or self._fold(affix) in map(self._fold, change.beside)
        ]

    def join(self, tokens: Sequence[str]) -> list[str]:
        written = list(tokens)
        marked = [("", "", ""), *map(segkit.split_marks, tokens), ("", "", "")]
        for place, stem in enumerate(tokens):
            (_, prefix, leads), own, (follows, suffix, _) = marked[place : place + 3]
            if own[1] != stem:
                continue
            for change in self._caused(self.rules.start_changes, [prefix] if leads else []):
                if stem.startswith(change.stem):
                    stem = change.written + stem.removeprefix(change.stem)
                    break
            for change in self._caused(self.rules.end_changes, [suffix] if follows else []):
                if stem.endswith(change.stem):
                    stem = stem.removesuffix(change.stem) + change.written
                    break
            written[place] = stem or own[1]
        return segkit.join_marked(written)
