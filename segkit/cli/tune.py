"""Tune a model's weights on a dev set."""

from typing import Annotated, Any

import typer

import segkit
from segkit.cli import _options as shared
from segkit.cli._settings import with_options
from segkit.translation.settings import TuningSettings

app = typer.Typer()


@app.command(help=__doc__)
@with_options(TuningSettings)
def tune(
    model: shared.Model,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The dev set's source text.")],
    references: Annotated[
        list[str], typer.Argument(metavar="REFERENCE", help="One or more translations of it.")
    ],
    keep_overlap: Annotated[
        bool,
        typer.Option("--keep-overlap", help="Also tune on lines that the model was trained on."),
    ] = False,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    **chosen: Any,
) -> None:
    segkit.tune(
        model,
        source,
        *references,
        keep_overlap=keep_overlap,
        plugins=plugins,
        options=shared.parse_settings(settings),
        encoding=encoding,
        seed=seed,
        threads=threads,
        **chosen,
    )
