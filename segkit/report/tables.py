"""Tables as text: scores for a terminal, Markdown, CSV and LaTeX, and corpus statistics."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from segkit.corpus.statistics import TextStatistics
from segkit.evaluation.comparison import ALPHA, Comparison
from segkit.evaluation.spreadsheet import to_csv
from segkit.evaluation.verdict import format_p, method, verdict

Columns = Mapping[str, Mapping[str, float]]
"""For some of COLUMNS, the values of the systems that have one."""
COLUMNS = {
    "unknown_rate": ("Unknown %", "{:.2f}"),
    "target_unknown_rate": ("Target unknown %", "{:.2f}"),
    "target_types": ("Target types", "{:.0f}"),
}
"""Each one's heading, and the form of its numbers."""

ARROWS = {1: " ↑", 0: "", -1: " ↓"}
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
} | {special: f"\\{special}" for special in "&%$#_{}"}
_FONT_ADVICE = (
    "% Some names go beyond ASCII. With pdfLaTeX, Latin letters need \\usepackage[T1]{fontenc}.\n"
    "% Other scripts need LuaLaTeX or XeLaTeX, and a font that has their letters."
)


class Cell(NamedTuple):
    text: str
    best: bool = False
    significant: bool = False


def heading(comparison: Comparison, metric: str) -> str:
    return comparison.label(metric) + ARROWS[comparison.style(metric).sign]


def score_cell(comparison: Comparison, system: str, metric: str) -> Cell:
    best = comparison.gain(system, comparison.ranking(metric)[0], metric) == 0
    return Cell(
        comparison.style(metric).format(comparison.value(system, metric)),
        best and comparison.style(metric).sign != 0 and len(comparison.systems) > 1,
        comparison.differ(system, comparison.baseline, metric),
    )


def _rows(comparison: Comparison, further: Columns, metrics: Sequence[str]) -> list[list[Cell]]:
    """The headings, then a row for each system. Spread and p are those of the first metric."""
    lead, names = metrics[0], list(comparison.systems)
    scores = [comparison.systems[name][lead] for name in names]
    spread = {
        "95%": ["±" + comparison.style(lead).format((one.high - one.low) / 2) for one in scores]
    }
    deviations = [one.tuning_deviation for one in scores]
    spread["s_opt"] = [
        "" if one is None else comparison.style(lead).format(one) for one in deviations
    ]
    if any(spread["s_opt"]):
        spread["s_sel"] = [comparison.style(lead).format(one.test_deviation) for one in scores]
    p = [comparison.pair(names[0], name).corrected[lead] for name in names[1:]]
    spread["p"] = ["", *map(format_p, p)]

    def plain(title: str, texts: Iterable[str]) -> list[Cell]:
        return [Cell(title), *map(Cell, texts)]

    first, *others = (
        [Cell(heading(comparison, metric)), *(score_cell(comparison, n, metric) for n in names)]
        for metric in metrics
    )
    columns = [plain("System", names), first, *(plain(*column) for column in spread.items())]
    columns += others
    for key, values in further.items():
        title, form = COLUMNS[key]
        columns.append(plain(title, (form.format(values[n]) if n in values else "" for n in names)))
    filled = [column for column in columns if any(cell.text for cell in column[1:])]
    return [list(row) for row in zip(*filled, strict=True)]


def _legend(comparison: Comparison) -> str:
    return f"differs from {comparison.baseline} at p ≤ {ALPHA}: {method(comparison)}."


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as plain columns, of which all but the first `left` are flush right. Nothing is cut."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column < left else space + text

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def terminal(comparison: Comparison, further: Columns | None = None, *, brief: bool = False) -> str:
    """The table and the verdict. With `brief`, only the main metrics."""
    head, *body = _rows(
        comparison, further or {}, comparison.main_metrics if brief else comparison.metrics
    )
    rows = [[f"{cell.text} " for cell in head]]
    rows += [[cell.text + ("*" if cell.significant else " ") for cell in row] for row in body]
    legend = [f"* {_legend(comparison)}"] if comparison.pairs else []
    return "\n".join([aligned(rows), *legend, "", *verdict(comparison)]) + "\n"


def markdown(comparison: Comparison, further: Columns | None = None) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)

    def written(cell: Cell) -> str:
        text = f"**{cell.text}**" if cell.best else escaped(cell.text)
        return text + "†" if cell.significant else text

    head, *body = _rows(comparison, further or {}, comparison.metrics)
    rule = [":--", *["--:"] * (len(head) - 1)]
    rows = [map(written, head), rule, *(map(written, row) for row in body)]
    legend = f"\n† {escaped(_legend(comparison))}\n" if comparison.pairs else ""
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + legend


def latex(comparison: Comparison, further: Columns | None = None) -> str:
    """A tabular for the booktabs package."""

    def written(cell: Cell) -> str:
        text = _one_line(cell.text).translate(str.maketrans(_LATEX))
        # TeX would join two hyphens into a dash.
        text = re.sub("-(?=-)", r"-\\kern0pt", text)
        text = rf"\textbf{{{text}}}" if cell.best else text
        return text + r"\rlap{$^\dagger$}" if cell.significant else text

    rows = _rows(comparison, further or {}, comparison.metrics)
    head, *body = (" & ".join(map(written, row)) + r" \\" for row in rows)
    lines = [f"% A dagger: {_one_line(_legend(comparison))}"] if comparison.pairs else []
    if not all(name.isascii() for name in comparison.systems):
        lines.append(_FONT_ADVICE)
    lines += [rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}", r"\toprule", head, r"\midrule"]
    return "\n".join([*lines, *body, r"\bottomrule", r"\end{tabular}", ""])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def comma_separated(comparison: Comparison, further: Columns | None = None) -> str:
    """A row for each system, with every figure of every metric in a column of its own."""
    details = ("low", "high", "test_deviation", "tuning_deviation", "p", "p_corrected")
    rows = []
    for name, summary in comparison.summary().items():
        figures = {metric: summary[metric] for metric in comparison.metrics}
        figures |= {key: values.get(name) for key, values in (further or {}).items()}
        for metric in comparison.metrics:
            figures |= {f"{metric}_{key}": summary[key].get(metric) for key in details}
        rows.append([name, *(value and round(value, 6) for value in figures.values())])
    return to_csv([["system", *figures], *rows])


FORMATS: dict[str, Callable[[Comparison, Columns | None], str]] = {
    "text": terminal,
    "markdown": markdown,
    "csv": comma_separated,
    "latex": latex,
}


def corpus_table(described: Iterable[tuple[str, str, TextStatistics]]) -> str:
    rows = [["File", "Segmenter", "Sentences", "Tokens", "Types", "Seen once", "Longest"]]
    rows[0] += ["Mean length", "Unknown %", "Unknown types %", "Overlap %"]
    rows[0] += ["Pieces/word", "Chars/piece", "Rényi", "Gold F1"]
    for file, segmenter, text in described:
        counts = (text.sentences, text.tokens, text.types, text.singletons, text.max_length)
        rates = (text.mean_length, text.unknown_rate, text.unknown_type_rate, text.overlap)
        ratios = (text.pieces_per_word, text.characters_per_piece, text.renyi_efficiency)
        rows.append([file, segmenter, *(f"{count:,}" for count in counts)])
        rows[-1] += ["" if one is None else f"{one:.2f}" for one in (*rates, *ratios, text.gold_f1)]
    has_gold = any(row[-1] for row in rows[1:])
    return aligned([row if has_gold else row[:-1] for row in rows], left=2)
