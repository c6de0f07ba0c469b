"""`segkit combine` as a function. It lives here because it can write the view of networks."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from segkit.combining.consensus import (
    Combined,
    apply_combination,
    default_weights,
)
from segkit.combining.guide import Guide
from segkit.combining.inputs import (
    SystemTexts,
    check_options,
    check_weights_fit,
    dev_sources,
    named_systems,
    read_systems,
)
from segkit.combining.settings import CombinationSettings
from segkit.combining.text_model import TextModel
from segkit.combining.tuning import tune_combination
from segkit.combining.weights import CombinationWeights
from segkit.errors import SegkitError
from segkit.evaluation.plugin_metric import count_by_plugin
from segkit.metrics.built_in import TUNABLE
from segkit.metrics.texts import ScoredTexts
from segkit.segmentation.registry import PluginFiles, load_registry, plugin_list
from segkit.settings import takes, validated
from segkit.storage.text_output import check_output, write_lines
from segkit.text.language import language_of
from segkit.text.paths import (
    FilePath,
    check_own_file,
)
from segkit.text.reader import Source, read_lines
from segkit_decoder.sentences import Doubles

MAX_VIEWS = 20
_LOG = logging.getLogger("segkit")


@takes(CombinationSettings)
def combine(
    systems: SystemTexts,
    output: FilePath | None = None,
    *,
    lang: str | None = None,
    source: Source | None = None,
    samples: int | None = None,
    n_best: bool = False,
    trust: str | None = None,
    dev: FilePath | SystemTexts | None = None,
    dev_ref: Sequence[Source] = (),
    weights: FilePath | None = None,
    save_weights: FilePath | None = None,
    lm_text: Source | None = None,
    view: FilePath | None = None,
    view_lines: Sequence[int] = (),
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
    **choices: Any,
) -> list[str]:
    """The combined lines, which are also written to the file `output` if that is given.

    `dev` is a folder with the same systems' outputs for a tuning set, under the same names, or is
    given as `systems` is. `view` is a page to write, with the networks of `view_lines`, from 1.
    With `samples`, each system has so many lines for a sentence, and with `n_best` an n-best list.
    `trust` names the system to believe most, where there is no tuning set.
    """
    sources = named_systems(systems)
    code, lang = lang, language_of(next(iter(sources.values())), lang)
    settings = validated(CombinationSettings, choices)
    check_options(dev, dev_ref, weights, save_weights, lm_text)
    check_output(output, [*sources.values(), *dev_ref, source, weights, lm_text])
    plugins = plugin_list(plugins)
    guide = _guide(settings, plugins, lang, source is not None)
    trust = next((name for name, own in sources.items() if str(own) == trust), trust)
    _check_favourite(trust, sources, dev is not None or weights is not None)
    read = partial(read_systems, lang=code, encoding=encoding, samples=samples, n_best=n_best)
    given = read(sources, (), source=source)
    text = None if lm_text is None else read_lines(lm_text, encoding)
    text_model = TextModel.learn(text) if text else None
    shown = _lines_to_view(view, view_lines, len(given.as_written))
    if weights is not None:
        chosen = CombinationWeights.load(weights)
        check_weights_fit(chosen, weights, sources, settings, lang, bool(text), given.n_best)
        guide = guide or _guide(chosen.settings, plugins, lang, source is not None)
    elif dev is not None:
        tuning = read(dev_sources(dev, sources), dev_ref)
        chosen = tune_combination(
            tuning.outputs,
            tuning.references,
            settings,
            n_best=tuning.n_best,
            text_model=text_model,
            seed=seed,
            threads=threads,
        )
    else:
        chosen = default_weights(given.outputs, settings, given.n_best, trust)
    _LOG.info(chosen.summary())
    if save_weights is not None:
        chosen.model_copy(update={"lang": lang or chosen.lang}).save(save_weights)
    combined = apply_combination(
        given.outputs,
        chosen,
        n_best=given.n_best,
        text_model=text_model,
        source=given.source,
        guide=guide,
        views=shown,
        threads=threads,
    )
    if view is not None:
        _write_view(view, combined)
    pairs = zip(combined.lines, given.as_written, strict=True)
    lines = [own.get(line, line) for line, own in pairs]
    if output is not None:
        write_lines(output, lines)
    return lines


def _guide(
    settings: CombinationSettings, plugins: PluginFiles, lang: str | None, has_source: bool
) -> Guide | None:
    if settings.guide is None:
        return None
    metrics = load_registry(plugins).metrics()
    if settings.guide not in metrics:
        raise SegkitError(
            f"metric cannot be {settings.guide!r}: use {', '.join(TUNABLE)}, several of them "
            "joined by +, or the name of a metric whose file you give with --plugin."
        )
    if metrics[settings.guide].needs_source and not has_source:
        raise SegkitError(f"The metric {settings.guide} needs the source. Name it with --source.")
    metric = metrics[settings.guide]

    def scores(outputs: Sequence[str], references: Sequence[str], source: Sequence[str]) -> Doubles:
        counted = count_by_plugin(metric, ScoredTexts([outputs], [references], lang, source=source))
        return counted.style.sign * counted.score(counted.statistics[0])

    return scores


def _check_favourite(name: str | None, sources: Mapping[str, Source], is_tuned: bool) -> None:
    if name is not None and is_tuned:
        raise SegkitError("Tuned weights say how far to trust each system. Leave out --trust.")
    if name is not None and name not in sources:
        raise SegkitError(f"--trust {name}: the systems are called {', '.join(sources)}.")


def _lines_to_view(view: FilePath | None, lines: Sequence[int], size: int) -> list[int]:
    if view is None and lines:
        raise SegkitError("--view-line needs a page to write to. Add --view FILE.")
    if view is not None:
        check_own_file(view, b'content="segkit networks"', "view of networks")
    for line in lines:
        if not 1 <= line <= size:
            raise SegkitError(f"--view-line {line}: the files have the lines 1 to {size}.")
    return [] if view is None else [line - 1 for line in lines] or list(range(MAX_VIEWS))


def _write_view(path: FilePath, combined: Combined) -> None:
    from segkit.report.page import write_networks

    if combined.views:
        write_networks(combined.views, combined.lines, path)
    else:
        _LOG.warning(f"{path} is not written: none of these lines went through a network.")
