"""`segkit fit`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli._options import (
    Encoding,
    Lang,
    Plugins,
    Seed,
    Settings,
    Threads,
    Tokenized,
    parse_settings,
)

app = typer.Typer()


@app.command()
def fit(
    segmenter: Annotated[str, typer.Argument(help="A plugin's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder to write.")],
    lang: Lang = None,
    gold: Annotated[str | None, typer.Option(metavar="F", help="CoNLL-U or marked text.")] = None,
    text: Annotated[str | None, typer.Option(metavar="F", help="Raw text.")] = None,
    settings: Settings = None,
    plugins: Plugins = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    threads: Threads = None,
) -> None:
    """Train a segmenter, and print the figures that it reports."""
    figures = segkit.fit(
        segmenter,
        output,
        lang=lang,
        gold=gold,
        text=text,
        options=parse_settings(settings),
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
