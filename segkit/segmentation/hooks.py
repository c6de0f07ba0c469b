"""The hooks that a plugin may implement."""

from collections.abc import Callable, Iterable, Sequence

import pluggy

from segkit.metrics.contract import Metric
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.translators import Translator

hookspec = pluggy.HookspecMarker("segkit")
hookimpl = pluggy.HookimplMarker("segkit")


@hookspec
def segkit_segmenters() -> Iterable[type[Segmenter]]:
    """The segmenter classes that this plugin offers."""
    raise NotImplementedError


@hookspec
def segkit_metrics() -> Iterable[type[Metric]]:
    """The metric classes that this plugin offers. Each becomes a column of every table."""
    raise NotImplementedError


@hookspec
def segkit_translators() -> Iterable[type[Translator]]:
    """The toolkits that this plugin offers, for an experiment's key `translator`."""
    raise NotImplementedError


@hookspec(firstresult=True)
def segkit_join(lang: str | None) -> Callable[[Sequence[str]], list[str]] | None:
    """The language's way from marked tokens to words, for `desegment` without a segmenter."""
    raise NotImplementedError


@hookspec
def segkit_hookspecs() -> Iterable[object]:
    """Modules or classes with further `@segkit.hookspec` functions, named `segkit_...`.

    Any plugin may implement them, and a segmenter calls them through `self.hooks`.
    """
    raise NotImplementedError
