"""`segkit tune`."""

from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command()
def tune(
    model: shared.Model,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The dev set's source text.")],
    references: Annotated[
        list[str], typer.Argument(metavar="REFERENCE", help="One or more translations of it.")
    ],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="expected (default), mert, mira or simplex.")
    ] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="bleu (default), chrf or ter.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Rounds of decoding and optimizing.")
    ] = None,
    keep_overlap: Annotated[
        bool,
        typer.Option("--keep-overlap", help="Also tune on lines that the model was trained on."),
    ] = False,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    """Tune a model's weights on a dev set."""
    segkit.tune(
        model,
        source,
        *references,
        method=method,
        metric=metric,
        rounds=rounds,
        keep_overlap=keep_overlap,
        plugins=plugins,
        options=shared.parse_settings(settings),
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
