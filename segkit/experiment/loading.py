"""Reads an experiment file, applies `--set`, and says in plain words what is wrong with it."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pydantic

from segkit.errors import SegkitError
from segkit.experiment import config, data_config
from segkit.experiment.config import Experiment
from segkit.segmentation.spec import Link
from segkit.text.paths import is_path
from segkit.text.reader import read_lines
from segkit.translation.settings import LanguageModelSettings

_Tables = dict[str | int, type[pydantic.BaseModel]]
_NAMED_TABLES: _Tables = {
    "systems": config.System,
    "combinations": config.Combination,
    "corpora": data_config.FurtherCorpus,
}
_TABLES: _Tables = {
    "data": data_config.Data,
    "split": data_config.Parts,
    "pivot": config.Pivot,
    "filter": config.Filter,
    "tuning": config.Tuning,
    "defaults": config.Defaults,
    "lm": LanguageModelSettings,
    "[lattice]": config.Lattice,
}


class Loaded(NamedTuple):
    experiment: Experiment
    """With absolute paths."""
    written: dict[str, Any]
    """Every setting as JSON, with the paths as the user wrote them."""
    folder: Path


def load_experiment(file: str | os.PathLike[str], settings: Mapping[str, Any]) -> Loaded:
    """`settings` replace values by dotted keys. Paths start at the file's folder.

    A path in `settings` that exists in the current folder means that one, as it does in a shell.
    """
    if not is_path(file):
        raise SegkitError("Give the path of an experiment file, and change its values by settings.")
    lines = read_lines(file, raw=True)
    content = _parse("\n".join(lines), f"{file}")
    typed = {Path(str(leaf)) for key in settings for leaf in _set(content, key, settings[key])}
    try:
        experiment = Experiment.model_validate(content)
    except pydantic.ValidationError as error:
        fault = min(error.errors(), key=_cause_first)
        raise SegkitError(f"{file}{_line_of(fault, lines)}: {_explain(fault)}") from error
    folder = Path(file).absolute().parent

    def locate(path: Path) -> Path:
        return path.absolute() if path in typed and path.exists() else folder / path.expanduser()

    written = experiment.model_dump(mode="json")
    return Loaded(_with_paths(experiment, locate), written, folder)


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SegkitError(
            f"{name} is not valid TOML: {error}. Text needs straight quotes, as in "
            'source = "ar", a path needs / for \\, true and false are in lower case, and each '
            "key may be given once."
        ) from error


def _set(content: dict[str, Any], key: str, value: Any) -> list[Any]:
    """Put `value` under a dotted key, and return the plain values that it holds.

    Only a list, a table or quoted text is read as TOML. Validation converts all else.
    """
    if isinstance(value, str) and value.startswith(("[", "{", '"')):
        value = _parse(f"value = {value}", f"--set {key}={value}")["value"]
    *tables, last = _key_parts(key)
    for name in tables:
        if tables[0] == "combinations" and isinstance(content.get(name), list):
            content[name] = {"systems": content[name]}
        content = content.setdefault(name, {})
        if not isinstance(content, dict):
            raise SegkitError(f"--set {key}: {name} is not a table. Set {name} as a whole.")
    content[last] = os.fspath(value) if isinstance(value, os.PathLike) else value
    return list(_leaves(content[last]))


def _key_parts(key: str) -> list[str]:
    """A name with a dot in it is quoted, as in TOML."""
    if '"' not in key:
        return key.split(".")
    parts, table = [], _parse(f"{key} = 0", f"--set {key}")
    while table:
        name, table = table.popitem()
        parts.append(name)
    return parts


def _leaves(value: Any) -> Iterator[Any]:
    if not isinstance(value, dict | list):
        yield value
        return
    for item in value.values() if isinstance(value, dict) else value:
        yield from _leaves(item)


def _with_paths(value: Any, locate: Callable[[Path], Path]) -> Any:
    if isinstance(value, pydantic.BaseModel):
        # Only what changes is updated, as an updated key counts as one that the file gave.
        located = ((key, _with_paths(old, locate), old) for key, old in value)
        return value.model_copy(update={key: new for key, new, old in located if new != old})
    if isinstance(value, dict):
        return {key: _with_paths(item, locate) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, locate) for item in value]
    return locate(value) if isinstance(value, Path) else value


def _cause_first(fault: Mapping[str, Any]) -> tuple[bool, bool]:
    """A newer format explains an unknown key, and a misspelt key explains a missing one."""
    return fault["loc"] != ("format",), fault["type"] != "extra_forbidden"


def _explain(fault: Mapping[str, Any]) -> str:
    # Numbers are places in lists, and brackets mark pydantic's own steps.
    parts = [part for part in fault["loc"] if isinstance(part, str) and not part.startswith("[")]
    key = ".".join(parts)
    if fault["type"] == "extra_forbidden":
        known = _keys_beside(fault["loc"])
        return f"unknown key {key}. {_guess(parts, known)}The keys there are {', '.join(known)}."
    if fault["type"] == "missing":
        return f"the key {key} is missing. Add it."
    if fault["type"] == "value_error":
        return f"{key}{': ' * bool(key)}{fault['ctx']['error']}."
    why = "It should be a table" if fault["type"] in ("model_type", "dict_type") else fault["msg"]
    return f"{key} cannot be {fault['input']!r}. {why}."


def _line_of(fault: Mapping[str, Any], lines: list[str]) -> str:
    """Where the faulty key is written, if that is in just one line."""
    if fault["type"] != "extra_forbidden":
        return ""
    written = re.compile(rf"[^#]*(?<![\w-]){re.escape(fault['loc'][-1])}\s*[=.\]]")
    numbers = [number for number, line in enumerate(lines, 1) if written.match(line)]
    return f", line {numbers[0]}" if len(numbers) == 1 else ""


def _guess(parts: list[str], known: list[str]) -> str:
    """What was meant by an unknown key."""
    key = parts[-1]
    if close := difflib.get_close_matches(key.lower(), known, 1, 0.7):
        return f"Did you mean {close[0]}? "
    if key in Experiment.model_fields:
        return "It belongs at the top of the file, above all tables. "
    if parts[0] == "systems" and len(parts) == 3:
        return f"An option of the segmenter is written options = {{ {key} = ... }}. "
    return ""


def _keys_beside(location: tuple[str | int, ...]) -> list[str]:
    """The keys of the table that holds the last part of `location`."""
    *path, _ = location
    if not path:
        return list(Experiment.model_fields)
    if len(path) == 2 and path[0] in _NAMED_TABLES:
        return list(_NAMED_TABLES[path[0]].model_fields)
    if path[-1] in _TABLES:
        return list(_TABLES[path[-1]].model_fields)
    if path[0] in ("data", "corpora"):
        return list(data_config.TextFiles.model_fields)
    return [*Link.model_fields, "lattice"] if "[chain]" in path else list(Link.model_fields)
