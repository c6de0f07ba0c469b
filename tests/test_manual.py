"""The manual: its links and its command lines."""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from segkit.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


TOP = typer.main.get_command(build_app())


def leaves(command, path=()):
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*path, name))


COMMANDS = dict(leaves(TOP))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_row_in_the_reference(name):
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert re.search(rf"^\| `{name}\b", reference, re.MULTILINE)


def command_lines(page):
    """The arguments of each `segkit` call in the page's shell blocks, fenced or indented."""
    fence = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
    text = page.read_text("utf-8")
    blocks = [code for kind, code in fence.findall(text) if kind not in ("python", "toml")]
    blocks += re.findall(r"^    .*", fence.sub("", text), re.MULTILINE)
    for line in "\n".join(blocks).replace("\\\n", " ").splitlines():
        if re.search(r"(?:^|[\s/])segkit ", line):
            lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            calls = "\n".join(lexer) + "\n|"
            for call in re.findall(r"(?:^|/)segkit\n(.*?)\n[|<>;&]", calls, re.MULTILINE | re.S):
                yield call.split("\n")


def parse(arguments):
    name = max((n for n in COMMANDS if n.split() == arguments[: len(n.split())]), default=None)
    assert name, f"no such command: {arguments}"
    return COMMANDS[name].make_context(name, arguments[len(name.split()) :]).params


CALLS = [(page.name, " ".join(call), call) for page in PAGES for call in command_lines(page)]


def test_the_manual_has_command_lines():
    assert len(CALLS) > 50


@pytest.mark.parametrize("call", [pytest.param(c, id=f"{page}: {s}") for page, s, c in CALLS])
def test_a_command_line_of_the_manual_parses(call):
    assert parse(call)
