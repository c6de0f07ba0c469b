"""The manual's links resolve, and its reference is the one that the code gives."""

import re
import runpy
from pathlib import Path

import pytest

import segkit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = ROOT / "docs/reference.md"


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


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs/make_reference.py"))
    written = REFERENCE.read_text("utf-8").splitlines()
    assert written == script["reference"]().splitlines(), "Run `make reference`."


def test_every_row_of_the_reference_has_a_description():
    assert not re.findall(r"(?m)^.*\| +\|$", prose(REFERENCE))


def test_every_public_name_is_named():
    pages = REFERENCE, "docs/python.md", "docs/plugins.md"
    named = set().union(*map(quoted_words, pages))
    assert {*segkit.__all__, *segkit.toolkit.__all__} <= named


def test_the_pages_name_only_options_that_exist():
    option = re.compile(r"`(?:segkit [\w ]+ )?(--[a-z][a-z-]*)")
    of_other_programs = {"--help", "--nthreads", "--memory-limit"}
    known = {*option.findall(prose(REFERENCE)), *of_other_programs}
    guides = [page for page in PAGES if page.name != "figures.md"]
    assert {name for page in guides for name in option.findall(prose(page))} <= known
