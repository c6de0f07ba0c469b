"""Finds plugins in installed packages and in files. A broken one never takes the others down."""

import difflib
import functools
import inspect
import logging
import os
import re
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import pluggy

from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS
from segkit.metrics.contract import Metric
from segkit.segmentation import hooks
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.marks import Join
from segkit.segmentation.plugin_files import PluginFile, forget_helper_modules
from segkit.segmentation.printing import printing_to_stderr
from segkit.segmentation.translators import Translator
from segkit.text.paths import is_path

Plugin = str | os.PathLike[str] | PluginFile | type[Segmenter] | type[Metric]
"""A Python file with plugins. In Python, a segmenter's or metric's class may stand for its file."""
PluginFiles = Plugin | Iterable[Plugin] | None
BUILT_IN = "segkit-mt"
"""The origin of the plugins that come with segkit."""
NAME = re.compile(r"\w[\w.-]*")
_LISTING_HOOKS = {"segkit_segmenters", "segkit_metrics", "segkit_translators", "segkit_hookspecs"}
_RESULT_KEYS = {
    "p",
    "p_corrected",
    "low",
    "high",
    "test_deviation",
    "tuning_deviation",
    "runs",
    "signatures",
    "source",
    "system",
    "target",
    "target_types",
    "target_unknown_rate",
    "unknown_rate",
}
"""They stand beside the metrics' names in a system's results."""

Offered = TypeVar("Offered", Segmenter, Metric, Translator)


class Registration(NamedTuple):
    """A segmenter class, with the package or file that offers it."""

    segmenter: type[Segmenter]
    origin: str
    from_file: bool


class Registry:
    """The segmenters and metrics by name, and in `broken` why each failed plugin did not load."""

    def __init__(self, files: Sequence[PluginFile], classes: Iterable[Any]) -> None:
        self.manager = pluggy.PluginManager("segkit")
        self.manager.add_hookspecs(hooks)
        self.entries: dict[str, list[Registration]] = {}
        self._metrics: list[tuple[type[Metric], str]] = []
        self._translators: list[type[Translator]] = []
        self.broken: list[str] = []
        self.has_outside_hooks = False
        """Whether an outside plugin may change what the built-in segmenters do."""
        for point in entry_points(group="segkit"):
            origin = point.dist.name if point.dist else point.name
            with self._isolated(f"{point.name} ({origin})"):
                self._add(point.load(), origin, from_file=False)
        if files:
            forget_helper_modules()
        for file in files:
            with self._isolated(str(file.path)):
                self._add(file.run(), str(file.path), from_file=True)
        for given in classes:
            if issubclass(given, Metric):
                self._metrics.append((_checked(given, Metric), given.__module__))
                continue
            entries = self.entries.setdefault(_checked(given, Segmenter).name, [])
            if all(entry.segmenter is not given for entry in entries):
                entries.append(Registration(given, given.__module__, from_file=False))

    @contextmanager
    def _isolated(self, label: str) -> Iterator[None]:
        try:
            with printing_to_stderr():
                yield
        except (Exception, SystemExit) as error:
            self.broken.append(f"Plugin {label} is broken, and left out: {describe_error(error)}")
            logging.getLogger("segkit").warning(self.broken[-1])

    def _add(self, plugin: object, origin: str, *, from_file: bool) -> None:
        """Register `plugin` whole or not at all."""
        others = self.manager.get_plugins()
        try:
            self.manager.register(plugin, f"{origin} {len(others)}")
            if from_file and not self.manager.get_hookcallers(plugin):
                raise TypeError(
                    "it needs a function segkit_segmenters, segkit_metrics or segkit_translators, "
                    "marked @segkit.hookimpl"
                )
            for namespace in self._call_alone("segkit_hookspecs", others):
                self.manager.add_hookspecs(namespace)
            classes = [
                _checked(one, Segmenter) for one in self._call_alone("segkit_segmenters", others)
            ]
            metrics = [_checked(one, Metric) for one in self._call_alone("segkit_metrics", others)]
            offered = self._call_alone("segkit_translators", others)
            translators = [_checked(one, Translator) for one in offered]
        except BaseException:
            if plugin not in others:
                self.manager.unregister(plugin)
            raise
        implemented = {hook.name for hook in self.manager.get_hookcallers(plugin) or ()}
        if origin != BUILT_IN and implemented - _LISTING_HOOKS:
            self.has_outside_hooks = True
        self._translators += translators
        self._metrics += [(metric, origin) for metric in metrics]
        for segmenter in classes:
            self.entries.setdefault(segmenter.name, []).append(
                Registration(segmenter, origin, from_file)
            )

    def _call_alone(self, hook: str, others: Iterable[object]) -> list[Any]:
        results = self.manager.subset_hook_caller(hook, others)()
        if any(not isinstance(result, Iterable) for result in results):
            raise TypeError(f"{hook} must return a list")
        return [item for result in results for item in result]

    @printing_to_stderr()
    def join_for(self, lang: str | None) -> Join | None:
        """The language's way from marked tokens to words, if a plugin offers one."""
        join: Join | None = self.manager.hook.segkit_join(lang=lang)
        return printing_to_stderr()(join) if join and self.has_outside_hooks else join

    def metrics(self) -> dict[str, type[Metric]]:
        """Those of plugins, by their names in lower case."""
        found: dict[str, type[Metric]] = {}
        for metric, origin in self._metrics:
            name = metric.name.lower()
            if found.setdefault(name, metric) is not metric or name in {*METRICS, *_RESULT_KEYS}:
                raise SegkitError(
                    f"{origin} has a metric {name!r}, but that name is taken. Rename it."
                )
        return found

    def translator(self, name: str) -> type[Translator]:
        found = [one for one in self._translators if one.name == name]
        if len(found) != 1:
            known = ", ".join(sorted(one.name for one in self._translators))
            raise SegkitError(
                f"There must be one translator named {name!r}, but the translators are {known}. "
                "Install its package, or name its file under plugins."
            )
        return found[0]

    def find(self, name: str) -> Registration:
        entries = self.entries.get(name, [])
        if len(entries) > 1:
            origins = " and ".join(entry.origin for entry in entries)
            raise SegkitError(f"Two segmenters are named {name!r}, in {origins}. Rename one.")
        if not entries:
            close = difflib.get_close_matches(name, self.entries, 1)
            raise SegkitError(
                f"Unknown segmenter {name!r}. "
                + "".join(f"Did you mean {match!r}? " for match in close)
                + f"Known: {', '.join(sorted(self.entries))}. "
                + "If it lives in a file, name that with --plugin."
                + "".join(f"\n{message}" for message in self.broken)
            )
        return entries[0]


def plugin_list(plugins: PluginFiles) -> list[Plugin]:
    """One plugin or several as a list, with the files read as they are now.

    However often that list is loaded, its files run once. So a command starts by making it.
    """
    one = isinstance(plugins, str | os.PathLike | PluginFile | type | Segmenter)
    given: list[Any] = [plugins] if one else list(cast(Any, plugins) or ())
    for plugin in given:
        if not isinstance(plugin, str | os.PathLike | PluginFile | type):
            raise SegkitError(
                f"A plugin is a file or a class, but this is a {type(plugin).__name__} object. "
                "Give a segmenter's class without calling it, and its values as options={...}."
            )
    return [PluginFile.read(plugin) if is_path(plugin) else plugin for plugin in given]


def load_registry(plugins: PluginFiles = None) -> Registry:
    """The installed plugins and the given ones."""
    given = plugin_list(plugins)
    files = {plugin.path: plugin for plugin in given if isinstance(plugin, PluginFile)}
    classes: tuple[Any, ...] = tuple(plugin for plugin in given if isinstance(plugin, type))
    with _loading:
        return _cached_registry(tuple(files.values()), classes)


_cached_registry = functools.lru_cache(maxsize=4)(Registry)
_loading = threading.RLock()


def by_name(segmenter: Any, plugins: PluginFiles) -> tuple[Any, list[Plugin]]:
    """A class that is given in place of a segmenter's name becomes that name, and a plugin."""
    if not isinstance(segmenter, type | Segmenter):
        return segmenter, plugin_list(plugins)
    given = [*plugin_list(plugins), *plugin_list(cast(Any, segmenter))]
    return _checked(segmenter, Segmenter).name, given


def _checked(offered: Any, base: type[Offered]) -> type[Offered]:
    if not (inspect.isclass(offered) and issubclass(offered, base)):
        hook = f"segkit_{base.__name__.lower()}s"
        raise TypeError(f"{hook} must list subclasses of {base.__name__}, not {offered!r}")
    name = getattr(offered, "name", None)
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise TypeError(
            f'{offered.__name__} needs a line such as name = "my-{base.__name__.lower()}"'
        )
    return offered


@contextmanager
def blaming(failure: str) -> Iterator[None]:
    """Runs a plugin's code, and turns whatever it raises into a message that starts so."""
    try:
        with printing_to_stderr():
            yield
    except SegkitError:
        raise
    except (Exception, SystemExit) as error:
        raise SegkitError(f"{failure}: {describe_error(error)}") from error


def describe_error(error: BaseException) -> str:
    """An error in a plugin's code on one line, with the place where it was raised."""
    text = f"{type(error).__name__}: {error}"
    own_folder = f"{Path(__file__).parents[1]}{os.sep}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith((own_folder, "<", *pluggy.__path__)):
            return f"{text} ({frame.filename}, line {frame.lineno})"
    return text
