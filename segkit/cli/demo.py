"""Write a small Arabic-English experiment and run it. Start here."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared
from segkit.cli.run import Encoding, Seed, show_results

app = typer.Typer()


@app.command(help=__doc__)
def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier demo's.")
    ] = Path("segkit-demo"),
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: Encoding = None,
    seed: Seed = None,
    threads: shared.Threads = None,
) -> None:
    given = shared.parse_settings(settings)
    show_results(
        lambda: segkit.demo(
            folder, settings=given, plugins=plugins, encoding=encoding, seed=seed, threads=threads
        ),
    )
    print(f"To try your own corpus, start from {folder / 'experiment.toml'}", file=sys.stderr)
