"""The manual's links resolve, and its references name what the code has."""

import inspect
import re
from pathlib import Path

import pytest
import typer.main

import segkit
from segkit.cli import build_app
from segkit.experiment import config, data_config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLIC = re.findall(r" as (\w+)", (ROOT / "segkit/__init__.pyi").read_text("utf-8"))
SHARED_KEYWORDS = {
    "lang",
    "encoding",
    "plugins",
    "options",
    "settings",
    "tokenized",
    "seed",
    "threads",
}


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", (ROOT / page).read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page)))


def quoted_words(page):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", prose(page)))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) <= {ROOT / link for link in links("README.md")}


def test_every_command_has_a_row():
    commands = {
        f"{name} {below}".strip()
        for name, command in typer.main.get_command(build_app()).commands.items()
        for below in getattr(command, "commands", [""])
    }
    rows = re.findall(r"(?m)^\| `([a-z]+(?: [a-z]+)?)", prose("docs/commands.md"))
    assert set(rows) - {"segkit"} == commands


@pytest.mark.parametrize(
    "table",
    [
        config.Experiment,
        config.System,
        config.Combination,
        config.Tuning,
        data_config.Data,
        data_config.FurtherCorpus,
    ],
)
def test_every_key_of_an_experiment_is_named(table):
    assert set(table.model_fields) <= quoted_words("docs/experiments.md")


def test_every_public_name_is_named():
    assert {*PUBLIC, *segkit.toolkit.__all__} <= quoted_words("docs/python.md")


@pytest.mark.parametrize("name", [n for n in PUBLIC if inspect.isfunction(getattr(segkit, n))])
def test_a_function_is_shown_with_its_parameters(name):
    shown = re.search(rf"(?m)^\| `{name}\((.*?)\)` \|", prose("docs/python.md"))
    own = set(inspect.signature(getattr(segkit, name)).parameters)
    assert own - SHARED_KEYWORDS <= set(re.findall(r"\w+", shown[1])) <= own
