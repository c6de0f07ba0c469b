"""Train a segmenter, and print the figures that it reports."""

import json
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def fit(
    segmenter: Annotated[
        str, typer.Argument(metavar="SEGMENTER", help="The name of the segmenter to train.")
    ],
    output: shared.OutputFolder,
    lang: shared.Lang = None,
    gold: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Annotation to learn from: CoNLL-U, a list of words and morphs, or marked text.",
        ),
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="FILE", help="Raw text to learn from.")
    ] = None,
    translation: Annotated[
        str | None, typer.Option(metavar="FILE", help="The text's translation, line by line.")
    ] = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    figures = segkit.fit(
        segmenter,
        output,
        lang=lang,
        gold=gold,
        text=text,
        translation=translation,
        options=shared.parse_settings(settings),
        plugins=plugins,
        tokenized=tokenized,
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
    for reported in figures.values():
        for key, value in reported.items():
            print(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    typer.echo(f"Wrote {output}. Name that folder wherever a segmenter is asked for.", err=True)
