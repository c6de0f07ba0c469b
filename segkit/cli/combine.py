"""Combine several systems' translations into a better one."""

from pathlib import Path
from typing import Annotated, Any

import typer

import segkit
from segkit.cli import _options as shared
from segkit.cli._settings import with_options
from segkit.combining.settings import CombinationSettings

app = typer.Typer()


@app.command(help=__doc__)
@with_options(CombinationSettings)
def combine(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Each system's output.")],
    output: shared.OutputFile = None,
    lang: shared.Lang = None,
    source: Annotated[
        str | None, typer.Option(metavar="FILE", help="The text that the systems translated.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Each file has N lines for each sentence.")
    ] = None,
    n_best: Annotated[
        bool, typer.Option("--n-best", help="Each file is an n-best list in Moses's format.")
    ] = False,
    trust: Annotated[
        str | None, typer.Option(metavar="FILE", help="Without tuning, believe this system most.")
    ] = None,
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
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    **chosen: Any,
) -> None:
    lines = segkit.combine(
        files,
        output,
        lang=lang,
        source=source,
        samples=samples,
        n_best=n_best,
        trust=trust,
        dev=dev,
        dev_ref=dev_ref or (),
        weights=weights,
        save_weights=save_weights,
        lm_text=lm_text,
        view=view,
        view_lines=view_line or (),
        plugins=plugins,
        encoding=encoding,
        seed=seed,
        threads=threads,
        **chosen,
    )
    if output is None:
        shared.print_batches([lines])
