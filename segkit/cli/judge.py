"""Have people rate fluency and adequacy, blindly."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()
group = typer.Typer(help=__doc__, no_args_is_help=True)
app.add_typer(group, name="judge")


@group.command()
def sheets(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Each system's output.")],
    output: shared.OutputFolder,
    source: Annotated[
        str | None, typer.Option(metavar="FILE", help="The source text, to show to the raters.")
    ] = None,
    reference: Annotated[
        str | None,
        typer.Option("--ref", metavar="FILE", help="A reference, to show to the raters."),
    ] = None,
    sentences: Annotated[
        int, typer.Option(metavar="N", help="How many lines to draw at random.")
    ] = 100,
    raters: Annotated[
        int, typer.Option(metavar="N", help="How many sheets to write, up to 100.")
    ] = 2,
    seed: shared.Seed = 0,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Write a shuffled sheet for each rater, and a separate key."""
    written = segkit.judge_sheets(
        files,
        output,
        source=source,
        reference=reference,
        sentences=sentences,
        raters=raters,
        seed=seed,
        encoding=encoding,
    )
    print(*written, sep="\n")
    typer.echo(
        f"Hand out only what is in {written[0].parent}. "
        f"When the sheets are back there, run: segkit judge results {output}",
        err=True,
    )


@group.command()
def results(
    study: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder that judge sheets wrote.")
    ],
    sheets: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SHEET", help="Each rater's filled sheet. Default: those in DIR/sheets."
        ),
    ] = None,
    as_json: shared.Json = False,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Read filled sheets: means, sign tests and the raters' agreement."""
    from segkit.report.judgement import describe_judgement

    judgement = segkit.judge_results(study, sheets or (), encoding=encoding)
    print(judgement.model_dump_json(indent=1) if as_json else describe_judgement(judgement))
