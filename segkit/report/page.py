"""The report and the view of networks, each as one HTML file that needs nothing else."""

import os
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import jinja2

from segkit.evaluation.verdict import format_p, method
from segkit.report import plots, tables
from segkit.report.agreement import agreement
from segkit.report.content import Report
from segkit.report.names import breakable, marked_verdict
from segkit.report.sentences import differing_sentences
from segkit.segmentation.marks import split_marks
from segkit.storage.drafts import new_file
from segkit.text.paths import check_own_page
from segkit.text.protected import OWN_PLUS
from segkit.text.scripts import direction

_PACKAGES = ("segkit-mt", "numpy", "numba", "sacrebleu", "scikit-learn", "sklearn-crfsuite")


def write_page(report: Report, path: str | os.PathLike[str]) -> None:
    check_own_page(path)
    versions = {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
    page = _environment().get_template("page.html").render(report=report, versions=versions)
    with new_file(path) as draft:
        draft.write_text(page, "utf-8", newline="\n")


def write_networks(
    views: Sequence[Mapping[str, Any]], lines: Sequence[str], path: str | os.PathLike[str]
) -> None:
    """The direction of writing is that of all the combined `lines`."""
    template = _environment().get_template("networks.html")
    with new_file(path) as draft:
        draft.write_text(template.render(views=views, writing=direction(lines)), "utf-8")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("segkit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        breakable=breakable,
        p=format_p,
        score=lambda score, style: style.format(score),
        commas="{:,}".format,
        token=_token,
    )
    environment.globals.update(
        agreement=agreement,
        differing_sentences=differing_sentences,
        direction=direction,
        flattened=_flattened,
        method=method,
        plots=plots,
        stages_by_kind=_stages_by_kind,
        tables=tables,
        verdict=marked_verdict,
    )
    return environment


def _token(token: str) -> tuple[bool, str]:
    """Whether a token attaches to another, and its text."""
    return split_marks(token)[1] != token, token.replace(OWN_PLUS, "+")


def _flattened(settings: Mapping[Any, Any], prefix: str = "") -> dict[str, str]:
    """Nested settings as text, under dotted keys."""
    flat: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat |= _flattened(value, f"{prefix}{key}.")
        elif value not in (None, []):
            values = value if isinstance(value, list | tuple) else [value]
            texts = (f"{one:.6g}" if isinstance(one, float) else str(one) for one in values)
            flat[f"{prefix}{key}"] = ", ".join(texts)
    return flat


def _stages_by_kind(seconds: Mapping[str, float]) -> dict[str, dict[str, float]]:
    kinds: dict[str, dict[str, float]] = {}
    for stage, time in seconds.items():
        kinds.setdefault(stage.partition(" ")[0], {})[stage] = time
    return kinds
