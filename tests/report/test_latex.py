"""The LaTeX table compiles, and prints the names as they were given, where TeX is installed."""

import re
import shutil
import subprocess

import pytest

from segkit.evaluation.scoring import compare
from segkit.report.tables import latex

REFERENCE = ["the old town has many narrow streets"] * 20
AWKWARD = [
    "[first]",
    "[2pt] second",
    "*star",
    "(round)",
    "under_score",
    "100% & more",
    "#1 $5",
    "x^2~y",
    r"back\slash\\",
    "{open",
    "<a|b>",
    "run--fast",
    '`it\'s` "so"!`',
]
FORTY = [*AWKWARD, *(f"bpe@size={1000 * number}" for number in range(40 - len(AWKWARD)))]
DOCUMENT = r"""
\documentclass{article}
\usepackage{booktabs}
%s
\tracinglostchars=3 %% A letter that the font lacks is an error.
\begin{document}
\noindent\input{table}
\end{document}
"""


def table(names):
    """The first system is the baseline, and all others are significantly worse."""
    worse = [line.replace("narrow", "wide") for line in REFERENCE]
    runs = {name: [worse, worse] for name in names}
    runs[names[0]] = [REFERENCE, REFERENCE]
    comparison = compare(runs, [REFERENCE], "en", metrics=["bleu", "ter"], test="sign")
    return latex(comparison, {"unknown_rate": {names[0]: 1.5}})


def require(program, *files):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    for file in files:
        if subprocess.run(["kpsewhich", file], capture_output=True).returncode:
            pytest.skip(f"TeX has no {file}")


def compiled(folder, engine, text, preamble=""):
    require(engine, "booktabs.sty")
    (folder / "table.tex").write_text(text, "utf-8")
    (folder / "paper.tex").write_text(DOCUMENT % preamble, "utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert r"Overfull \vbox" not in run.stdout
    return folder / "paper.pdf"


def test_forty_awkward_names_compile_with_booktabs_alone(tmp_path):
    text = table(FORTY)
    assert r"\dagger" in text and r"\textbf" in text
    assert compiled(tmp_path, "pdflatex", text).exists()


def test_a_line_break_in_a_name_does_not_end_the_comment(tmp_path):
    assert compiled(tmp_path, "pdflatex", table(["one\n\nunder_score", "other"])).exists()


def test_names_in_any_script_are_printed_as_given(tmp_path):
    require("lualatex", "luaotfload-main.lua", "fontspec.sty")
    require("pdftotext")
    require("fc-list")
    if not subprocess.run(["fc-list", "DejaVu Sans"], capture_output=True).stdout:
        pytest.skip("the font DejaVu Sans is not installed")
    names = [*AWKWARD, "riječ-đak", "kök_ığ", "корень", "ρίζα", "ძირი"]
    text = table([*names, "جذر"])
    assert "need LuaLaTeX or XeLaTeX" in text
    pdf = compiled(tmp_path, "lualatex", text, r"\usepackage{fontspec}\setmainfont{DejaVu Sans}")
    printed = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    for name in names:
        assert re.search(rf"^ *{re.escape(name)} ", printed, re.MULTILINE), printed
