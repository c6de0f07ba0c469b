"""Exchange models with Moses, in its text formats."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()
group = typer.Typer(help=__doc__, no_args_is_help=True)
app.add_typer(group, name="moses")


@group.command("import")
def import_(
    ini: Annotated[
        Path, typer.Argument(metavar="INI", help="A moses.ini with text tables and ARPA files.")
    ],
    output: shared.OutputModel,
    threads: shared.Threads = None,
) -> None:
    """Convert a Moses model. The result takes tokenized text."""
    segkit.moses_import(ini, output, threads=threads)


@group.command()
def export(
    model: shared.Model,
    output: shared.OutputFolder,
    plugins: shared.Plugins = None,
    settings: shared.Settings = None,
    threads: shared.Threads = None,
) -> None:
    """Write a model's moses.ini, tables and ARPA files."""
    options = shared.parse_settings(settings)
    segkit.moses_export(model, output, plugins=plugins, options=options, threads=threads)
