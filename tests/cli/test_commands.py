"""The commands as a whole: their help and their shared options."""

import inspect
import re
import subprocess
import sys

import pytest
import typer.main

import segkit
from segkit.cli import build_app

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
    code = "import sys, segkit.cli; segkit.cli.build_app(['--help']); print(*sys.modules)"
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


ONLY_FOR_PRINTING = {"as_json", "form", "lines"}
IN_PYTHON = {"view_line": "view_lines", "settings": "options", "output_format": "format"}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_function_with_its_options_and_defaults(name):
    function = segkit.run if name == "demo" else getattr(segkit, name.replace(" ", "_"))
    keywords = inspect.signature(function).parameters
    for option in COMMANDS[name].params:
        if option.opts[0].startswith("-") and option.name not in ONLY_FOR_PRINTING:
            own = keywords.get(option.name) or keywords[IN_PYTHON[option.name]]
            if isinstance(own.default, int | float | str):
                assert own.default == option.default, option.name


def test_a_command_without_kernels_loads_no_arrays():
    code = "import sys, atexit, segkit.cli; atexit.register(lambda: print(*sys.modules)); "
    code += "segkit.cli.main(['segment', 'tok'])"
    loaded = subprocess.check_output([sys.executable, "-c", code], input="a b", text=True).split()
    assert loaded[:2] == ["a", "b"]
    assert not {"numpy", "segkit.cli.train"} & set(loaded)


def parse(arguments):
    name = max((n for n in COMMANDS if n.split() == arguments[: len(n.split())]), default=None)
    assert name, f"no such command: {arguments}"
    return COMMANDS[name].make_context(name, arguments[len(name.split()) :]).params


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
