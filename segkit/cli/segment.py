"""`segkit segment`."""

from typing import Annotated

import typer

from segkit.cli._options import (
    Encoding,
    InputFile,
    Lang,
    Plugins,
    Settings,
    Threads,
    Tokenized,
    parse_settings,
    print_batches,
)

app = typer.Typer()


@app.command()
def segment(
    segmenter: Annotated[str, typer.Argument(help="A plugin's name, or a folder that fit wrote.")],
    file: InputFile = "-",
    lang: Lang = None,
    settings: Settings = None,
    plugins: Plugins = None,
    tokenized: Tokenized = False,
    fold: Annotated[
        bool, typer.Option("--fold", help="Lower case, with one form of alef, ya and each digit.")
    ] = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print each line as an array of each word's tokens.")
    ] = False,
    tags: Annotated[
        bool, typer.Option("--tags", help="Print each word's tag in place of its tokens.")
    ] = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Split or lemmatize the words of a text."""
    from segkit.segmentation.api import segment_batches
    from segkit.segmentation.pipeline import Preprocessor
    from segkit.text.language import language_of

    preprocessor = Preprocessor(
        segmenter,
        language_of(file, lang),
        options=parse_settings(settings),
        plugins=plugins,
        tokenized=tokenized,
        threads=threads,
    )
    print_batches(segment_batches(preprocessor, file, encoding, fold, json, tags))
