"""`segkit score` as a function. It lives here because it can write the page."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from segkit.errors import SegkitError
from segkit.evaluation.comparison import Comparison, Test
from segkit.evaluation.outputs import Outputs, read_outputs, short_names
from segkit.evaluation.scoring import chosen_metrics, compare
from segkit.report.content import Evaluation, Report
from segkit.report.tables import terminal
from segkit.segmentation.registry import PluginFiles, load_registry
from segkit.text.language import language_of
from segkit.text.paths import check_own_page, source_name
from segkit.text.reader import Source


class Scores(Comparison):
    """A comparison that prints, and shows in a notebook, as the command's table."""

    def __str__(self) -> str:
        return terminal(self.renamed(short_names(self.systems))).rstrip()

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def score(
    files: Outputs,
    references: Sequence[Source],
    *,
    systems: Mapping[str, Sequence[Source]] | None = None,
    lang: str | None = None,
    metrics: Sequence[str] | None = None,
    test: Test = "randomization",
    trials: int = 10_000,
    tokenized: bool = False,
    lowercase: bool = False,
    report: str | os.PathLike[str] | None = None,
    source: Source | None = None,
    plugins: PluginFiles = None,
    encoding: str = "utf-8",
    seed: int = 0,
    threads: int | None = None,
) -> Scores:
    """Score outputs, and test their differences. The first is the baseline.

    Each output and each reference is a whole text: a path or a list of lines. `systems` adds
    systems that have several tuning runs. `report` is a page to write, which shows `source` too.
    """
    if not references:
        raise SegkitError("Scoring needs at least one reference. Name it with --ref.")
    if report is not None:
        check_own_page(report)
    plugin_metrics = load_registry(plugins).metrics()
    metrics = chosen_metrics(metrics, plugin_metrics, has_source=source is not None)
    texts = read_outputs(files, systems or {}, references, source, encoding, lang)
    lang = language_of(references[0], lang)
    comparison = compare(
        texts.systems,
        texts.references,
        lang,
        metrics=metrics,
        plugin_metrics=plugin_metrics,
        source=texts.source,
        test=test,
        trials=trials,
        tokenized=tokenized,
        lowercase=lowercase,
        seed=seed,
        threads=threads,
    )
    if report is not None:
        from segkit.report.page import write_page  # Most scoring needs no templates.

        names = short_names(texts.systems)
        evaluation = Evaluation(
            comparison=comparison.renamed(names),
            references=texts.references,
            outputs={names[name]: runs[0] for name, runs in texts.systems.items()},
            source=texts.source,
        )
        content = Report(
            title="Translation scores",
            source_lang=language_of(source),
            target_lang=lang,
            tests={"test": evaluation},
            settings={"references": list(map(source_name, references)), "seed": seed},
        )
        write_page(content, report)
    return Scores(**dict(comparison))
