"""`segkit desegment`."""

from typing import Annotated

import typer

from segkit.cli._options import (
    Encoding,
    InputFile,
    Lang,
    Plugins,
    Settings,
    Tokenized,
    parse_settings,
    print_batches,
)

app = typer.Typer()


@app.command()
def desegment(
    file: InputFile = "-",
    segmenter: Annotated[
        str | None,
        typer.Option(metavar="S", help="Join by its spelling rules. Default: by the plus marks."),
    ] = None,
    lang: Lang = None,
    settings: Settings = None,
    plugins: Plugins = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Join segmented text into ordinary text again."""
    from segkit.segmentation.api import desegment_batches

    options = parse_settings(settings)
    print_batches(desegment_batches(file, segmenter, lang, options, plugins, tokenized, encoding))
