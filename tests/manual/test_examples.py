"""The manual's examples work as written.

A page's blocks run in order, in a folder that `conftest.py` stocks with the files they name.

- `sh` and `console`: each command must succeed, and print what a `console` block shows. A last
  line of `...` stands for the rest, and decimals may be 5% off, since tuning varies by machine.
- `python` is run, and `pycon` is a doctest. The blocks of a page share their names.
- `toml` must be an experiment file, a part of one, or a rules file.
- A block whose paragraph says "Save this as `FILE`" is also written to that file.
"""

import ast
import csv
import doctest
import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main

from segkit.cli import build_app
from segkit.experiment.config import Experiment
from segkit_tagging.rules import Rules

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]

# What is parsed and not run: the measurements, and any command or Python block that needs an
# installation, an outside program, a cluster or the real corpora.
MEASUREMENTS = "figures.md"
NEEDS_MORE = re.compile(r"^(make|pip|dask) |\.venv/|\b(java|moses2)\b|scheduler|SEGKIT_DATA")

BLOCK = re.compile(r"(?P<intro>(?:^.+\n)*)\n^```(?P<kind>\w*)\n(?P<code>(?s:.*?))^```$", re.M)
DECIMAL = re.compile(r"\d+\.\d+")


def commands(kind, code):
    """Each command of a shell block, with the lines that it is shown to print."""
    code = re.sub(r"\\\n|(?<=\|)\n", " ", code)
    if kind == "sh":
        return [(line, []) for line in code.splitlines() if line.strip()]
    entries = [entry.splitlines() for entry in re.split(r"(?m)^\$ ", code)[1:]]
    return [(line, shown) for line, *shown in entries]


def pipeline(line):
    """The words of each program in a command."""
    programs = [[]]
    for word in shlex.split(line, comments=True):
        if word == "|":
            programs.append([])
        else:
            programs[-1].append(word)
    return programs


def without_redirection(words):
    return (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)


def parse_command(line):
    for words in pipeline(line):
        program, *arguments = without_redirection(words)[0]
        if Path(program).name == "segkit":
            command = typer.main.get_command(build_app())
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            assert command.make_context(program, arguments).params, line


def expand(word):
    return sorted(map(str, Path().glob(word))) if "*" in word else [word]


def run_command(line, cli):
    """A shell just large enough for the manual: pipes, `>`, `*`, echo and segkit."""
    text = ""
    for words in pipeline(line):
        (program, *arguments), file = without_redirection(words)
        if program == "echo":
            text = " ".join(arguments) + "\n"
        else:
            assert program == "segkit", f"{program} is not in NEEDS_MORE"
            code, text, errors = cli(*(a for word in arguments for a in expand(word)), stdin=text)
            assert code == 0, f"{line}\n{errors}"
        if file:
            assert text, line
            Path(file).write_text(text, "utf-8")
            text = ""
    return text


def check_output(printed, shown):
    lines = printed.strip().splitlines()
    if shown[-1] == "...":
        shown = shown[:-1]
        lines = lines[: len(shown)]
    words = [[DECIMAL.sub("0.0", line).split() for line in side] for side in (lines, shown)]
    assert words[0] == words[1]
    numbers = [list(map(float, DECIMAL.findall("\n".join(side)))) for side in (lines, shown)]
    assert numbers[0] == pytest.approx(numbers[1], rel=0.05)


def check_doctest(code, names):
    test = doctest.DocTestParser().get_doctest(code, names, "the manual", None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(test, clear_globs=False)
    names.update(test.globs)
    assert tried and not failed


def check_experiment(code):
    content = tomllib.loads(code)
    if "suffixes" in content:
        Rules.model_validate(content)
        return
    if "source" not in content:
        systems = {"crf": {"segmenter": "crf"}} | content.get("systems", {})
        content |= {"source": "ar", "target": "en", "systems": systems}
    Experiment.model_validate(content)


def fill_in_sheets():
    """What the reader's raters do between `judge sheets` and `judge results`."""
    for sheet in Path().glob("study/sheets/*.csv"):
        rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
        grades = [f"{row['id']},4,3\n" for row in rows]
        sheet.write_text("".join(["id,fluency,adequacy\n", *grades]), "utf-8")


def blocks(page):
    return list(BLOCK.finditer(page.read_text("utf-8")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_is_overlooked(page):
    rest = BLOCK.sub("", page.read_text("utf-8"))
    assert "```" not in rest
    kinds = {block["kind"] for block in blocks(page)}
    assert kinds <= {"sh", "console", "python", "pycon", "toml", "json"}
    indented = re.findall(r"(?m)^    (\S.*)", rest)
    assert not indented or page.name == MEASUREMENTS
    for line in indented:
        parse_command(line)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_of_a_page_work(page, cli, readers_folder, monkeypatch):
    names = {"__name__": "__main__"}
    for block in blocks(page):
        kind, code = block["kind"], block["code"]
        if saved := re.search(r"Save this as `(.+?)`", block["intro"]):
            Path(saved[1]).write_text(code, "utf-8")
        if kind in ("sh", "console"):
            for line, shown in commands(kind, code):
                if page.name == MEASUREMENTS or NEEDS_MORE.search(line):
                    parse_command(line)
                    continue
                printed = run_command(line, cli)
                if shown:
                    check_output(printed, shown)
            fill_in_sheets()
        elif kind == "python" and NEEDS_MORE.search(code):
            ast.parse(code)
        elif kind == "python":
            with monkeypatch.context() as patch:
                patch.syspath_prepend(readers_folder)
                exec(compile(code, page.name, "exec"), names)
        elif kind == "pycon":
            check_doctest(code, names)
        elif kind == "toml":
            check_experiment(code)
    for file in readers_folder.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.mark.parametrize(
    "shown", [["tok 31.5"], ["crf 31.5", "..."], ["tok 35.0", "..."], ["tok 31.5", "a", "b"]]
)
def test_a_wrong_output_is_noticed(shown):
    check_output("tok  31.6\na\n", ["tok 31.5", "..."])
    with pytest.raises(AssertionError):
        check_output("tok  31.6\na\n", shown)
