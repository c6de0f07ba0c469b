"""Write a segmenter as a tokenizer.json, for neural toolkits."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def export(
    segmenter: shared.Segmenter,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The tokenizer.json to write.")
    ],
    text: Annotated[
        str | None, typer.Option(metavar="FILE", help="Text to learn from, and to measure on.")
    ] = None,
    size: Annotated[
        int,
        typer.Option(
            metavar="N", help="How many pieces to learn. A fitted bpe or unigram keeps its own."
        ),
    ] = 16_000,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    exported = segkit.export(
        segmenter,
        output,
        text=text,
        size=size,
        lang=lang,
        options=shared.parse_settings(settings),
        plugins=plugins,
        encoding=encoding,
        threads=threads,
    )
    print(f"Wrote {output}, with a vocabulary of {exported.vocabulary:,}.")
    if exported.same_lines is not None:
        print(f"{exported.same_lines:.2f}% of lines get the segmenter's very pieces.")
        print(f"It gives {exported.pieces_per_segment:.2f} pieces for each segment.")
    if exported.kept_boundaries is not None:
        print(f"It keeps {exported.kept_boundaries:.2f}% of the cuts inside words.")
