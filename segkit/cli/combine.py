"""`segkit combine`."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command()
def combine(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Each system's output.")],
    lang: shared.Lang = None,
    dev: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Tune on the files of the same names in this folder."),
    ] = None,
    dev_ref: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A reference for the tuning set. Repeatable."),
    ] = None,
    weights: Annotated[Path | None, typer.Option(metavar="FILE", help="Saved weights.")] = None,
    save_weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the weights here.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="network (default) mixes words; mbr selects whole sentences."
        ),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="bleu, chrf, ter or a mix. Default: bleu+chrf."),
    ] = None,
    alignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="learned (default) or ter.")
    ] = None,
    lm_text: Annotated[
        str | None, typer.Option(metavar="FILE", help="Text for a second language model.")
    ] = None,
    view: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML page of networks.")
    ] = None,
    view_line: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="A line for --view. Repeatable. Default: the first 20."),
    ] = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    """Combine several systems' translations into a better one."""
    lines = segkit.combine(
        files,
        lang=lang,
        dev=dev,
        dev_ref=dev_ref or (),
        weights=weights,
        save_weights=save_weights,
        method=method,
        metric=metric,
        alignment=alignment,
        lm_text=lm_text,
        view=view,
        view_lines=view_line or (),
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
    shared.print_batches([lines])
