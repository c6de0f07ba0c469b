"""Join segmented text into ordinary text again."""

from typing import Annotated, Literal

import typer

from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def desegment(
    file: shared.InputFile = "-",
    segmenter: Annotated[
        str | None,
        typer.Option(
            metavar="S", help="Join by this segmenter's spelling rules, instead of the language's."
        ),
    ] = None,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    tokenized: shared.Tokenized = False,
    output_format: Annotated[
        Literal["marked", "subword-nmt", "sentencepiece"],
        typer.Option("--format", help="How the input marks the cuts."),
    ] = "marked",
    encoding: shared.Encoding = "utf-8",
) -> None:
    from segkit.segmentation.api import desegment_batches

    options = shared.parse_settings(settings)
    shared.print_batches(
        desegment_batches(
            file, segmenter, lang, options, plugins, tokenized, output_format, encoding
        )
    )
