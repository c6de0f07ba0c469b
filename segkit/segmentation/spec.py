"""From the way users name a segmenter, a fitted folder or a chain, to the steps that run."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic

from segkit.errors import SegkitError
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.registry import NAME, Registry
from segkit.segmentation.step import Setting, Step, option_fields
from segkit.storage import formats
from segkit.storage.folders import MANIFEST, open_folder
from segkit.text.language import is_same_language

Link = str | os.PathLike[str] | Mapping[str, Any]
"""A plugin's name, a folder that `fit` wrote, or either as `{"name": ..., "options": {...}}`."""
Spec = Link | Sequence[Link] | type[Segmenter]

_log = logging.getLogger("segkit")


class _Plan(pydantic.BaseModel):
    """A step before it is built. A saved folder's manifest lists the first three fields."""

    name: str
    options: dict[str, Any] = {}
    source: str = ""
    given: dict[str, Any] = {}
    lang: str | None = None
    folder: Path | None = None


def build_steps(
    registry: Registry, spec: Link | Sequence[Link], options: Mapping[str, Any], setting: Setting
) -> list[Step]:
    links = [spec] if isinstance(spec, str | os.PathLike | Mapping) else spec
    plans = [plan for link in links for plan in _plans(registry, link, setting.base_folder)]
    if not plans:
        raise SegkitError("The chain of segmenters is empty. Name at least one, such as tok.")
    _share_options(registry, plans, options)
    fitted_for = next((plan.lang for plan in plans if plan.lang), None)
    is_the_same = fitted_for and setting.lang and is_same_language(fitted_for, setting.lang)
    lang = fitted_for if is_the_same or not setting.lang else setting.lang
    return [_step(registry, plan, setting._replace(lang=lang)) for plan in plans]


def _plans(registry: Registry, link: Link, root: Path) -> list[_Plan]:
    if isinstance(link, Mapping):
        if "name" not in link or set(link) - {"name", "options"}:
            raise SegkitError(f"A link of a chain has a name and options, but one is {link}.")
        plans = _plans(registry, link["name"], root)
        _share_options(registry, plans, link.get("options") or {})
        return plans
    folder = root / link
    if isinstance(link, str) and link in registry.entries:
        if (folder / MANIFEST).is_file():
            _log.warning(f"Using the plugin {link}. For the folder of that name, write ./{link}")
        return [_Plan(name=link)]
    if folder.suffix == ".py" and folder.is_file():
        raise SegkitError(
            f"{link} is a plugin's file. Give the segmenter's name here, and add --plugin {link}."
        )
    if folder.is_file():
        raise SegkitError(f"{link} is a file, where a segmenter's name or folder must come first.")
    if (folder / "pyproject.toml").is_file():
        raise SegkitError(
            f"{link} is a package. Run `pip install -e {link}`, and name its segmenter."
        )
    if isinstance(link, str) and NAME.fullmatch(link) and not folder.is_dir():
        return [_Plan(name=link)]
    manifest = open_folder(folder, formats.SEGMENTER)
    try:
        return [
            _Plan(**saved, given={}, lang=manifest["lang"], folder=folder / str(number))
            for number, saved in enumerate(manifest["steps"], 1)
        ]
    except (KeyError, TypeError, pydantic.ValidationError) as error:
        raise SegkitError(f"{folder / MANIFEST} is damaged. Copy or make it again.") from error


def _share_options(registry: Registry, plans: list[_Plan], options: Mapping[str, Any]) -> None:
    """Give each option to the steps that have it, or else to the first, which will refuse it."""
    for key, value in options.items():
        takers = [
            plan for plan in plans if key in option_fields(registry.find(plan.name).segmenter)
        ]
        for plan in takers or plans[:1]:
            plan.given[key] = value


def _step(registry: Registry, plan: _Plan, setting: Setting) -> Step:
    segmenter = registry.find(plan.name).segmenter
    if plan.folder and plan.lang and not is_same_language(plan.lang, setting.lang or plan.lang):
        raise SegkitError(
            f"{plan.folder.parent} was fitted for {plan.lang!r}, but the text's language is "
            f"{setting.lang!r}. Fit it again, or set the language."
        )
    for key in segmenter.program_options:
        if key in plan.options and key not in plan.given:
            raise SegkitError(
                f"The saved segmenter {plan.name!r} runs {plan.options[key]!r}, and segkit runs "
                f"only what you name yourself. If you trust it, pass it with --set {key}=..."
            )
    step = Step(registry, plan.name, plan.options | plan.given, setting, plan.folder)
    for key in segmenter.fit_options:
        if key in plan.options and plan.options[key] != step.options()[key]:
            raise SegkitError(
                f"This {plan.name!r} was fitted with {key}={plan.options[key]}. To change that, "
                "fit it again."
            )
    for key in plan.given:
        if isinstance(path := getattr(step.segmenter, key), Path):
            setattr(step.segmenter, key, setting.base_folder / path)
    if plan.folder and step.entry.from_file and plan.source != step.source_hash():
        _log.warning(f"{step.entry.origin} has changed since {plan.folder.parent} was made.")
    return step
