"""Filled sheets, read back and summed up."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from pydantic import BaseModel, ValidationError

from segkit.errors import SegkitError
from segkit.evaluation.correlation import correlation, kappa
from segkit.evaluation.sheets import CRITERIA, INSTRUCTIONS, KEY, SHEETS, Key
from segkit.evaluation.significance import holm, sign_test
from segkit.evaluation.spreadsheet import Columns, read_columns
from segkit.storage import formats
from segkit.storage.drafts import entries_of
from segkit.storage.files import read_json
from segkit.storage.folders import open_folder
from segkit.text.paths import is_path

Ratings = dict[str, dict[str, int]]
"""One rater's grades, by criterion and item."""

_GRADE = re.compile(r"(\d)(?:[.,]0*)?")
_GRADES = range(1, 6)


class Rated(BaseModel):
    """One system. A figure that the ratings cannot give is None."""

    sentences: int
    fluency: float | None
    adequacy: float | None
    correlations: dict[str, float | None]
    """Pearson's r over sentences: fluency_adequacy, fluency_length and adequacy_length."""


class Duel(BaseModel):
    """The sign test between two systems, from the side of the first."""

    criterion: str
    first: str
    second: str
    wins: int
    losses: int
    ties: int
    p: float
    p_corrected: float = 1


class RaterAgreement(BaseModel):
    """Means over all pairs of raters who share items."""

    same: float
    """The percentage of equal grades."""
    kappa: float | None
    weighted_kappa: float | None
    """Cohen's κ with quadratic weights, under which near misses count for much."""


class Judgement(BaseModel):
    format: int = 1
    sheets: list[str]
    systems: dict[str, Rated]
    duels: list[Duel]
    agreement: dict[str, RaterAgreement]


def judge_results(
    study: str | os.PathLike[str],
    sheets: Sequence[str | os.PathLike[str]] = (),
    *,
    encoding: str = "utf-8",
) -> Judgement:
    """Sum up `sheets`, one for each rater, or else the sheets in the study's own folder."""
    if is_path(sheets):
        raise SegkitError("Give the sheets as a list of files.")
    key = _read_key(Path(study))
    paths = {path.resolve(): path for path in map(Path, sheets or _own_sheets(Path(study)))}
    read = {
        name: _ratings(name, columns, key)
        for path in paths.values()
        for name, columns in read_columns(path, ["id", *CRITERIA], encoding).items()
    }
    raters = {name: ratings for name, ratings in read.items() if any(ratings.values())}
    if not raters:
        raise SegkitError(f"No sheet of {study} has ratings. Name the filled sheets after it.")
    _warn_of_gaps(read, key)
    ratings = list(raters.values())
    agreements = {criterion: _agreement(ratings, criterion) for criterion in CRITERIA}
    return Judgement(
        sheets=list(raters),
        systems={name: _rated(name, key, ratings) for name in key.systems},
        duels=[duel for criterion in CRITERIA for duel in _duels(criterion, key, ratings)],
        agreement={criterion: found for criterion, found in agreements.items() if found},
    )


def _read_key(study: Path) -> Key:
    open_folder(study, formats.RATING_STUDY)
    try:
        return Key.model_validate(read_json(study / KEY))
    except ValidationError as error:
        raise SegkitError(f"{study / KEY} is damaged. Restore it from a copy.") from error


def _own_sheets(study: Path) -> Iterator[Path]:
    for path in entries_of(study / SHEETS):
        is_lock = path.name.startswith((".", "~$"))
        if path.is_file() and path.name != INSTRUCTIONS and not is_lock:
            yield path


def _ratings(name: str, columns: Columns, key: Key) -> Ratings:
    ratings: Ratings = {criterion: {} for criterion in CRITERIA}
    for row, (written, *cells) in columns.items():
        code = written.lower()
        for criterion, cell in zip(CRITERIA, cells, strict=True):
            if cell.lower() in ("", criterion):
                continue
            where, grade = f"{name}, row {row}", _GRADE.fullmatch(cell)
            if code not in key.items:
                raise SegkitError(
                    f"{where}: the key has no id {written!r}. Restore the id or delete the row, "
                    "and check that the sheet belongs to this study."
                )
            if not grade or int(grade[1]) not in _GRADES:
                raise SegkitError(
                    f"{where}: {criterion} is {cell!r}. Write a whole number from 1 to 5, "
                    "or leave the cell empty."
                )
            if ratings[criterion].setdefault(code, int(grade[1])) != int(grade[1]):
                raise SegkitError(f"{where}: {written} has another {criterion} above. Keep one.")
    return ratings


def _warn_of_gaps(raters: dict[str, Ratings], key: Key) -> None:
    warn = logging.getLogger("segkit").warning
    for name, ratings in raters.items():
        if missing := sum(any(code not in own for own in ratings.values()) for code in key.items):
            warn(f"{name}: {missing} of {len(key.items)} rows lack a grade.")
    for (first, ratings), (second, others) in combinations(raters.items(), 2):
        if ratings == others and any(ratings.values()):
            warn(f"{first} and {second} have the same grades, and count as two raters.")


def _codes(system: str, key: Key) -> dict[int, str]:
    """The system's item for each line."""
    return {item.line: code for code, item in key.items.items() if system in item.systems}


def _rated(system: str, key: Key, raters: Sequence[Ratings]) -> Rated:
    codes = _codes(system, key).values()
    figures = {"length": {code: float(key.items[code].length) for code in codes}}
    for criterion in CRITERIA:
        grades = {
            code: [rater[criterion][code] for rater in raters if code in rater[criterion]]
            for code in codes
        }
        figures[criterion] = {code: fmean(own) for code, own in grades.items() if own}
    correlations = {}
    for first, second in combinations([*CRITERIA, "length"], 2):
        shared = [code for code in figures[first] if code in figures[second]]
        sides = ([figures[name][code] for code in shared] for name in (first, second))
        correlations[f"{first}_{second}"] = correlation(*sides)
    return Rated(
        sentences=len(figures["fluency"].keys() | figures["adequacy"].keys()),
        fluency=_mean(list(figures["fluency"].values())),
        adequacy=_mean(list(figures["adequacy"].values())),
        correlations=correlations,
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _duels(criterion: str, key: Key, raters: Sequence[Ratings]) -> list[Duel]:
    """A sentence counts once, by the raters who graded both of its translations."""
    grades = [rater[criterion] for rater in raters]
    duels = []
    for first, second in combinations(key.systems, 2):
        rivals = _codes(second, key)
        margins = (
            [own[code] - own[rivals[line]] for own in grades if code in own and rivals[line] in own]
            for line, code in _codes(first, key).items()
        )
        signs = np.sign([sum(margin) for margin in margins if margin]).tolist()
        counts = {"wins": signs.count(1), "losses": signs.count(-1), "ties": signs.count(0)}
        p = sign_test(signs)
        duels.append(Duel(criterion=criterion, first=first, second=second, p=p, **counts))
    for duel, corrected in zip(duels, holm([duel.p for duel in duels]), strict=True):
        duel.p_corrected = corrected
    return duels


def _agreement(raters: Sequence[Ratings], criterion: str) -> RaterAgreement | None:
    same, plain, weighted = [], [], []
    for first, second in combinations((rater[criterion] for rater in raters), 2):
        grades = np.array([(first[code], second[code]) for code in first if code in second]).T
        if grades.size:
            same.append(100 * np.mean(grades[0] == grades[1]))
        if len(np.unique(grades)) > 1:
            plain.append(kappa(grades[0], grades[1]))
            weighted.append(kappa(grades[0], grades[1], quadratic=True))
    if not same:
        return None
    return RaterAgreement(same=fmean(same), kappa=_mean(plain), weighted_kappa=_mean(weighted))
