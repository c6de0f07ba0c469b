"""Translate text, line by line."""

from typing import Annotated

import typer

from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def translate(
    model: shared.Model,
    file: shared.InputFile = "-",
    beam: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many hypotheses each stack keeps. Default: 100, or 25 in a monotone search.",
        ),
    ] = None,
    n_best: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Print up to N distinct translations of each line, in Moses's n-best format.",
        ),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print JSON that shows which span gave which phrase.")
    ] = False,
    unknown: Annotated[
        str,
        typer.Option(
            metavar="keep|drop",
            help="Copy unknown words to the output, or drop them. Numbers are always kept.",
        ),
    ] = "keep",
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    from segkit.combining.models import load_model, translate_batches

    opened = load_model(model, plugins=plugins, options=shared.parse_settings(settings))
    shared.print_batches(
        translate_batches(opened, file, beam, n_best, trace, unknown, encoding, threads)
    )
