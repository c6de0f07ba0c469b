"""Train a translation model on parallel text."""

from typing import Annotated, Any

import typer

import segkit
from segkit.cli import _options as shared
from segkit.cli._settings import with_options
from segkit.translation.settings import TrainingSettings

app = typer.Typer()


@app.command(help=__doc__)
@with_options(TrainingSettings)
def train(
    source: shared.SourceFile,
    target: shared.TargetFile,
    output: shared.OutputModel,
    source_lang: shared.Lang = None,
    target_lang: shared.Lang = None,
    segmenter: Annotated[
        str,
        typer.Option(
            metavar="S", help="The source's segmenter. crf+bpe is a chain, and tok,crf a lattice."
        ),
    ] = "tok",
    target_segmenter: Annotated[
        str,
        typer.Option(
            metavar="S", help="The target's segmenter. Its options are --set target.KEY=VALUE."
        ),
    ] = "tok",
    lattice: Annotated[
        list[str] | None,
        typer.Option(metavar="S", help="Also search this segmenter's splits. Repeatable."),
    ] = None,
    alignment: Annotated[
        str | None, typer.Option(metavar="FILE", help="Use these i-j links instead of aligning.")
    ] = None,
    tokenized: shared.Tokenized = False,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    memory: shared.Memory = None,
    **chosen: Any,
) -> None:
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
        memory=memory,
        **chosen,
    )
