"""`segkit train`."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command()
def train(
    source: shared.SourceFile,
    target: shared.TargetFile,
    output: shared.OutputModel,
    source_lang: shared.Lang = None,
    target_lang: shared.Lang = None,
    segmenter: Annotated[
        str, typer.Option(metavar="S", help="For the source; --set gives its options.")
    ] = "tok",
    target_segmenter: Annotated[
        str, typer.Option(metavar="S", help="For the target; --set target.KEY=VALUE.")
    ] = "tok",
    lattice: Annotated[
        list[str] | None,
        typer.Option(metavar="S", help="Also search this segmenter's splits. Repeatable."),
    ] = None,
    model: Annotated[str, typer.Option(metavar="KIND", help="phrase, tuple or word.")] = "phrase",
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="default, or standard for the papers' features.")
    ] = "default",
    alignment: Annotated[
        str | None, typer.Option(metavar="FILE", help="Use these i-j links instead of aligning.")
    ] = None,
    lm_order: Annotated[
        int | None, typer.Option(metavar="N", help="Default: 5 for phrases.")
    ] = None,
    lm_text: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Further target-language text. Repeatable."),
    ] = None,
    lm_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A ready ARPA language model.")
    ] = None,
    phrase_length: Annotated[int | None, typer.Option(metavar="N", help="Default: 7.")] = None,
    distortion_limit: Annotated[int | None, typer.Option(metavar="N", help="Default: 6.")] = None,
    mask_digits: Annotated[
        bool, typer.Option("--mask-digits", help="Treat all numbers of one shape alike.")
    ] = False,
    tokenized: shared.Tokenized = False,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    """Train a translation model on parallel text."""
    given = shared.parse_settings(settings)
    for_target = {key for key in given if key.startswith("target.")}
    segkit.train(
        source,
        target,
        output,
        source_lang=source_lang,
        target_lang=target_lang,
        segmenter=segmenter,
        target_segmenter=target_segmenter,
        lattice=lattice or (),
        options={key: value for key, value in given.items() if key not in for_target},
        target_options={key.removeprefix("target."): given[key] for key in for_target},
        alignment=alignment,
        tokenized=tokenized,
        plugins=plugins,
        encoding=encoding,
        seed=seed,
        threads=threads,
        model=model,
        preset=preset,
        phrase_length=phrase_length,
        distortion_limit=distortion_limit,
        mask_digits=mask_digits,
        lm_order=lm_order,
        lm_text=lm_text,
        lm_file=lm_file,
    )
