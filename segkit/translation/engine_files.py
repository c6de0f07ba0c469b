"""The arrays of a model's engine, as files in its folder."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from segkit.storage.files import damaged, load_arrays, save_arrays
from segkit_decoder.engine import Engine, Stream
from segkit_decoder.forms import have_forms
from segkit_decoder.phrases.table import Table
from segkit_decoder.search.joined import JoinedWords
from segkit_decoder.search.problem import NgramModels
from segkit_decoder.sentences import Ints, Slices

_TABLE_ARRAYS = ("trie", "groups", "features", "reordering")
_FIRST_WITH_NGRAM_FILES = 4
"""Earlier formats hold all n-gram models in one array."""


def save_engine(engine: Engine, folder: Path) -> None:
    table = engine.table
    arrays = {name: getattr(table, name) for name in _TABLE_ARRAYS} | {"classes": engine.classes}
    arrays |= {f"ngram-{number}": own for number, own in enumerate(engine.models.automata, 1)}
    parts: dict[str, Any] = {"target": table.targets}
    # A phrase model has a unit for each target word, so it needs no places for them.
    if table.units.starts is table.targets.starts:
        arrays["unit-tokens"] = table.units.tokens
    else:
        parts["unit"] = table.units
    if engine.joined.words.size:
        parts["joined"] = engine.joined
    for prefix, part in parts.items():
        arrays |= {f"{prefix}-{name}": array for name, array in part._asdict().items()}
    save_arrays(folder, arrays)


def load_engine(
    folder: Path, version: int, streams: tuple[Stream, ...], *, has_joined_words: bool
) -> Engine:
    """`version` is the folder's format. The arrays are not checked here."""

    def part(prefix: str, kind: Any) -> Any:
        return kind(*load_arrays(folder, *(f"{prefix}-{name}" for name in kind._fields)))

    trie, groups, features, reordering, classes = load_arrays(folder, *_TABLE_ARRAYS, "classes")
    targets = part("target", Slices)
    if (folder / "unit-starts.npy").exists():
        units = part("unit", Slices)
    else:
        units = targets._replace(tokens=load_arrays(folder, "unit-tokens")[0])
    table = Table(trie, groups, features, reordering, targets, units)
    joined = part("joined", JoinedWords) if has_joined_words else JoinedWords.none()
    models = NgramModels.of(_load_automata(folder, version, len(streams)))
    return Engine(table, models, streams, classes, joined)


def _load_automata(folder: Path, version: int, count: int) -> list[Ints]:
    numbers = range(1, count + 1)
    if version >= _FIRST_WITH_NGRAM_FILES:
        return load_arrays(folder, *(f"ngram-{number}" for number in numbers))
    cells, offsets = load_arrays(folder, "ngram-cells", "ngram-offsets")
    if not have_forms([cells, offsets], "int32 cell", "int64 bound", bound=count + 1):
        raise damaged(folder / "ngram-offsets.npy", "it does not fit the n-gram models")
    return [cells[start:end] for start, end in pairwise(offsets)]
