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
        str | None,
        typer.Option(
            metavar="FILE",
            help="The text that the systems translated. It reveals outputs that merely copy it, "
            "and a plugin's metric may read it.",
        ),
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Each file has N samples of each sentence, one after the other."
        ),
    ] = None,
    n_best: Annotated[
        bool, typer.Option("--n-best", help="Each file is an n-best list in Moses's format.")
    ] = False,
    trust: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Without tuning, give this system at least 35% of the votes."
        ),
    ] = None,
    dev: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="A folder with the same systems' outputs for a tuning set, under the same file "
            "names.",
        ),
    ] = None,
    dev_ref: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A reference for the tuning set. Repeatable."),
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use these saved weights instead of tuning.")
    ] = None,
    save_weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the weights in this file.")
    ] = None,
    lm_text: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="More target-language text, for a second language model. It needs tuning, and "
            "must be given again with --weights.",
        ),
    ] = None,
    view: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write an HTML page with the confusion networks, their votes and the chosen path.",
        ),
    ] = None,
    view_line: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            help="The number of a line to show in --view. Repeatable. Default: the first 20.",
        ),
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
