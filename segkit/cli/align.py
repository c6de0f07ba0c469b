"""Link the words of a parallel text.

It prints a line of i-j links for each pair. Without --tokenized, positions count the tokens
that `segkit segment tok` prints.
"""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def align(
    source: shared.SourceFile,
    target: shared.TargetFile,
    symmetrize: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="grow-diag-final-and, grow-diag-final, grow-diag, intersection or union. For "
            "one direction alone, forward gives each target token at most one link, and "
            "reverse does so for each source token.",
        ),
    ] = "grow-diag-final-and",
    threshold: Annotated[
        float,
        typer.Option(
            metavar="P",
            help="The probability that a link needs. Lower it for recall, and raise it for "
            "precision.",
        ),
    ] = 0.5,
    save: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save the trained aligner, for use with --model."),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use a saved aligner instead of training one."),
    ] = None,
    source_lang: shared.Lang = None,
    target_lang: shared.Lang = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    links = segkit.align(
        source,
        target,
        symmetrize=symmetrize,
        threshold=threshold,
        save=save,
        model=model,
        source_lang=source_lang,
        target_lang=target_lang,
        tokenized=tokenized,
        encoding=encoding,
        threads=threads,
    )
    shared.print_batches([links])
