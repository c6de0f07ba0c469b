"""The commands as a whole: their help, their shared options, and the manual's command lines."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import segkit
from segkit.cli import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TOP = typer.main.get_command(build_app())


def leaves(command, path=()):
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*path, name))


COMMANDS = dict(leaves(TOP))


def test_help_lists_every_command_in_full(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    listed = re.findall(r"^  (\w+) .*\w\.$", cli("--help").out, re.MULTILINE)
    assert set(listed) >= set(TOP.commands)
    for group in {name.split()[0] for name in COMMANDS if " " in name}:
        assert "..." not in cli(group, "--help").out.partition("Commands:")[2]


def test_help_imports_nothing_heavy():
    code = "import sys, segkit.cli; segkit.cli.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pydantic", "sklearn", "dask"} & set(loaded)


@pytest.mark.parametrize(
    "flag", ["--encoding", "--plugin", "--set", "--seed", "--threads", "--tokenized"]
)
def test_a_shared_option_is_the_same_everywhere(flag):
    forms = {
        (option.name, option.metavar, option.multiple, option.is_flag)
        for command in COMMANDS.values()
        for option in command.params
        if flag in option.opts
    }
    assert len(forms) == 1


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_function_and_a_row_in_the_reference(name):
    function = name.replace(" ", "_")
    assert function in dir(segkit)
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert re.search(rf"^\| `{name}\b.*\| `{function}` \|", reference, re.MULTILINE)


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


@pytest.mark.parametrize(
    "line",
    [
        "demo",
        "demo d --seed 1 --threads 1",
        "run f -o d --set a=b --set c=d --scheduler address",
        "segment s f --lang ar --set a=b --tokenized --json",
        "desegment f --segmenter s --lang ar",
        "fit s --lang ar --gold f --text f -o d",
        "accuracy s --gold f",
        "plugins list --plugin f",
        "plugins new name",
        "plugins check name",
        "train s t -o m --source-lang ar --target-lang en --segmenter s --target-segmenter s "
        "--model tuple --alignment f --tokenized",
        "tune m s r1 r2",
        "translate m f --beam 5 --n-best 5",
        "moses import ini -o m",
        "moses export m -o d",
        "align s t --tokenized",
        "lm train t -o f --order 3 --tokenized",
        "lm score f t",
        "combine a b --lang en --dev d --dev-ref r1 --dev-ref r2 --weights f --save-weights f",
        "score a b --ref r1 r2 --system n=a,b --lang en --tokenized --json",
        "store prune d",
    ],
)
def test_a_command_line_that_scripts_rely_on_parses(line):
    assert parse(line.split())
