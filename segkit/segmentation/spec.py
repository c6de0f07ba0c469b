"""From the way users name a segmenter, a fitted folder or a chain, to the runner of each link."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic

from segkit.errors import SegkitError
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.registry import NAME, Registry
from segkit.segmentation.runner import CommonFields, Runner, option_fields
from segkit.settings import Settings
from segkit.storage import formats
from segkit.storage.folders import MANIFEST, open_folder
from segkit.text.language import is_same_language

_LinkSpec = str | os.PathLike[str] | Mapping[str, Any]
"""A plugin's name, a folder that `fit` wrote, or either as `{"name": ..., "options": {...}}`."""
Spec = _LinkSpec | Sequence[_LinkSpec] | type[Segmenter]

CHAIN_SIGN, LATTICE_SIGN = "+", ","
"""They join names, as in `tok,crf+bpe`."""

_IMPORTED, _HUB = "tokenizer", "hf:"
"""The plugin that reads a tokenizer's file, and what starts a name on the Hugging Face Hub."""

_MODELS_SEGMENTER, _LATTICES_SEGMENTER = "source-1", "source-2"
"""A translation model stands for its source's segmenter, if it has only one."""
_log = logging.getLogger("segkit")


class Link(Settings):
    """One segmenter of a chain. A bare name is short for the table."""

    name: str
    """Of a plugin, or of a folder that `fit` wrote."""
    options: dict[str, Any] = pydantic.Field(default={})

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class _Resolved(pydantic.BaseModel):
    """A link whose plugin is known. A saved folder's manifest lists the first three fields."""

    name: str
    options: dict[str, Any] = {}
    source: str = ""
    given: dict[str, Any] = {}
    lang: str | None = None
    letters: str | None = None
    folder: Path | None = None


def lattice_members(spec: Spec) -> list[Spec]:
    """The segmenters or chains that commas part in a name."""
    if isinstance(spec, str) and not Path(spec).exists():
        return [member.strip() for member in spec.split(LATTICE_SIGN) if member.strip()] or [spec]
    return [spec]


def build_runners(
    registry: Registry,
    spec: _LinkSpec | Sequence[_LinkSpec],
    options: Mapping[str, Any],
    common: CommonFields,
) -> tuple[list[Runner], str | None]:
    """Also the signs that count as letters, if an option or a fitted folder says which."""
    links = [spec] if isinstance(spec, str | os.PathLike | Mapping) else spec
    plans = [plan for link in links for plan in _resolve(registry, link, common.base_folder)]
    if not plans:
        raise SegkitError("The chain of segmenters is empty. Name at least one, such as tok.")
    _share_options(registry, plans, options)
    fitted_for = next((plan.lang for plan in plans if plan.lang), None)
    is_the_same = fitted_for and common.lang and is_same_language(fitted_for, common.lang)
    lang = fitted_for if is_the_same or not common.lang else common.lang
    letters = next((plan.letters for plan in plans if plan.letters is not None), None)
    return [_runner(registry, plan, common._replace(lang=lang)) for plan in plans], letters


def _resolve(registry: Registry, link: _LinkSpec, root: Path) -> list[_Resolved]:
    if isinstance(link, Mapping):
        try:
            parsed = Link.model_validate(
                {**link, "options": link.get("options") or {}, "name": str(link["name"])}
            )
        except (KeyError, pydantic.ValidationError) as error:
            raise SegkitError(
                f"A link of a chain has a name and options, but one is {link}."
            ) from error
        plans = _resolve(registry, link["name"], root)
        _share_options(registry, plans, parsed.options)
        return plans
    folder = root / link
    if isinstance(link, str) and link in registry.entries:
        if (folder / MANIFEST).is_file():
            _log.warning(f"Using the plugin {link}. For the folder of that name, write ./{link}")
        return [_Resolved(name=link)]
    if isinstance(link, str) and CHAIN_SIGN in link.strip(CHAIN_SIGN) and not folder.exists():
        parts = filter(None, link.split(CHAIN_SIGN))
        return [plan for part in parts for plan in _resolve(registry, part, root)]
    if LATTICE_SIGN in str(link) and not folder.exists():
        raise SegkitError(
            f"{link} names a lattice, which only the source side of a system can be. "
            f"For a chain, join the names with {CHAIN_SIGN}."
        )
    if folder.suffix == ".py" and folder.is_file():
        raise SegkitError(
            f"{link} is a plugin's file. Give the segmenter's name here, and add --plugin {link}."
        )
    if str(link).startswith(_HUB):
        return [_Resolved(name=_IMPORTED, given={"hub": str(link).removeprefix(_HUB)})]
    if folder.is_file():
        return [_Resolved(name=_IMPORTED, given={"file": os.fspath(link)})]
    if (folder / "pyproject.toml").is_file():
        raise SegkitError(
            f"{link} is a package. Run `pip install -e {link}`, and name its segmenter."
        )
    if isinstance(link, str) and NAME.fullmatch(link) and not folder.is_dir():
        return [_Resolved(name=link)]
    if (folder / _MODELS_SEGMENTER).is_dir() and not (folder / _LATTICES_SEGMENTER).exists():
        folder /= _MODELS_SEGMENTER
    manifest = open_folder(folder, formats.SEGMENTER)
    try:
        return [
            _Resolved(
                **saved,
                given={},
                lang=manifest["lang"],
                letters=manifest.get("letters"),
                folder=folder / str(number),
            )
            for number, saved in enumerate(manifest["steps"], 1)
        ]
    except (KeyError, TypeError, pydantic.ValidationError) as error:
        raise SegkitError(f"{folder / MANIFEST} is damaged. Copy or make it again.") from error


def _share_options(registry: Registry, plans: list[_Resolved], options: Mapping[str, Any]) -> None:
    """Give each option to the links that have it, or else to the first, which will refuse it."""
    for key, value in options.items():
        takers = [
            plan for plan in plans if key in option_fields(registry.find(plan.name).segmenter)
        ]
        if key == "letters" and not takers:
            plans[0].letters = _checked_letters(value)
            continue
        for plan in takers or plans[:1]:
            plan.given[key] = value


def _checked_letters(letters: object) -> str:
    if not isinstance(letters, str) or any(sign.isalnum() or sign.isspace() for sign in letters):
        raise SegkitError(
            f"letters cannot be {letters!r}. Write the signs that belong to words side by side, "
            'as in letters="\':".'
        )
    return letters


def _runner(registry: Registry, plan: _Resolved, common: CommonFields) -> Runner:
    segmenter = registry.find(plan.name).segmenter
    if plan.folder and plan.lang and not is_same_language(plan.lang, common.lang or plan.lang):
        raise SegkitError(
            f"{plan.folder.parent} was fitted for {plan.lang!r}, but the text's language is "
            f"{common.lang!r}. Fit it again, or set the language."
        )
    for key in segmenter.program_options:
        if plan.options.get(key) and key not in plan.given:
            raise SegkitError(
                f"The saved segmenter {plan.name!r} runs {plan.options[key]!r}, and segkit runs "
                f"only what you name yourself. If you trust it, pass it with --set {key}=..."
            )
    runner = Runner(registry, plan.name, plan.options | plan.given, common, plan.folder)
    for key in segmenter.fit_options:
        if key in plan.options and plan.options[key] != runner.options()[key]:
            raise SegkitError(
                f"This {plan.name!r} was fitted with {key}={plan.options[key]}. To change that, "
                "fit it again."
            )
    for key in plan.given:
        if isinstance(path := getattr(runner.segmenter, key), Path):
            setattr(runner.segmenter, key, common.base_folder / path)
    if plan.folder and runner.entry.from_file and plan.source != runner.source_hash():
        _log.warning(f"{runner.entry.origin} has changed since {plan.folder.parent} was made.")
    return runner
