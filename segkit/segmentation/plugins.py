"""The Python functions behind `segkit plugins list` and `new`."""

import ast
import functools
import inspect
import keyword
import os
import re
import textwrap
from collections import ChainMap
from contextlib import suppress
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.registry import PluginFiles, Registration, load_registry
from segkit.segmentation.runner import learns_from, option_fields
from segkit.storage.drafts import entries_of

_TEMPLATES = Path(__file__).with_name("scaffold")


class Option(NamedTuple):
    name: str
    default: Any
    required: bool
    description: str


class Listing(NamedTuple):
    """What a segmenter says of itself."""

    name: str
    origin: str
    summary: str
    languages: tuple[str, ...]
    learns_from: tuple[str, ...]
    options: list[Option]
    credit: str


def plugins_list(plugins: PluginFiles = None) -> list[Listing]:
    """All segmenters in order of name."""
    registry = load_registry(plugins)
    return [_listing(registry.find(name)) for name in sorted(registry.entries)]


def _listing(entry: Registration) -> Listing:
    segmenter = entry.segmenter
    owners = (base for base in segmenter.__mro__ if base not in Segmenter.__mro__)
    texts = ChainMap(*map(attribute_docstrings, owners))
    options = [
        Option(
            name,
            None if field.is_required() else field.get_default(call_default_factory=True),
            field.is_required(),
            " ".join((field.description or texts.get(name, "")).split()),
        )
        for name, field in option_fields(segmenter).items()
    ]
    summary = " ".join(inspect.cleandoc(segmenter.__doc__ or "").partition("\n\n")[0].split())
    learns, credit = learns_from(segmenter), segmenter.credit
    return Listing(
        segmenter.name, entry.origin, summary, segmenter.languages, learns, options, credit
    )


@functools.cache
def attribute_docstrings(owner: type) -> dict[str, str]:
    """Read only here: left to pydantic, it would slow the start of every command."""
    texts = {}
    with suppress(OSError, TypeError, SyntaxError):  # A class may have no source to show.
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(owner))).body[0]
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    texts[name] = text
    return texts


def plugins_new(name: str, output: str | os.PathLike[str] | None = None) -> Path:
    """Write an installable package with a segmenter and its test, by default into ./NAME."""
    if not re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", name, re.ASCII):
        raise SegkitError(f"{name!r} cannot name a plugin. Use letters, digits and hyphens.")
    module = "segkit_" + name.lower().replace("-", "_")
    if name in load_registry().entries:
        raise SegkitError(f"The name {name!r} is taken by an installed plugin. Choose another.")
    if taken := find_spec(module):
        raise SegkitError(f"The module name {module} is taken by {taken.origin}. Choose another.")
    folder = Path(output or name)
    if folder.exists() and (folder.is_file() or entries_of(folder)):
        raise SegkitError(f"{folder} exists already. Choose another folder with --output.")
    title = re.sub("[-_]", "", name.title())
    values = {
        "name": name,
        "module": module,
        "package": module.replace("_", "-"),
        "title": title + "Segmenter" * keyword.iskeyword(title),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for template in _TEMPLATES.glob("*.template"):
        text = Template(template.read_text("utf-8")).substitute(values)
        (folder / template.stem.replace("MODULE", module)).write_text(text, "utf-8")
    return folder
