"""Train, combine and compare the systems of an experiment file."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()

_INTERRUPTED = 130
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Replaces the file's data.encoding.")
]
Seed = Annotated[int | None, typer.Option(min=0, metavar="N", help="Replaces the file's seed.")]


@app.command(help=__doc__)
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The experiment, in TOML.")],
    output: shared.OutputFolder,
    settings: shared.Settings = None,
    metric: Annotated[
        str | None, typer.Option(metavar="M", help="Replaces the file's metric.")
    ] = None,
    prepare_only: Annotated[
        bool, typer.Option("--prepare-only", help="Write each system's segmented text, and stop.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the stages that would be computed.")
    ] = False,
    scheduler: shared.Scheduler = None,
    plugins: shared.Plugins = None,
    encoding: Encoding = None,
    seed: Seed = None,
    threads: shared.Threads = None,
    memory: shared.Memory = None,
) -> None:
    show_results(
        lambda: segkit.run(
            file,
            output,
            settings=shared.parse_settings(settings),
            metric=metric,
            plugins=plugins,
            prepare_only=prepare_only,
            dry_run=dry_run,
            scheduler=scheduler,
            encoding=encoding,
            seed=seed,
            threads=threads,
            memory=memory,
        ),
    )


def show_results(work: Callable[[], Any]) -> None:
    try:
        results = work()
    except KeyboardInterrupt:
        print("Stopped. The same command resumes from the finished stages.", file=sys.stderr)
        os._exit(_INTERRUPTED)  # An ordinary exit would wait for the running stages.
    if "tests" not in results:
        shared.print_batches(results.values())
        if results.get("missing") == []:
            print("Nothing is missing.", file=sys.stderr)
        return
    print(results, flush=True)
    print(f"The report is {results.report}", file=sys.stderr)
