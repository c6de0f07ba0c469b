"""Score translations, and test their differences from the first."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

import segkit
from segkit.cli import _options as shared
from segkit.errors import SegkitError
from segkit.metrics.built_in import METRICS

app = typer.Typer()


class _SeveralReferences(TyperCommand):
    """Reads `FILE --ref A B` as two references, where the parser would take B for a system."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args.index("--ref") if "--ref" in args else 0
        before = self.make_parser(ctx).parse_args(args[:first])[0]
        if not (before.get("files") or "--system" in args):
            return super().parse_args(ctx, args)
        spelt: list[str] = []
        for argument in args:
            if spelt[-2:-1] == ["--ref"] and not argument.startswith("-"):
                spelt.append("--ref")
            spelt.append(argument)
        return super().parse_args(ctx, spelt)


@app.command(cls=_SeveralReferences, help=__doc__)
def score(
    references: Annotated[
        list[str],
        typer.Option(
            "--ref",
            metavar="FILE...",
            help="One or more references. If the outputs come after it, repeat --ref for each "
            "reference.",
        ),
    ],
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Each system's output, the baseline first. A+B joins two test sets.",
        ),
    ] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--system",
            metavar="NAME=RUN1,RUN2",
            help="A system with the outputs of several tuning runs. These systems follow the "
            "plain files in the table. Repeatable.",
        ),
    ] = None,
    lang: shared.Lang = None,
    metrics: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help=f"Some of {', '.join(METRICS)}, or a plugin's. The first one leads the table "
            "and the verdict. Default: all but chrf++.",
        ),
    ] = None,
    test: Annotated[
        Literal["randomization", "bootstrap", "sign"], typer.Option(help="The significance test.")
    ] = "randomization",
    trials: Annotated[
        int, typer.Option(metavar="N", help="How many trials each significance test runs.")
    ] = 10_000,
    tokenized: shared.Tokenized = False,
    lowercase: Annotated[
        bool, typer.Option("--lowercase", help="Ignore case in every metric.")
    ] = False,
    form: Annotated[
        Literal["text", "markdown", "csv", "latex"],
        typer.Option("--format", help="The table's format. latex is a tabular for booktabs."),
    ] = "text",
    as_json: shared.Json = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write the report page.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The source text, for the report and for metrics."),
    ] = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    from segkit.evaluation.outputs import short_names
    from segkit.report.tables import FORMATS

    comparison = segkit.score(
        files or [],
        references,
        systems=_parse_systems(systems or []),
        lang=lang,
        metrics=None if metrics is None else metrics.lower().replace(",", " ").split(),
        test=test,
        trials=trials,
        tokenized=tokenized,
        lowercase=lowercase,
        report=report,
        source=source,
        plugins=plugins,
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
    if as_json:
        print(json.dumps(comparison.summary(), ensure_ascii=False, indent=1))
        return
    print(FORMATS[form](comparison.renamed(short_names(comparison.systems)), None), end="")
    if form == "text":
        print()
        for metric, signature in comparison.signatures.items():
            print(f"{metric}|{signature}")


def _parse_systems(systems: list[str]) -> dict[str, list[str]]:
    parsed = {}
    for system in systems:
        name, _, runs = system.partition("=")
        if not runs or name in parsed:
            raise SegkitError(f"--system {system}: write NAME=RUN1,RUN2, and each name only once.")
        parsed[name] = [run.strip() for run in runs.split(",") if run.strip()]
    return parsed
