"""Plugins that live in a Python file. Each command or call runs the file as it is then."""

import os
import sys
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from segkit.errors import SegkitError
from segkit.storage.checksums import checksum

_STANDARD_LIBRARY = str(Path(os.__file__).parent)
_INSTALLED = ("site-packages", "dist-packages")

_helper_modules: set[str] = set()
"""The user's own modules that plugin files have imported while they ran."""
_modules_before: dict[Path, set[str]] = {}
"""For each plugin's folder, the modules that were imported before its first plugin ran."""


@dataclass(frozen=True)
class PluginFile:
    """One reading of a file. It carries its source, so a cluster's workers run the same code."""

    path: Path
    source: bytes = field(repr=False)
    reading: uuid.UUID = field(default_factory=uuid.uuid4)
    """Sets it apart from an earlier reading, whose helpers or data may have been others."""

    @classmethod
    def read(cls, file: str | os.PathLike[str]) -> "PluginFile":
        path = Path(file).resolve()
        if not path.is_file():
            raise SegkitError(f"Plugin {path}: no such file. Name a Python file.")
        return cls(path, path.read_bytes())

    def run(self) -> ModuleType:
        module = ModuleType(f"segkit_plugin_{checksum(bytes(self.path) + self.source)[:16]}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
        _modules_before.setdefault(self.path.parent, before)
        sys.dont_write_bytecode = True  # Python's cache misses an edit within the same second.
        try:
            exec(compile(self.source, self.path, "exec", dont_inherit=True), module.__dict__)
        finally:
            sys.dont_write_bytecode = wrote_bytecode
            _helper_modules.update(filter(_users_file, set(sys.modules) - before))
        return module


def forget_helper_modules() -> None:
    """So that the next plugin file imports them anew, with any edits."""
    for folder, before in _modules_before.items():
        for name in set(sys.modules) - before:  # Those that were imported inside a method.
            if (file := _users_file(name)) and file.is_relative_to(folder):
                _helper_modules.add(name)
    while _helper_modules:
        sys.modules.pop(_helper_modules.pop(), None)
    _modules_before.clear()


def _users_file(module: str) -> Path | None:
    """The module's source, unless it is segkit's or an installed library's."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or ""
    is_installed = file.startswith(_STANDARD_LIBRARY) or any(name in file for name in _INSTALLED)
    if module.startswith("segkit") or is_installed or not file.endswith(".py"):
        return None
    return Path(file)
