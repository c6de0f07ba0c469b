"""Blind sheets for rating translations, and the key that stays behind."""

import hashlib
import json
import os
import random
from pathlib import Path

from pydantic import BaseModel

from segkit.errors import SegkitError
from segkit.evaluation.outputs import Outputs, Texts, read_outputs, short_names
from segkit.evaluation.spreadsheet import to_csv
from segkit.storage import formats
from segkit.storage.files import write_json
from segkit.storage.folders import new_folder
from segkit.text.reader import Source
from segkit.text.scripts import word_count

KEY, SHEETS, INSTRUCTIONS = "key.json", "sheets", "instructions.md"
CRITERIA = ("fluency", "adequacy")
MAX_RATERS = 100

# Without digits or vowels, no spreadsheet takes an id for a number, a date or a word to correct.
_ID_LETTERS = "bcdfghjkmnpqrstv"
_INSTRUCTIONS = """\
# Rating translations

Give each row of your sheet two whole numbers from 1 to 5. Work alone, and judge each row by itself.
Keep the `id` column and the headings. Save the sheet as CSV or .xlsx.

**Fluency.** Read the translation first, and by itself. How good is its language?

5 flawless, 4 good, 3 clearly not a native's, 2 hard to read, 1 incomprehensible

**Adequacy.** Then read the source or the reference. How much of its meaning is in the translation?

5 all, 4 most, 3 much, 2 little, 1 none
"""


class Item(BaseModel):
    """One row of a sheet. Systems with the same translation share it."""

    line: int
    systems: list[str]
    length: int
    """The words of the source, or of the reference where there is no source."""


class Key(BaseModel):
    systems: list[str]
    items: dict[str, Item]


def judge_sheets(
    files: Outputs,
    output: str | os.PathLike[str],
    *,
    source: Source | None = None,
    reference: Source | None = None,
    sentences: int = 100,
    raters: int = 2,
    seed: int = 0,
    encoding: str = "utf-8",
) -> list[Path]:
    """Write a rating study into the folder `output`, and return the paths of its sheets."""
    _check(Path(output), sentences, raters)
    if source is None and reference is None:
        raise SegkitError("Raters need the meaning to judge adequacy. Give --source or --ref.")
    texts = read_outputs(files, {}, [] if reference is None else [reference], source, encoding)
    given = {"source": texts.source, "reference": texts.references[0] if texts.references else []}
    given = {heading: lines for heading, lines in given.items() if lines}
    rng = random.Random(seed)
    key, translations = _draw(texts, next(iter(given.values())), sentences, rng)
    rows = [
        [code, translations[code], *(lines[item.line - 1] for lines in given.values()), "", "", ""]
        for code, item in key.items.items()
    ]
    headings = ["id", "translation", *given, *CRITERIA, "comment"]
    sheets = [Path(SHEETS, f"rater-{number}.csv") for number in range(1, raters + 1)]
    with new_folder(output, formats.RATING_STUDY) as draft:
        write_json(draft / KEY, key.model_dump())
        (draft / SHEETS).mkdir()
        (draft / SHEETS / INSTRUCTIONS).write_text(_INSTRUCTIONS, "utf-8")
        for sheet in sheets:
            rng.shuffle(rows)
            # Excel reads UTF-8 only after a byte order mark.
            (draft / sheet).write_text(to_csv([headings, *rows]), "utf-8-sig")
    return [Path(output, sheet) for sheet in sheets]


def _check(output: Path, sentences: int, raters: int) -> None:
    if sentences < 1 or not 1 <= raters <= MAX_RATERS:
        raise SegkitError(f"A study needs at least one sentence, and 1 to {MAX_RATERS} raters.")
    if (output / KEY).exists():
        raise SegkitError(
            f"{output} already holds a study, whose key and ratings would be lost. "
            "Choose another folder."
        )


def _draw(
    texts: Texts, meaning: list[str], sentences: int, rng: random.Random
) -> tuple[Key, dict[str, str]]:
    """The key to a random sample of lines, and each item's translation."""
    usable = [index for index, line in enumerate(meaning) if line]
    if not usable:
        raise SegkitError("Every line of the source or reference is blank. Check the file.")
    names = short_names(texts.systems)
    items: dict[str, Item] = {}
    translations = {}
    for index in sorted(rng.sample(usable, min(sentences, len(usable)))):
        salt, length = rng.random(), word_count(meaning[index].split())
        for name, (lines,) in texts.systems.items():
            code = _code(salt, index, lines[index])
            item = items.setdefault(code, Item(line=index + 1, systems=[], length=length))
            item.systems.append(names[name])
            translations[code] = lines[index]
    return Key(systems=list(names.values()), items=items), translations


def _code(*identity: object) -> str:
    """An id made from the row's content, so that another study's key cannot fit it."""
    digest = hashlib.sha256(json.dumps(identity).encode()).digest()
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:12])
