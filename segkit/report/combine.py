"""`segkit combine` as a function. It lives here because it can write the view of networks."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from segkit.combining.consensus import (
    apply_combination,
    default_weights,
    tune_combination,
)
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
from segkit.combining.weights import CombinationWeights
from segkit.errors import SegkitError
from segkit.settings import takes, validated
from segkit.storage.drafts import new_file
from segkit.text.language import language_of
from segkit.text.paths import (
    FilePath,
    check_own_page,
)
from segkit.text.reader import Source, read_lines

MAX_VIEWS = 20
_LOG = logging.getLogger("segkit")


@takes(CombinationSettings)
def combine(
    systems: SystemTexts,
    *,
    lang: str | None = None,
    dev: FilePath | SystemTexts | None = None,
    dev_ref: Sequence[Source] = (),
    weights: FilePath | None = None,
    save_weights: FilePath | None = None,
    lm_text: Source | None = None,
    view: FilePath | None = None,
    view_lines: Sequence[int] = (),
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
    **choices: Any,
) -> list[str]:
    """The combined lines.

    `dev` is a folder with the same systems' outputs for a tuning set, under the same names, or is
    given as `systems` is. `view` is a page to write, with the networks of `view_lines`, from 1.
    """
    sources = named_systems(systems)
    code, lang = lang, language_of(next(iter(sources.values())), lang)
    settings = validated(CombinationSettings, choices)
    check_options(dev, dev_ref, weights, save_weights, lm_text)
    outputs = read_systems(sources, (), code, encoding)[0]
    text = None if lm_text is None else read_lines(lm_text, encoding)
    text_model = TextModel.learn(text) if text else None
    shown = _lines_to_view(view, view_lines, len(next(iter(outputs.values()))))
    if weights is not None:
        chosen = CombinationWeights.load(weights)
        check_weights_fit(chosen, weights, sources, settings, lang, bool(text))
    elif dev is not None:
        tuning, references = read_systems(dev_sources(dev, sources), dev_ref, code, encoding)
        chosen = tune_combination(
            tuning, references, settings, text_model=text_model, seed=seed, threads=threads
        )
    else:
        chosen = default_weights(outputs, settings, {})
    _LOG.info(chosen.summary())
    if save_weights is not None:
        chosen.model_copy(update={"lang": lang or chosen.lang}).save(save_weights)
    combined = apply_combination(
        outputs, chosen, text_model=text_model, views=shown, threads=threads
    )
    if view is not None:
        _write_view(view, combined.views)
    return combined.lines


def _lines_to_view(view: FilePath | None, lines: Sequence[int], size: int) -> list[int]:
    if view is None and lines:
        raise SegkitError("--view-line needs a page to write to. Add --view FILE.")
    if view is not None:
        check_own_page(view, "page")
    for line in lines:
        if not 1 <= line <= size:
            raise SegkitError(f"--view-line {line}: the files have the lines 1 to {size}.")
    return [] if view is None else [line - 1 for line in lines] or list(range(MAX_VIEWS))


def _write_view(path: FilePath, views: Sequence[Mapping[str, object]]) -> None:
    from segkit.report.networks import render_page

    if not views:
        _LOG.warning(f"{path} is not written: none of these lines went through a network.")
        return
    with new_file(path) as draft:
        draft.write_text(render_page(views), "utf-8")
